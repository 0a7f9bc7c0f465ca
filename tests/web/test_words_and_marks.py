"""No sentence on Agreement, Rules or Train contradicts a mark beside it.

The sentences are read back as English, as a user reads them, and are held to the marks alone.
"""

import random
import re
from collections import Counter

import pytest

from capsule_core import render_strokes
from capsule_core.experiments import shipped
from capsule_core.training.playground import digits
from dashboard.calls.trace import TraceCall
from dashboard.models.library import open_model
from dashboard.models.wire import as_source
from dashboard.text import catalogue
from tests.web.node import in_node

MODELS = ("parts", "parts-attention", "parts-em")
EVEN = 0.1
SCENES = """
const { t } = createText({ catalogue, symbols: {} });
const words = (table, claims) =>
  claims.map(([key, values]) => t(`${table}.${key}`, values)).join(" ");
const traces = replies.map((reply) => new Trace(reply));
return cases.flatMap(({ label, indices, rival }) => {
  const [own, sound, trace] = indices.map((n) => traces[n]);
  const board = { trace, sound, ...cast(own, trace, rival) };
  const isPlain = trace === own;
  return trace.lengths.map((lengths, k) => ({
    label, k,
    isFinal: k === trace.last,
    measure: trace.rule.measure,
    marks: marksOf(board, k),
    start: marksOf(board, 0),
    before: marksOf({ ...board, trace: sound }, k),
    framed: board.voters.flatMap((i, slot) => (trace.changes.misled.includes(i) ? [slot] : [])),
    wrong: trace.changes.misled.length,
    longest: [sound, trace].map((each) => each.names[each.ranked(k)[0]]),
    agreement: words("agreement.says", claimsOf(board, k)),
    rules: isPlain ? words("compare.says", [claimOfRule(board, k)]) : "",
    train: isPlain && k === trace.last ? words("train.says", claimsOfTraining(board, 400)) : "",
  }));
});"""


def requests_for(name, chance):
    """For each case: a label, the digit, a change of pose, and wrong parts."""
    model = open_model(name)
    hard = [as_source(image) for image in model.survey.hard.images]
    held_out = digits("held_out").images[100 * MODELS.index(name) :][:70]
    prepared = {case: each.pixels for case, each in shipped.agreement().cases.items()}
    sources = {f"hard {n}": each for n, each in enumerate(hard)} | prepared
    sources |= {f"digit {n}": as_source(image) for n, image in enumerate(held_out)}
    sources["one"] = as_source(render_strokes([[(500, 200), (500, 800)]]))

    def strongest(pixels):
        return TraceCall(source={"pixels": pixels}).answer(model)["strongest"].tolist()

    for label, pixels in sources.items():
        yield label, pixels, {}, []
        ranked = strongest(pixels)
        donor = chance.choice([None, {"pixels": chance.choice(hard)}])
        voters = chance.choice([[chance.choice(ranked[:8])]] * 3 + [ranked[:3], ranked[:12]])
        change = chance.choice([{}, {}, {"shear": -0.3}, {"thickness": 1}])
        yield f"{label}, changed", pixels, change, [{"voter": i, "source": donor} for i in voters]
    for i in strongest(sources["one"])[:8]:
        yield f"one, part {i}", sources["one"], {}, [{"voter": i}]
    wrong = [{"voter": strongest(prepared["ambiguous"])[0]}]
    yield "ambiguous, slanted", prepared["ambiguous"], {"shear": -0.3}, wrong
    yield "one, off the board", sources["one"], {}, [{"voter": strongest(sources["one"])[-1]}]


