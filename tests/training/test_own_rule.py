import sys

import pytest
import torch

import capsule_lab as lab
from capsule_core.routing import rule
from dashboard.cli import main
from tests.docs.manual import ROOT, blocks

DEFINITION, USE = blocks(ROOT / "docs/rules.md", "python")
DIGITS = ROOT / "tests/released/v1/digits"
TINY = f"train --data {DIGITS} --steps 2 --batch-size 4 --conv-channels 2 --primary-types 1"


@pytest.fixture(autouse=True)
def no_rule_is_left_behind(monkeypatch):
    monkeypatch.setattr(rule, "_registered", {})
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "cosine", raising=False)


def test_the_manuals_rule_routes_is_shown_and_builds_a_network():
    exec(DEFINITION + USE, names := {})
    routing, votes = names["routing"], names["votes"]
    cosines = torch.cosine_similarity(votes, routing.v[:, 0, None], dim=-1)
    torch.testing.assert_close(routing.b[:, 1], 3 * cosines)
    assert names["network"].trace(torch.rand(1, 1, 28, 28)).rule is names["RULE"]


def test_a_model_of_ones_own_rule_trains_and_opens_only_with_that_rule(tmp_path, fails):
    (tmp_path / "cosine.py").write_text(DEFINITION)
    assert main(f"{TINY} --rule cosine:RULE".split()) == 0
    rule._registered.clear()
    evaluate = f"evaluate --data {DIGITS} --model runs/digits-cosine"
    assert "--rule package.module:RULE" in fails(evaluate)
    with pytest.raises(lab.InputError, match="register_rule"):
        lab.load_model("runs/digits-cosine")
    lab.register_rule(sys.modules["cosine"].RULE)
    assert lab.load_model("runs/digits-cosine").config.rule == "cosine"


@pytest.mark.parametrize(("name", "iterations"), [("attention", 1), ("em", 3)])
def test_train_takes_a_shipped_rule_by_its_name(name, iterations):
    assert main(f"{TINY} --rule {name}".split()) == 0
    model = lab.load_model(f"runs/digits-{name}")
    assert (model.rule.name, model.config.iterations) == (name, iterations)


@pytest.mark.parametrize(
    ("name", "cause"), [("loudest", "attention"), ("nowhere:RULE", "nowhere"), ("os:sep", "Rule")]
)
def test_a_rule_that_cannot_be_had_is_refused_before_any_data_is_fetched(name, cause, fails):
    assert cause in fails(f"train --rule {name}")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda steps: steps[:1], "each of the 3 iterations"),
        (lambda steps: [tuple(step) for step in steps], "Iteration"),
        (lambda steps: [step._replace(c=step.c[..., None]) for step in steps], "must give c"),
    ],
)
def test_a_rule_that_breaks_its_promise_is_refused(spoil, cause):
    def iterate(u_hat, iterations):
        return iter(spoil(rule.find_rule("dynamic").run(u_hat, iterations)))

    with pytest.raises(lab.InputError, match=cause):
        lab.route(torch.randn(1, 5, 3, 4), 3, lab.Rule("spoilt", iterate))


def test_a_shipped_rules_name_cannot_be_taken():
    with pytest.raises(lab.InputError, match="another name"):
        lab.register_rule(lab.Rule("em", rule.find_rule("none").iterate))
