"""The Claims page's evidence: each claim's verdict, numbers and charts, from the result files."""

import base64
from collections.abc import Mapping
from functools import cache
from statistics import fmean
from typing import Any

from capsule_core.experiments import shipped, verdicts
from capsule_core.experiments.contenders import Kind
from capsule_core.experiments.crowding import Crowding
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.models import Models
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.pair_measures import LONG
from capsule_core.experiments.results import Findings, Result, read_result
from capsule_core.experiments.routing_effect import RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.speed import Speed
from capsule_core.experiments.transformations import AMOUNTS, UNCHANGED, Transformations
from capsule_core.experiments.tuning import Tuning
from capsule_core.model.config import DIGITS
from dashboard.charts import claims as figures
from dashboard.charts.palette import Theme
from dashboard.charts.style import Style
from dashboard.text import Language

Reply = dict[str, Any]


def _read(name: str, findings: type[Findings]) -> Result[Findings]:
    return read_result(shipped.results_folder() / f"{name}.json", findings)


def _rows(
    tests: verdicts.Tests, rival: Kind = "cnn", compare: verdicts.Compare = verdicts.difference
) -> list[Reply]:
    """For each test: every network's mean, and each routing network's lead over the rival."""
    return [
        {
            "test": test,
            "means": {kind: fmean(seeds) for kind, seeds in scores.items()},
            "differences": {
                kind: compare(seeds, scores[rival])
                for kind, seeds in scores.items()
                if kind in ("capsnet", "parts")
            },
        }
        for test, scores in tests.items()
    ]


def _arms(tunings: Mapping[Findings, Tuning], **task: int | bool) -> list[Reply]:
    return [{"kind": kind, "tuning": tuning, **task} for kind, tuning in tunings.items()]


def _single_digit_arms() -> list[Reply]:
    models = _read("models", Models).findings.models
    return _arms({kind: each.tuning for kind, each in models.items()})


def _transformations(style: Style) -> Reply:
    found = _read("transformations", Transformations).findings
    tests, curves = verdicts.transformation_tests(found), found.curves
    return {
        "verdicts": verdicts.can_and_better(tests),
        "rows": _rows(tests),
        "arms": _single_digit_arms(),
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
    tests = verdicts.scrambling_tests(found)
    return {
        "verdicts": verdicts.can_and_better(tests),
        "rows": _rows(tests),
        "arms": _single_digit_arms(),
        "figures": [figures.scrambling(style, found)],
        "testImages": found.test_images,
    }


def _data_size(style: Style) -> Reply:
    found = _read("data-size", DataSize).findings
    return {
        "verdicts": verdicts.data_size_verdicts(found),
        "rows": _rows(verdicts.data_size_tests(found), compare=verdicts.paired_difference),
        "arms": [
            arm
            for n, size in enumerate(found.sizes)
            for arm in _arms({kind: each[n] for kind, each in found.tunings.items()}, images=size)
        ],
        "figures": [figures.data_size(style, found)],
        "testImages": found.test_images,
    }


def _overlap(style: Style) -> Reply:
    result = _read("overlap", Overlap)
    found = result.findings
    return {
        "verdicts": verdicts.overlap_verdicts(found),
        "rows": _rows(verdicts.overlap_tests(found)),
        "arms": _arms(found.tunings),
        "parameters": {kind: seeds[0].parameters for kind, seeds in found.scores.items()},
        "shipped": found.shipped,
        "figures": [figures.overlap(style, found)],
        "testPairs": found.test_pairs,
        "plan": result.plan.pairs,
        "long": LONG,
        "samples": [base64.b64encode(bytes.fromhex(each)).decode() for each in found.samples],
    }


def _crowding(style: Style) -> Reply:
    found = _read("crowding", Crowding).findings
    return {
        "verdicts": verdicts.crowding_verdicts(found),
        "found": found,
        "figures": [figures.crowding(style, found)],
    }


def _speed(style: Style) -> Reply:
    result = _read("speed", Speed)
    found = result.findings
    return {
        "verdicts": verdicts.speed_verdicts(found),
        "slowdown": verdicts.slowdown(found),
        "shares": {size: found.routing_share(size) for size in found.stages},
        "found": found,
        "plan": result.plan.timing,
        "figures": [figures.iterations(style, found), figures.stages(style, found)],
    }


def _routing(style: Style) -> Reply:
    found, pairs = _read("routing", RoutingEffect).findings, _read("overlap", Overlap).findings
    tests, variants = verdicts.routing_tests(found, pairs), found.variants
    return {
        "verdicts": verdicts.routing_verdicts(tests),
        "rows": _rows(tests, "no_routing"),
        "arms": [
            *_arms({name: each.tuning for name, each in variants.items()}),
            *_arms({"usual_rate_off": found.usual_rate_off.tuning}),
            *_arms({k: each for k, each in pairs.tunings.items() if k != "cnn"}, pairs=True),
        ],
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
        "parameters": {kind: each.parameters for kind, each in models.findings.models.items()},
        "bars": {
            "most": verdicts.MOST,
            "clearly": verdicts.CLEARLY,
            "confidence": verdicts.CONFIDENCE,
        },
        "plan": models.plan,
        "published": shipped.published(),
    }
