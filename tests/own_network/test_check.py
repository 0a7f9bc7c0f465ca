"""A student's NumPy routing, with one line changed at a time."""

import itertools
import re

import numpy as np
import pytest
import torch
from scipy.special import softmax

import capsule_lab as lab
from capsule_core.own_network.checking.finding import CAUSES
from dashboard.cli import main
from dashboard.text import LANGUAGES, catalogue, say


def norm(x, axis=-1):
    return np.sqrt((x * x).sum(axis=axis, keepdims=True))


def squash(s, axis=-1):
    return s * norm(s, axis) / (1 + norm(s, axis) ** 2)


def dot(u_hat, v):
    return (u_hat * v[:, None]).sum(axis=-1)


RIGHT = {
    "start": lambda u_hat: np.zeros(u_hat.shape[:3], u_hat.dtype),
    "couple": lambda b: softmax(b, axis=2),
    "add": lambda c, u_hat: (c[..., None] * u_hat).sum(axis=1),
    "squash": squash,
    "update": lambda b, u_hat, s, v: b + dot(u_hat, v),
}


def votes(shape=(3, 12, 4, 5), scale=0.5):
    return scale * np.random.default_rng(0).normal(0.3, 1, shape)


def routed(u_hat, **changed):
    line, steps = RIGHT | changed, {name: [] for name in "bcsv"}
    b = line["start"](u_hat)
    with np.errstate(all="ignore"):
        for _ in range(3):
            c = line["couple"](b)
            s = line["add"](c, u_hat)
            v = line["squash"](s)
            for name, value in zip("bcsv", (b, c, s, v), strict=True):
                steps[name].append(value)
            b = line["update"](b, u_hat, s, v)
    return steps


def check(u_hat, steps, given="bcsv"):
    return lab.check(lab.Trace.from_arrays(u_hat, **{name: steps[name] for name in given}))


def codes(u_hat, steps, given="bcsv"):
    return [finding.code for finding in check(u_hat, steps, given)]


LINES = {"start": 2, "couple": 4, "add": 5, "squash": 6, "update": 7}
MISTAKES = [
    ("start_depends_on_example", "start", lambda u_hat: u_hat[..., 0]),
    ("softmax_over_inputs", "couple", lambda b: softmax(b, axis=1)),
    ("softmax_over_batch", "couple", lambda b: softmax(b, axis=0)),
    ("softmax_over_all", "couple", lambda b: softmax(b, axis=(1, 2))),
    ("softmax_over_one", "couple", np.ones_like),
    ("softmax_not_normalised", "couple", np.exp),
    ("softmax_missing", "couple", lambda b: b),
    ("wrong_couplings", "couple", lambda b: 1 / (1 + np.exp(-b))),
    ("sum_unweighted", "add", lambda c, u_hat: u_hat.sum(axis=1)),
    ("sum_is_mean", "add", lambda c, u_hat: (c[..., None] * u_hat).mean(axis=1)),
    ("sum_scaled", "add", lambda c, u_hat: 2 * RIGHT["add"](c, u_hat)),
    ("bias_added", "add", lambda c, u_hat: RIGHT["add"](c, u_hat) + 0.1),
    ("wrong_sum", "add", lambda c, u_hat: (c[..., None] * u_hat).max(axis=1)),
    ("squash_misprint", "squash", lambda s: s / (1 + norm(s) ** 2)),
    ("squash_not_squared", "squash", lambda s: s / (1 + norm(s))),
    ("squash_not_unit", "squash", lambda s: squash(s) * norm(s)),
    ("squash_only_unit", "squash", lambda s: s / norm(s)),
    ("squash_missing", "squash", lambda s: s),
    ("squash_wrong_axis", "squash", lambda s: squash(s, 1)),
    ("squash_wrong_axis", "squash", lambda s: squash(s, None)),
    ("squash_wrong_axis", "squash", lambda s: squash(s[..., None])[..., 0]),
    ("softmax_over_lengths", "squash", lambda s: s / norm(s) * softmax(norm(squash(s)), axis=1)),
    ("wrong_squash", "squash", lambda s: -squash(s)),
    ("b_not_updated", "update", lambda b, u_hat, s, v: b),
    ("b_overwritten", "update", lambda b, u_hat, s, v: dot(u_hat, v)),
    ("b_shared_across_batch", "update", lambda b, u_hat, s, v: b + dot(u_hat, v).mean(axis=0)),
    ("agreement_subtracted", "update", lambda b, u_hat, s, v: b - dot(u_hat, v)),
    ("agreement_with_s", "update", lambda b, u_hat, s, v: b + dot(u_hat, s)),
    ("agreement_is_cosine", "update", lambda b, u, s, v: b + dot(u / norm(u), v / norm(v))),
    ("agreement_scaled", "update", lambda b, u_hat, s, v: b + dot(u_hat, v) / 5),
    ("wrong_update", "update", lambda b, u_hat, s, v: b + dot(u_hat, v) ** 2),
]
WRONG = {code: {line: change} for code, line, change in MISTAKES}
SUBSETS = ["".join(names) for n in range(1, 5) for names in itertools.combinations("bcsv", n)]


