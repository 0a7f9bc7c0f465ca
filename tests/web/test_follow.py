from tests.web.node import in_node

# A back end that answers when `answer` is called, and a screen that paints when `paint` is.
PRELUDE = """
const [asked, shown, waiting, frames] = [[], [], [], []];
Object.assign(globalThis, { document: {}, requestAnimationFrame: (next) => frames.push(next) });
const settled = () => new Promise((resolve) => setTimeout(resolve));
const wish = signal(null);
let pending = 0;
const ask = (n) => new Promise((resolve) => (asked.push(n), waiting.push(() => resolve(n))));
follow({ count: (_, by) => (pending += by) }, () => wish.value, ask, (n) => shown.push(n));
const want = (n) => ((wish.value = n), settled());
const answer = () => (waiting.shift()(), settled());
const paint = () => (frames.splice(0).forEach((next) => next()), settled());
"""


def after(steps):
    ending = "; return { asked, shown, pending }"
    return in_node("state/follow.js vendor/preact.js", PRELUDE + steps + ending)


def test_one_request_is_in_flight_and_the_latest_wins():
    found = after("for (const n of [1, 2, 3]) await want(n); await answer()")
    assert found == {"asked": [1, 3], "shown": [1], "pending": 1}


def test_of_the_replies_that_come_within_a_frame_only_the_newest_is_drawn():
    steps = "for (const n of [1, 2, 3]) { await want(n); await answer() }"
    assert after(steps)["shown"] == [1]
    assert after(steps + "await paint()") == {"asked": [1, 2, 3], "shown": [1, 3], "pending": 0}


def test_a_late_reply_does_not_bring_back_a_cleared_digit():
    assert after("await want(1); await want(null); await answer()")["shown"] == [None]
