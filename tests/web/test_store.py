import pytest

from tests.web.node import in_node

# A browser's storage, and a store on it that saves when `leave` is called.
PRELUDE = """
const items = new Map(), listeners = [];
globalThis.window = { setTimeout() {} };
globalThis.addEventListener = (_, listener) => listeners.push(listener);
const storage = () => ({ getItem: items.get.bind(items), setItem: items.set.bind(items) });
const reloaded = () => (listeners.pop()(), createStore(storage));
const [one, two] = [1, 2].map((n) => ({ strokes: [[[n, n]]] }));
let store = createStore(storage);
"""


def after(steps):
    return in_node("state/store.js", PRELUDE + steps)


def test_undo_puts_back_all_that_an_action_replaced_and_keeps_later_choices():
    view = after("""
        store.update({ source: one, offsets: [0.2] });
        store.commit({ source: { strokes: [] }, offsets: [] });
        store.update({ poseTab: "morph" });
        store.undo();
        return store.view""")
    assert (view["source"], view["offsets"], view["poseTab"]) == (
        {"strokes": [[[1, 1]]]},
        [0.2],
        "morph",
    )


def test_undo_outlasts_a_reload():
    steps = "store.commit({ source: one }); store.commit({ source: two }); store = reloaded();"
    assert after(steps + "store.undo(); return store.view.source") == {"strokes": [[[1, 1]]]}


@pytest.mark.parametrize(
    "meanwhile",
    [
        "",
        "store.lend({ model: 'overlap' })",
        "store.commit({ source: { strokes: [] }, model: 'x' })",
        "store = reloaded()",
    ],
)
def test_a_lent_view_comes_back_whole(meanwhile):
    assert after(f"""
        store.commit({{ source: one, pinned: two }});
        const before = {{ ...store.view }};
        store.lend({{ model: "overlap", source: {{ pixels: "AA==" }}, pinned: null }});
        {meanwhile};
        store.giveBack();
        return same(store.view, before) && store.canUndo()""")


def test_what_is_drawn_on_a_lent_view_is_one_undo_away():
    assert after("""
        store.update({ source: one });
        store.lend({ model: "overlap" });
        store.commit({ source: two });
        store.giveBack();
        const shown = () => store.view.source.strokes[0][0][0];
        return [0, 1, 2].map((n) => (n && store.undo(), shown()))""") == [1, 2, 1]


def test_a_file_and_its_selection_do_not_outlast_a_reload():
    steps = "store.update({ voter: 3 }); store.lend({ file: { name: 'v' }, voter: 9 });"
    assert after(steps + "const { file, voter } = reloaded().view; return [file, voter]") == [
        None,
        3,
    ]


def test_blocked_storage_is_no_fault():
    assert (
        after("""
        store = createStore(() => { throw new Error("denied") });
        store.update({ voter: 3 });
        listeners.pop()();
        return store.view.voter""")
        == 3
    )