@pytest.mark.parametrize(("code", "line", "change"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_a_mistake_is_named_once_at_its_own_line(code, line, change):
    (finding,) = check(votes(), routed(votes(), **{line: change}))
    assert (finding.code, finding.line) == (code, LINES[line])
    for language in LANGUAGES:
        assert finding.details["got"] in say(language, f"findings.{code}", **finding.details)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("scale", [0.003, 0.1])
@pytest.mark.parametrize(
    "code", ["softmax_over_inputs", "squash_misprint", "squash_wrong_axis", "b_shared_across_batch"]
)
def test_the_public_mistakes_are_named_at_the_papers_size(code, scale, dtype):
    u_hat = votes((2, 1152, 10, 16), scale)
    steps = {k: np.stack(x, 1).astype(dtype) for k, x in routed(u_hat, **WRONG[code]).items()}
    assert codes(u_hat.astype(dtype), steps) == [code]


def test_a_finding_holds_the_expected_and_the_actual_number():
    (finding,) = check(votes(), routed(votes(), **WRONG["softmax_over_inputs"]))
    assert (finding.iteration, finding.expected, finding.got) == pytest.approx((0, 1 / 4, 1 / 12))
    assert "Line 4" in finding.message
    assert "= 0.25, got 0.08333" in finding.message


def test_two_mistakes_give_two_findings_in_the_order_of_the_lines():
    steps = routed(votes(), **WRONG["b_overwritten"], **WRONG["squash_misprint"])
    assert codes(votes(), steps) == ["squash_misprint", "b_overwritten"]


HARMLESS = {
    "as written": {},
    "epsilon on the length": {"squash": lambda s: squash(s) * norm(s) / (norm(s) + 1e-4)},
    "epsilon under the root": {
        "squash": lambda s: squash(s) * norm(s) / np.sqrt(norm(s) ** 2 + 1e-7)
    },
    "a learned start": {"start": lambda u_hat: np.broadcast_to(u_hat[0, ..., 0], u_hat.shape[:3])},
    "rows shifted": {
        "update": lambda b, u, s, v: (new := b + dot(u, v)) - new.max(axis=2, keepdims=True)
    },
}


@pytest.mark.parametrize("scale", [1e-4, 0.5, 30])
@pytest.mark.parametrize("case", HARMLESS)
def test_harmless_differences_are_no_fault_whatever_is_given(case, scale):
    u_hat = votes(scale=scale).astype("f4")
    steps = routed(u_hat, **HARMLESS[case])
    for given in SUBSETS:
        if case != "a learned start" or {"b", "c"} & set(given):
            assert codes(u_hat, steps, given) == [], given


@pytest.mark.parametrize("shape", [(1, 3, 2, 2), (2, 12, 4, 5), (1, 1152, 10, 16)])
@pytest.mark.parametrize("scale", [0.01, 0.3])
def test_rounding_is_no_fault(shape, scale):
    u_hat = votes(shape, scale)
    exact, half = routed(u_hat), routed(u_hat.astype("f2"))
    brain = lab.route(torch.tensor(u_hat).bfloat16())
    for given in ("bcsv", "csv", "cv", "v"):
        assert codes(u_hat.astype("f2"), half, given) == []
        assert (
            codes(
                u_hat,
                {k: np.stack(x, 1).astype("f2").astype("f4") for k, x in exact.items()},
                given,
            )
            == []
        )
        assert codes(brain.u_hat, vars(brain), given) == []
        for places in (3, 4, 6) if scale > 0.1 else (5, 6):
            assert (
                codes(u_hat, {k: np.stack(x, 1).round(places) for k, x in exact.items()}, given)
                == []
            )


@pytest.mark.parametrize("given", [each for each in SUBSETS if each != "b"])
def test_the_wrong_softmax_is_named_from_any_of_its_results(given):
    assert codes(votes(), routed(votes(), **WRONG["softmax_over_inputs"]), given) == [
        "softmax_over_inputs"
    ]


@pytest.mark.parametrize("code", ["b_overwritten", "b_shared_across_batch", "agreement_scaled"])
def test_a_wrong_update_shows_in_c_without_b(code):
    assert codes(votes(), routed(votes(), **WRONG[code]), "csv") == [code]


def test_no_line_is_blamed_when_its_inputs_are_missing():
    (finding,) = check(votes(), routed(votes(), **HARMLESS["a learned start"]), "v")
    assert (finding.code, finding.details["missing"]) == ("cannot_confirm", "b, c, s")


def test_a_b_that_was_written_down_at_the_wrong_moment_is_named():
    steps = routed(votes())
    last = steps["b"][-1] + dot(votes(), steps["v"][-1])
    assert codes(votes(), steps | {"b": [*steps["b"], last]}) == []
    assert codes(votes(), steps | {"b": [*steps["b"][1:], last]}) == ["b_recorded_late"]
    assert codes(votes(), steps | {"b": [last] * 3}) == ["b_recorded_once"]


def test_nan_is_named_where_it_first_appears():
    silent, loud = votes(), votes(scale=1000)
    silent[:, :, 2] = 0
    dividing = routed(silent, squash=lambda s: squash(s) * norm(s) / norm(s))
    assert codes(silent, dividing) == ["squash_nan_at_zero"]
    plain = routed(loud, couple=lambda b: np.exp(b) / np.exp(b).sum(axis=2, keepdims=True))
    assert codes(loud, plain) == ["softmax_overflow"]
    assert codes(votes() * np.nan, routed(votes() * np.nan)) == ["votes_not_finite"]


@pytest.mark.parametrize("rule", ["dynamic", "none"])
@pytest.mark.parametrize("iterations", [1, 10])
def test_our_own_traces_pass(shipped, rule, iterations):
    image = lab.render_strokes([[(0, 0), (10, 0), (4, 14)]])
    assert lab.check(shipped.trace(torch.stack([image, 0 * image]), iterations, rule)) == []


def test_a_page_has_the_same_words_for_every_cause():
    for code, cause in CAUSES.items():
        assert catalogue("en")[f"findings.{code}"].endswith(cause)


def test_the_command_exits_with_0_only_for_procedure_1(tmp_path, capsys):
    def run(**arrays):
        np.savez(
            tmp_path / "t.npz", u_hat=u_hat[0], **{k: np.stack(x)[:, 0] for k, x in arrays.items()}
        )
        return main(["check", str(tmp_path / "t.npz")]), "".join(capsys.readouterr())

    u_hat = votes()
    assert run(**routed(u_hat))[0] == 0
    status, printed = run(**routed(u_hat, **WRONG["softmax_over_inputs"]))
    assert status == 1
    assert re.search(r"softmax_over_inputs.*Line 4", printed)
    status, printed = run()
    assert status == 1
    assert "votes alone" in printed


def short_votes():
    return votes(scale=0.002).astype("f4")


def test_a_change_in_the_last_iteration_alone_is_named():
    steps = routed(votes())
    steps["v"][-1] = steps["s"][-1]
    (finding,) = check(votes(), steps)
    assert (finding.code, finding.iteration) == ("squash_missing", 2)
    assert "Only the last iteration" in finding.message


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda s: s * norm(s) / (0.5 + norm(s) ** 2), "s_too_short", "too short"),
        (lambda s: s * np.tanh(norm(s)) / norm(s), "wrong_squash", "too short"),
        (lambda s: -s * np.expm1(-norm(s)) / norm(s), "other_rule", "Efficient-CapsNet"),
    ],
)
def test_a_short_s_never_makes_another_squash_the_misprint(change, code, words):
    (finding,) = check(short_votes(), routed(short_votes(), squash=change))
    assert finding.code == code
    assert words in finding.message
