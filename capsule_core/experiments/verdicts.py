"""From measurements to verdicts, by rules that do not depend on how the measurements came out.

"Can they do it?" is measured against a fixed bar, and "do they do it better?" against a rival.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean, variance
from typing import Literal

from scipy import stats

from capsule_core.experiments.arms import Seeds
from capsule_core.experiments.contenders import Kind
from capsule_core.experiments.crowding import Crowding, Twins
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.routing_effect import VARIANTS, RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.speed import Speed
from capsule_core.experiments.transformations import Transformations

Lead = Literal["ahead", "level", "behind"]
Verdict = Literal["holds", "mixed", "fails"]
Verdicts = dict[Literal["can", "better", "so"], Verdict]
Tests = Mapping[str | int, Mapping[Kind, Seeds]]  # each network's scores, where higher is better

CONFIDENCE = 0.95
MOST = 0.9  # the score that counts as being able to do a thing
CLEARLY = 1.2  # the ratio from which one time, or one error, is clearly larger than another


@dataclass(frozen=True)
class Difference:
    """Of two means over seeds, with its confidence interval."""

    mean: float
    low: float
    high: float
    lead: Lead


def difference(ours: Seeds, theirs: Seeds) -> Difference:
    """By Welch's t. A lead counts only if the whole interval lies on one side of zero.

    One seed has no spread of its own. It is then taken to vary as the rival's seeds do, which
    makes this Student's t.
    """
    gap, reach = fmean(ours) - fmean(theirs), 0.0
    if len(ours) == 1:
        spreads = [(variance(theirs) * (1 + 1 / len(theirs)), len(theirs) - 1)]
    else:
        spreads = [(variance(seeds) / len(seeds), len(seeds) - 1) for seeds in (ours, theirs)]
    if total := sum(spread for spread, _ in spreads):
        freedom = total**2 / sum(spread**2 / degrees for spread, degrees in spreads)
        reach = float(stats.t.ppf((1 + CONFIDENCE) / 2, freedom)) * math.sqrt(total)
    lead: Lead = "level" if abs(gap) <= reach else "ahead" if gap > 0 else "behind"
    return Difference(gap, gap - reach, gap + reach, lead)


def paired_difference(ours: Seeds, theirs: Seeds) -> Difference:
    """By the paired t, for seeds that also choose which images both networks learn from."""
    if len(ours) == 1:
        return difference(ours, theirs)
    gaps = tuple(a - b for a, b in zip(ours, theirs, strict=True))
    return difference(gaps, (0.0,) * len(gaps))


Compare = Callable[[Seeds, Seeds], Difference]


def better(
    tests: Iterable[Mapping[Kind, Seeds]],
    rival: Kind = "cnn",
    compare: Compare = difference,
    kind: Kind = "capsnet",
) -> Verdict:
    """Holds if the network leads in most tests and trails in none. Fails if it never leads."""
    leads = [compare(scores[kind], scores[rival]).lead for scores in tests]
    if "ahead" not in leads:
        return "fails"
    return "holds" if 2 * leads.count("ahead") > len(leads) and "behind" not in leads else "mixed"


def can(scores: Iterable[float]) -> Verdict:
    met = [score >= MOST for score in scores]
    return "holds" if all(met) else "mixed" if any(met) else "fails"


def can_and_better(tests: Tests, kind: Kind = "capsnet") -> Verdicts:
    means = (fmean(scores[kind]) for scores in tests.values())
    return {"can": can(means), "better": better(tests.values(), kind=kind)}


def transformation_tests(found: Transformations) -> Tests:
    return {
        change: {kind: found.changed_accuracy(change, kind) for kind in curve.accuracy}
        for change, curve in found.curves.items()
    }


def scrambling_tests(found: Scrambling) -> Tests:
    return _by_test(found.cuts, found.auroc)


def data_size_tests(found: DataSize) -> Tests:
    return _by_test(found.sizes, found.accuracy)


def _by_test(tests: Iterable[int], scores: Mapping[Kind, tuple[Seeds, ...]]) -> Tests:
    return {test: {kind: scores[kind][n] for kind in scores} for n, test in enumerate(tests)}


def data_size_verdicts(tests: Tests, kind: Kind = "capsnet") -> Verdicts:
    """The claim is about scarce data, so the largest size has no say."""
    return {"better": better([*tests.values()][:-1], compare=paired_difference, kind=kind)}


def overlap_tests(found: Overlap) -> Tests:
    kinds = found.scores.items()
    return {
        "found": {kind: tuple(1 - each.digit_error for each in seeds) for kind, seeds in kinds},
        "apart": {kind: tuple(each.separated for each in seeds) for kind, seeds in kinds},
    }


def overlap_verdicts(found: Overlap) -> Verdicts:
    """One network is enough to show that capsules can. Only equals may be compared."""
    scores = (1 - found.shipped.digit_error, found.shipped.separated)
    return {"can": can(scores), "better": better(overlap_tests(found).values())}


def crowding_verdicts(found: Crowding) -> Verdicts:
    is_worse = found.same_class_error >= CLEARLY * found.different_class_error
    return {"so": "holds" if is_worse else "fails"}


def twins_verdicts(found: Twins) -> Verdicts:
    """The network of poses has no decoder, so its error is the share of pairs that it misses."""
    same, different = (1 - fmean(shares) for shares in (found.same_class, found.different_class))
    return {"so": "holds" if same and same >= CLEARLY * different else "fails"}


def slowdown(found: Speed) -> float:
    return found.capsnet[found.iterations].median / found.cnn.median


def speed_verdicts(found: Speed) -> Verdicts:
    """The claim has two halves: that capsules are slow, and that routing is the reason."""
    if slowdown(found) < CLEARLY:
        return {"so": "fails"}
    is_routing = all(found.routing_share(size) > 0.5 for size in found.stages)
    return {"so": "holds" if is_routing else "mixed"}


def routing_tests(found: RoutingEffect, pairs: Overlap) -> Tests:
    """Routing against no routing: on single digits at both rates, and on pairs."""
    variants, on_pairs = found.variants, overlap_tests(pairs)["found"]
    usual, ours, off = (variants[name].accuracy for name in VARIANTS)
    return {
        "usual_rate": {"capsnet": usual, "no_routing": found.usual_rate_off.accuracy},
        "capsnet": {"capsnet": ours, "no_routing": off},
        "pairs": {"capsnet": on_pairs["capsnet"], "no_routing": on_pairs["no_routing"]},
    }


def routing_verdicts(tests: Tests) -> Verdicts:
    return {"so": better(tests.values(), "no_routing")}