@pytest.fixture(scope="module")
def scenes():
    chance, replies, cases = random.Random(0), [], []
    for name in MODELS:
        calls = {}  # by their place among the replies
        for label, pixels, change, wrong in requests_for(name, chance):
            own = {"source": {"pixels": pixels}}
            asked = (own, own | {"change": change}, own | {"change": change, "wrongParts": wrong})
            indices = [
                calls.setdefault(TraceCall.model_validate(each), len(replies) + len(calls))
                for each in asked
            ]
            rival = chance.choice([None, None, None, chance.randrange(10)]) if wrong else None
            cases.append({"label": f"{name}: {label}", "indices": indices, "rival": rival})
        replies += TraceCall.answer_all([*calls], open_model(name))
    modules = "maths/trace.js maths/board.js state/text.js"
    return in_node(modules, SCENES, catalogue=catalogue("en"), replies=replies, cases=cases)


def row(scene, name, when="marks"):
    (found,) = (each for each in scene[when] if each["name"] == name)
    return found


def ticks(marks, slots=range(8)):
    return sum(marks["verdicts"][slot] == "yes" for slot in slots)


def mean_link(marks, slots=range(8)):
    return sum(marks["couplings"][slot] for slot in slots) / len(slots)


def framed_ticks(scene, name):
    return ticks(row(scene, name), scene["framed"])


def narrowing(scene, name):
    before, after = (row(scene, name, when) for when in ("before", "marks"))
    return mean_link(before, scene["framed"]) - mean_link(after, scene["framed"])


def is_voted_out(scene, name):
    widest = max(row(scene, name)["couplings"][slot] for slot in scene["framed"])
    return not framed_ticks(scene, name) and narrowing(scene, name) > 0 and widest < EVEN + 0.02


def is_torn(scene):
    pairs = [*zip(*(each["couplings"] for each in scene["marks"]), strict=True)]
    return any(a > max(b, EVEN) for a, b in pairs) and any(b > max(a, EVEN) for a, b in pairs)


def has_lengths(scene, name, length):
    return abs(row(scene, name)["length"] - float(length)) < 0.0051


# What a phrase commits the picture to. Its groups are the check's arguments, after the scene.
N = r"(\d\.\d\d)"
PHRASES = {
    r"(\d) of (?:these )?8 (?:parts )?(?:predict the same|agrees? on an?) (\d)": lambda s, n, j: (
        int(n) == ticks(row(s, j)) == row(s, j)["agreeing"]
    ),
    r"rival (\d), (\d) agree": lambda s, j, n: int(n) == ticks(row(s, j)),
    r"rival (\d), \d agree too": lambda s, j: ticks(row(s, j)) > 4,
    rf"rival (\d), \d [a-z ,]+?(?: reaches|:) {N}": has_lengths,
    r"predict the same (\d)": lambda s, j: ticks(row(s, j)) > 4 and row(s, j)["length"] >= 0.5,
    rf"same (\d), so routing widens their links and it grows to {N}": lambda s, j, length: (
        mean_link(row(s, j)) > EVEN
        and row(s, j)["length"] > row(s, j, "start")["length"]
        and has_lengths(s, j, length)
    ),
    rf"(\d), which reaches {N}": has_lengths,
    r"votes for (\d) (?:mostly )?cancel": lambda s, j: (
        ticks(row(s, j)) <= 2 and row(s, j)["length"] < 0.5 and s["measure"] == "dot"
    ),
    r"(\d), but (?:their votes are short|they carry little weight|its capsule is short)": (
        lambda s, j: ticks(row(s, j)) > 4 and row(s, j)["standing"] not in ("wins", "narrowly")
    ),
    r"No digit wins": lambda s: s["marks"][0]["standing"] == "longest",
    r"Nearly a tie": lambda s: (
        abs(s["marks"][0]["length"] - s["marks"][1]["length"]) < 0.05
        and all(each["standing"] != "wins" for each in s["marks"])
    ),
    r"torn between": is_torn,
    r"changed the answer: (\d) led at first": lambda s, j: (
        j != s["longest"][1] and not s["start"][0]["standing"] and s["isFinal"]
    ),
    r"(\d) (?:leads|is the longest)": lambda s, j: j == s["longest"][1],
    r"shares itself evenly": lambda s: all(
        abs(c - EVEN) < 0.002 for each in s["marks"] for c in each["couplings"]
    ),
    r"Ticks alone": lambda s: any(
        one["standing"] and ticks(one) < ticks(other) for one in s["marks"] for other in s["marks"]
    ),
    r"wrong part \(framed\)": lambda s: len(s["framed"]) == 1,
    r"(\d) wrong parts \(framed\)": lambda s, n: len(s["framed"]) == int(n),
    r"(\d) of \d wrong parts \(framed\) (?:still )?agrees? on \w+ (\d)": lambda s, n, j: (
        framed_ticks(s, j) == int(n)
    ),
    r"(\d+) parts are wrong, not all": lambda s, n: s["wrong"] == int(n) > len(s["framed"]),
    r"(\d)(?: from the rest)?, so routing votes (?:it|them) out": is_voted_out,
    r"still agrees with the others on an? (\d)": lambda s, j: framed_ticks(s, j) == 1,
    r"does not fit the others’ (\d)": lambda s, j: framed_ticks(s, j) == 0,
    r"(\d)(?: well, so it counts|, and they count) less": lambda s, j: narrowing(s, j) > 0,
    r"(\d)(?: well, but loses|, but they lose) no share": lambda s, j: narrowing(s, j) < 0.02,
    r"answer holds: (\d)": lambda s, j: s["longest"] == [j, j] and s["isFinal"],
    r"gives way from (\d) to (\d)": lambda s, was, now: s["longest"] == [was, now] and was != now,
    rf"(\d)\. Its length is {N}, ahead of": lambda s, j, length: (
        j == s["marks"][0]["name"] == s["longest"][1] and has_lengths(s, j, length)
    ),
    r"(\d)\. Its length is .*, still behind (\d)": lambda s, j, leader: (
        j == s["marks"][0]["name"] != leader == s["longest"][1]
    ),
}


