"""The Claims page's evidence: each claim's verdict, numbers and charts, from the result files."""

import base64
from collections.abc import Callable, Mapping
from functools import cache
from statistics import fmean
from typing import Any

from capsule_core.config import DIGITS
from capsule_core.experiments import shipped, verdicts
from capsule_core.experiments.contenders import KINDS
from capsule_core.experiments.crowding import Crowding
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.models import Models, Seeds
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.pair_measures import LONG
from capsule_core.experiments.results import Findings, Result, read_result
from capsule_core.experiments.routing_effect import RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.speed import Speed
from capsule_core.experiments.transformations import AMOUNTS, UNCHANGED, Transformations
from dashboard.figures import claims as figures
from dashboard.figures.style import Style
from dashboard.palette import Theme
from dashboard.text import Language

Reply = dict[str, Any]


def _read(name: str, findings: type[Findings]) -> Result[Findings]:
    return read_result(shipped.results_folder() / f"{name}.json", findings)


def _rows(
    leads: Mapping[Findings, verdicts.Lead], seeds: Callable[[Findings], list[Seeds]]
) -> list[Reply]:
    """For each test: the three networks' means, and whether the CapsNet leads the CNN."""
    return [
        {"test": test, "lead": lead, "means": [*map(fmean, seeds(test))]}
        for test, lead in leads.items()
    ]


def _transformations(style: Style) -> Reply:
    found = _read("transformations", Transformations).findings
    leads, curves = verdicts.transformation_leads(found), found.curves
    return {
        "verdict": verdicts.verdict(leads.values()),
        "rows": _rows(leads, lambda change: [found.changed_accuracy(change, k) for k in KINDS]),
        "figures": [figures.transformation(style, *each) for each in curves.items()],
        "testImages": found.test_images,
        "changedImages": found.test_images * sum(len(each.amounts) - 1 for each in curves.values()),
        "cutOff": sum(each.cut_off for each in curves.values()),
        "sliders": {
            change: {"min": min(amounts), "max": max(amounts), "rest": UNCHANGED[change]}
            for change, amounts in AMOUNTS.items()
        },
    }


def _scrambling(style: Style) -> Reply:
    found = _read("scrambling", Scrambling).findings
    leads = verdicts.scrambling_leads(found)
    return {
        "verdict": verdicts.verdict(leads.values()),
        "rows": _rows(leads, lambda n: [found.auroc[k][found.cuts.index(n)] for k in KINDS]),
        "figures": [figures.scrambling(style, found)],
        "testImages": found.test_images,
    }


def _data_size(style: Style) -> Reply:
    result = _read("data-size", DataSize)
    found = result.findings
    leads = verdicts.data_size_leads(found)
    return {
        "verdict": verdicts.data_size_verdict(found),
        "rows": _rows(leads, lambda n: [found.accuracy[k][found.sizes.index(n)] for k in KINDS]),
        "figures": [figures.data_size(style, found)],
        "testImages": found.test_images,
        "steps": [steps for _, steps in result.plan.singles.sizes],
    }


def _overlap(style: Style) -> Reply:
    result = _read("overlap", Overlap)
    found = result.findings
    return {
        "verdict": verdicts.overlap_verdict(found),
        "scores": found.scores,
        "shipped": found.shipped,
        "leads": {rival: verdicts.overlap_lead(found, rival) for rival in ("no_routing", "cnn")},
        "figures": [figures.overlap(style, found)],
        "testPairs": found.test_pairs,
        "plan": result.plan.pairs,
        "trainingPairs": result.plan.pairs.steps * result.plan.batch_size,
        "furtherPairs": result.plan.pairs.further_steps * result.plan.batch_size,
        "most": verdicts.MOST,
        "long": LONG,
        "samples": [base64.b64encode(bytes.fromhex(each)).decode() for each in found.samples],
    }


def _crowding(_: Style) -> Reply:
    found = _read("crowding", Crowding).findings
    return {"verdict": verdicts.crowding_verdict(found), "found": found, "figures": []}


def _speed(style: Style) -> Reply:
    result = _read("speed", Speed)
    found = result.findings
    return {
        "verdict": verdicts.speed_verdict(found),
        "slowdown": verdicts.slowdown(found),
        "shares": {size: found.routing_share(size) for size in found.stages},
        "found": found,
        "plan": result.plan.timing,
        "figures": [figures.iterations(style, found), figures.stages(style, found)],
    }


def _routing(style: Style) -> Reply:
    found, pairs = _read("routing", RoutingEffect).findings, _read("overlap", Overlap).findings
    leads, variants = verdicts.routing_leads(found, pairs), found.variants
    off = fmean(variants["no_routing"].accuracy)
    means = {
        "usual_rate": [fmean(variants["usual_rate"].accuracy), off],
        "capsnet": [fmean(variants["capsnet"].accuracy), off],
        "pairs": [1 - pairs.scores[kind].digit_error for kind in ("capsnet", "no_routing")],
    }
    return {
        "verdict": verdicts.verdict(leads.values()),
        "rows": [{"test": test, "lead": leads[test], "means": means[test]} for test in leads],
        "widestGap": max(abs(ours - theirs) for ours, theirs in means.values()),
        "couplings": {name: fmean(each.largest_coupling) for name, each in variants.items()},
        "rates": {name: each.w_rate for name, each in variants.items()},
        "testImages": found.test_images,
        "figures": [figures.couplings(style, found), figures.routing_accuracy(style, found)],
    }


_CLAIMS = {
    "transformations": _transformations,
    "scrambling": _scrambling,
    "data-size": _data_size,
    "overlap": _overlap,
    "crowding": _crowding,
    "speed": _speed,
    "routing": _routing,
}


@cache
def claims_evidence(language: Language, theme: Theme) -> Reply:
    """The same for everyone, so a whole class reads the result files once."""
    style = Style(language, theme, DIGITS, section="claims")
    models = _read("models", Models)
    return {
        "claims": {name: evidence(style) for name, evidence in _CLAIMS.items()},
        "models": {
            kind: {"parameters": each.parameters, "rate": each.rate}
            for kind, each in models.findings.models.items()
        },
        "plan": models.plan,
        "published": shipped.published(),
    }
