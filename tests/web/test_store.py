import pytest

from tests.web.node import in_node

# A browser's storage, and a store on it. `gesture` is one thing that the user does.
PRELUDE = """
const items = new Map();
const storage = () => ({ getItem: items.get.bind(items), setItem: items.set.bind(items) });
const reloaded = (owner) => (store.save(), createStore(storage, owner));
const [one, two] = [1, 2].map((n) => ({ strokes: [[[n, n]]] }));
const gesture = (...actions) => (store.beginGesture(), actions.forEach((each) => store.act(each)));
const shown = () => store.view.source?.strokes[0]?.[0][0] ?? null;
globalThis.setTimeout = () => {};
let store = createStore(storage);
"""


def after(steps):
    return in_node("state/store.js state/notices.js state/view.js maths/same.js", PRELUDE + steps)


def test_undo_takes_back_the_last_action_whichever_field_it_changed_and_redo_repeats_it():
    assert (
        after("""
        gesture({ source: one });
        return Object.keys(defaults()).filter((name) => {
          const before = { ...store.view };
          gesture({ [name]: "changed" });
          store.undo();
          const isUndone = same({ ...store.view }, before);
          store.redo();
          const isRedone = store.view[name] === "changed";
          store.undo();
          return !(isUndone && isRedone);
        })""")
        == []
    )


def test_the_view_cannot_be_changed_but_by_an_action():
    assert after("return [Reflect.set(store.view, 'voter', 3), store.view.voter]") == [False, None]


def test_a_drag_is_undone_at_once_and_two_drags_one_by_one():
    assert after("""
        gesture({ offsets: [0.1] }, { offsets: [0.2] });
        gesture({ offsets: [0.3] }, { offsets: [0.4], named: [1] });
        return [0, 1].map(() => (store.undo(), [store.view.offsets, store.view.named]))""") == [
        [[0.2], []],
        [[], []],
    ]


def test_a_run_of_steps_is_undone_at_once():
    assert after("""
        gesture({ source: one });
        for (const line of [4, 5, 6]) gesture({ iteration: 0, line });
        store.undo();
        return [store.view.line, shown()]""") == [None, 1]


def test_an_action_that_changes_nothing_is_not_remembered_and_another_ends_redo():
    assert after("""
        gesture({ source: one }); gesture({ source: two }); gesture({ source: two });
        store.undo();
        const undone = [shown(), store.canRedo.value];
        gesture({ voter: 1 });
        return [...undone, store.canRedo.value]""") == [1, True, False]


def test_a_drawing_that_came_by_link_is_undone_stroke_by_stroke():
    assert after("""
        store.start({ source: { strokes: [[[1, 1]], [[2, 2]]] } });
        const count = (move) => (store[move](), store.view.source.strokes.length);
        return ["undo", "undo", "undo", "redo", "redo"].map(count)""") == [1, 0, 0, 1, 2]


def test_undo_outlasts_a_reload():
    steps = "gesture({ source: one }); gesture({ source: two }); store = reloaded();"
    assert after(steps + "store.undo(); return shown()") == 1


def test_two_embeds_keep_their_views_apart():
    assert after("""
        store = reloaded("a"); gesture({ source: one });
        store = reloaded("b"); gesture({ source: two });
        return ["a", "b", ""].map((owner) => ((store = reloaded(owner)), shown()))""") == [
        1,
        2,
        None,
    ]


@pytest.mark.parametrize(
    "meanwhile",
    [
        "",
        "store.lend({ model: 'overlap' })",
        "gesture({ source: { strokes: [] }, model: 'x' })",
        "store = reloaded()",
    ],
)
def test_a_lent_view_comes_back_whole(meanwhile):
    assert after(f"""
        gesture({{ source: one, pinned: two }});
        const before = {{ ...store.view }};
        store.lend({{ model: "overlap", source: {{ pixels: "AA==" }}, pinned: null }});
        {meanwhile};
        store.giveBack();
        const isWhole = same({{ ...store.view }}, before);
        store.undo();
        return isWhole && store.view.pinned === null""")


def test_what_is_drawn_on_a_lent_view_is_one_undo_away():
    assert after("""
        gesture({ source: one });
        store.lend({ model: "overlap" });
        gesture({ source: two });
        store.giveBack();
        return [0, 1, 2].map((n) => (n && store.undo(), shown()))""") == [1, 2, 1]


def test_a_file_and_its_selection_do_not_outlast_a_reload():
    steps = "gesture({ voter: 3 }); store.lend({ file: { name: 'v' }, voter: 9 });"
    assert after(steps + "const { file, voter } = reloaded().view; return [file, voter]") == [
        None,
        3,
    ]


def test_blocked_storage_is_no_fault():
    steps = "store = createStore(() => { throw new Error('denied') }); gesture({ voter: 3 });"
    assert after(steps + "store.save(); return store.view.voter") == 3


def test_a_notice_outlasts_the_steps_of_play_and_goes_with_the_users_next_action():
    assert after("""
        const { notice, notify } = createNotices(store);
        gesture({ line: 4 });
        store.beginGesture();
        notify("This is no file of votes.");
        store.act({ line: 5 });
        const whilePlaying = notice.value;
        gesture({ voter: 1 });
        return [whilePlaying, notice.value]""") == ["This is no file of votes.", ""]
