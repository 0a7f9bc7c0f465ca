"""From measurements to verdicts, by rules that do not depend on how the measurements came out."""

import math
from collections.abc import Iterable, Mapping
from typing import Literal

from capsule_core.experiments.crowding import Crowding
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.models import Seeds
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.routing_effect import RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.speed import Speed
from capsule_core.experiments.transformations import Change, Transformations

Lead = Literal["ahead", "level", "behind"]
Verdict = Literal["holds", "mixed", "fails"]

MOST = 0.9  # the share of digits that must be found, and drawn apart
CLEARLY = 1.2  # the ratio from which one time, or one error, is clearly larger than another


def lead(ours: Seeds, theirs: Seeds) -> Lead:
    """A lead counts only if every seed of one side beats every seed of the other."""
    if min(ours) > max(theirs):
        return "ahead"
    return "behind" if max(ours) < min(theirs) else "level"


def error_lead(ours: float, theirs: float, count: int) -> Lead:
    """With one seed, two error rates differ if they lie two standard errors apart."""
    spread = math.sqrt((ours * (1 - ours) + theirs * (1 - theirs)) / count)
    if abs(ours - theirs) <= 2 * spread:
        return "level"
    return "ahead" if ours < theirs else "behind"


def verdict(leads: Iterable[Lead]) -> Verdict:
    """Holds if capsules lead in most tests and trail in none. Fails if they never lead."""
    all_leads = list(leads)
    if "ahead" not in all_leads:
        return "fails"
    most = 2 * all_leads.count("ahead") > len(all_leads)
    return "holds" if most and "behind" not in all_leads else "mixed"


def transformation_leads(found: Transformations) -> Mapping[Change, Lead]:
    return {
        change: lead(
            found.changed_accuracy(change, "capsnet"), found.changed_accuracy(change, "cnn")
        )
        for change in found.curves
    }


def scrambling_leads(found: Scrambling) -> Mapping[int, Lead]:
    return dict(zip(found.cuts, map(lead, found.auroc["capsnet"], found.auroc["cnn"]), strict=True))


def data_size_leads(found: DataSize) -> Mapping[int, Lead]:
    leads = map(lead, found.accuracy["capsnet"], found.accuracy["cnn"])
    return dict(zip(found.sizes, leads, strict=True))


def data_size_verdict(found: DataSize) -> Verdict:
    """The claim is about scarce data, so the largest size has no say."""
    return verdict(list(data_size_leads(found).values())[:-1])


def overlap_lead(found: Overlap, rival: Literal["no_routing", "cnn"]) -> Lead:
    # Pairs that share a digit are not independent, so the two digits of a pair count as one.
    ours, theirs = found.scores["capsnet"].digit_error, found.scores[rival].digit_error
    return error_lead(ours, theirs, found.test_pairs)


def overlap_verdict(found: Overlap) -> Verdict:
    scores = found.shipped
    met = (1 - scores.digit_error >= MOST, scores.separated >= MOST)
    return "holds" if all(met) else "mixed" if any(met) else "fails"


def crowding_verdict(found: Crowding) -> Verdict:
    return "holds" if found.same_class_error >= CLEARLY * found.different_class_error else "fails"


def slowdown(found: Speed) -> float:
    return found.capsnet[found.iterations].median / found.cnn.median


def speed_verdict(found: Speed) -> Verdict:
    """The claim has two halves: that capsules are slow, and that routing is the reason."""
    if slowdown(found) < CLEARLY:
        return "fails"
    return "holds" if all(found.routing_share(size) > 0.5 for size in found.stages) else "mixed"


def routing_leads(found: RoutingEffect, pairs: Overlap) -> Mapping[str, Lead]:
    """Routing against no routing: on single digits at both rates, and on pairs."""
    off = found.variants["no_routing"].accuracy
    return {
        "usual_rate": lead(found.variants["usual_rate"].accuracy, off),
        "capsnet": lead(found.variants["capsnet"].accuracy, off),
        "pairs": overlap_lead(pairs, "no_routing"),
    }