def test_no_sentence_contradicts_a_mark(scenes):
    met, contradictions = Counter(), []
    for scene in scenes:
        words = " ".join(scene[page] for page in ("agreement", "rules", "train"))
        for phrase, holds in PHRASES.items():
            for match in re.finditer(phrase, words):
                met[phrase] += 1
                if not holds(scene, *match.groups()):
                    contradictions.append((scene["label"], scene["k"], match[0]))
    assert contradictions == []
    assert len(scenes) > 1000
    assert [phrase for phrase in PHRASES if not met[phrase]] == []


def final(scenes, label):
    return [each for each in scenes if each["isFinal"] and re.fullmatch(label, each["label"])]


def test_a_wrong_part_is_always_on_the_board(scenes):
    assert all(len(scene["framed"]) == min(scene["wrong"], 8) for scene in scenes)
    assert [len(each["framed"]) for each in final(scenes, ".*off the board")] == [1] * len(MODELS)


def test_the_votes_of_the_eighth_hard_sample_are_called_short(scenes):
    (scene,) = final(scenes, "parts: hard 7")
    assert "their votes are short" in scene["agreement"]


def test_an_answer_that_a_slant_changed_is_not_put_down_to_a_wrong_part(scenes):
    (scene,) = final(scenes, "parts: ambiguous, slanted")
    assert scene["longest"][0] != scene["marks"][0]["name"]
    assert "The answer holds" in scene["agreement"]


@pytest.mark.parametrize("model", MODELS)
def test_each_rules_own_measure_ticks_the_winner_of_an_ordinary_digit_and_not_its_rival(
    scenes, model
):
    ordinary = final(scenes, rf"{model}: digit \d+")
    winner, rival = ([ticks(each["marks"][n]) > 4 for each in ordinary] for n in (0, 1))
    assert sum(winner) > 0.9 * len(ordinary) and sum(rival) < 0.2 * len(ordinary)
