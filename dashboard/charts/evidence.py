"""The Claims page's evidence: each claim's verdict, numbers and charts, from the result files."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any

from capsule_core.experiments import shipped, verdicts
from capsule_core.experiments.any_angle import Poses, Scores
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
from capsule_core.experiments.turning import SMALL_TURNS, Turning
from capsule_core.model.config import DIGITS
from dashboard.charts import claims as figures
from dashboard.charts.palette import Theme
from dashboard.charts.style import Style
from dashboard.text import Language

Reply = dict[str, Any]

_JUDGED: tuple[Kind, ...] = ("capsnet", "poses")  # the claims are about capsules


def _read(name: str, findings: type[Findings]) -> Result[Findings]:
    return read_result(shipped.results_folder() / f"{name}.json", findings)


def _poses() -> Poses:
    return _read("poses", Poses).findings


def _turned_cnn() -> Scores:
    return _read("turned-cnn", Scores).findings


def _rows(
    tests: verdicts.Tests, rival: Kind = "cnn", compare: verdicts.Compare = verdicts.difference
) -> list[Reply]:
    """For each test: every network's mean, and every other network's lead over the rival."""
    return [
        {
            "test": test,
            "means": {kind: fmean(seeds) for kind, seeds in scores.items()},
            "differences": {
                kind: compare(seeds, scores[rival])
                for kind, seeds in scores.items()
                if kind != rival
            },
        }
        for test, scores in tests.items()
    ]


def _arms(tunings: Mapping[Findings, Tuning], **task: int | bool) -> list[Reply]:
    return [{"kind": kind, "tuning": tuning, **task} for kind, tuning in tunings.items()]


def _single_digit_arms() -> list[Reply]:
    models = _read("models", Models).findings.models
    tunings = {kind: each.tuning for kind, each in models.items()}
    return _arms(tunings | {"turned_cnn": _turned_cnn().data_size.tunings["turned_cnn"][-1]})


def _transformations(style: Style) -> Reply:
    found = _read("transformations", Transformations).findings
    poses, turned = _poses().transformations.curves, _turned_cnn().transformations.curves
    curves = {
        change: replace(
            own, accuracy=own.accuracy | poses[change].accuracy | turned[change].accuracy
        )
        for change, own in found.curves.items()
    }
    tests = verdicts.transformation_tests(replace(found, curves=curves))
    return {
        "verdicts": {kind: verdicts.can_and_better(tests, kind) for kind in _JUDGED},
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
    own = _read("scrambling", Scrambling).findings
    auroc = own.auroc | _poses().scrambling.auroc | _turned_cnn().scrambling.auroc
    found = replace(own, auroc=auroc)
    tests = verdicts.scrambling_tests(found)
    return {
        "verdicts": {kind: verdicts.can_and_better(tests, kind) for kind in _JUDGED},
        "rows": _rows(tests),
        "arms": _single_digit_arms(),
        "figures": [figures.scrambling(style, found)],
        "testImages": found.test_images,
    }


def _data_size(style: Style) -> Reply:
    own, turned = _read("data-size", DataSize).findings, _turned_cnn().data_size
    found = replace(own, accuracy=own.accuracy | _poses().data_size.accuracy | turned.accuracy)
    tests, tunings = verdicts.data_size_tests(found), own.tunings | turned.tunings
    return {
        "verdicts": {kind: verdicts.data_size_verdicts(tests, kind) for kind in _JUDGED},
        "rows": _rows(tests, compare=verdicts.paired_difference),
        "arms": [
            arm
            for n, size in enumerate(found.sizes)
            for arm in _arms({kind: each[n] for kind, each in tunings.items()}, images=size)
        ],
        "figures": [figures.data_size(style, found)],
        "testImages": found.test_images,
    }


def _overlap(style: Style) -> Reply:
    result = _read("overlap", Overlap)
    found = result.findings
    return {
        "verdicts": {"capsnet": verdicts.overlap_verdicts(found)},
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
    found, twins = _read("crowding", Crowding).findings, _poses().twins
    return {
        "verdicts": {
            "capsnet": verdicts.crowding_verdicts(found),
            "poses": verdicts.twins_verdicts(twins),
        },
        "found": found,
        "twins": twins,
        "figures": [figures.crowding(style, found), figures.twins(style, twins)],
    }


def _speed(style: Style) -> Reply:
    result = _read("speed", Speed)
    found = result.findings
    return {
        "verdicts": {"capsnet": verdicts.speed_verdicts(found)},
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
        "verdicts": {"capsnet": verdicts.routing_verdicts(tests)},
        "rows": _rows(tests, "no_routing"),
        "arms": [
            *_arms({name: each.tuning for name, each in variants.items()}),
            *_arms({"usual_rate_off": found.usual_rate_off.tuning}),
            *_arms({k: each for k, each in pairs.tunings.items() if k != "cnn"}, pairs=True),
        ],
        "couplings": {name: fmean(each.largest_coupling) for name, each in variants.items()},
        "iterations": _poses().iterations,
        "rates": {name: each.w_rate for name, each in variants.items()},
        "testImages": found.test_images,
        "figures": [figures.couplings(style, found), figures.routing_accuracy(style, found)],
    }


def _turning() -> Reply:
    result = _read("turning", Turning)
    found, tuning = result.findings, _turned_cnn().data_size.tunings["turned_cnn"][-1]
    return {
        "angles": found.angles,
        "accuracy": found.accuracy,
        "anyAngle": {kind: found.at_any_angle(kind) for kind in found.accuracy},
        "testImages": found.test_images,
        "readouts": found.full_circle,
        "smallTurns": found.small_turns,
        "smallReach": SMALL_TURNS,
        "turnedImages": tuning.chosen.steps * result.plan.batch_size,
    }


# Each claim's evidence, and the question that its own words ask, whose answer is its verdict.
_CLAIMS = {
    "transformations": (_transformations, "can"),
    "scrambling": (_scrambling, "better"),
    "data-size": (_data_size, "better"),
    "overlap": (_overlap, "can"),
    "crowding": (_crowding, "so"),
    "speed": (_speed, "so"),
    "routing": (_routing, "so"),
}


@cache
def claims_evidence(language: Language, theme: Theme) -> Reply:
    """The same for everyone, so a whole class reads the result files once."""
    style = Style(language, theme, DIGITS, section="claims")
    models = _read("models", Models)
    return {
        "claims": {
            name: evidence(style) | {"question": question}
            for name, (evidence, question) in _CLAIMS.items()
        },
        "turning": _turning(),
        "poseParameters": _poses().parameters,
        "parameters": {kind: each.parameters for kind, each in models.findings.models.items()},
        "bars": {
            "most": verdicts.MOST,
            "clearly": verdicts.CLEARLY,
            "confidence": verdicts.CONFIDENCE,
        },
        "plan": models.plan,
        "published": shipped.published(),
    }
