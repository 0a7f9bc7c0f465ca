"""Choosing a network's learning rate and length of training. Every network gets the same search.

Only validation accuracy is read, and only the first seed is trained.
"""

from collections.abc import Callable
from dataclasses import dataclass

from capsule_core.experiments.plan import TuningPlan

Score = Callable[[float, int], float]  # from a rate and a number of steps, to validation accuracy


@dataclass(frozen=True)
class Trial:
    rate: float
    steps: int
    accuracy: float


@dataclass(frozen=True)
class Tuning:
    rates: tuple[Trial, ...]  # short runs, by rising rate
    lengths: tuple[Trial, ...]  # at the best of those rates, each twice as long as the one before
    chosen: Trial
    inside: bool  # whether a lower rate and a higher one were both tried, and did no better
    levelled: bool  # whether the last doubling gained too little to go on


def tune(score: Score, steps: int, doublings: int, plan: TuningPlan) -> Tuning:
    rates = _search_rates(score, steps, plan)
    best = _best(rates)
    runs, levelled = [best], False
    while len(runs) <= doublings and not levelled:
        longer = 2 * runs[-1].steps
        runs.append(Trial(best.rate, longer, score(best.rate, longer)))
        levelled = round(runs[-1].accuracy - runs[-2].accuracy, 6) < plan.least_gain
    inside = best not in (rates[0], rates[-1])
    return Tuning(tuple(rates), tuple(runs[1:]), _best(runs[1:]), inside, levelled)


def _search_rates(score: Score, steps: int, plan: TuningPlan) -> list[Trial]:
    """Widen the grid until both neighbours of its best rate have been tried."""
    trials: dict[float, Trial] = {}
    wanted = {plan.first_rate}
    while wanted:
        trials |= {rate: Trial(rate, steps, score(rate, steps)) for rate in sorted(wanted)}
        grid = [trials[rate] for rate in sorted(trials)]
        place = plan.rates.index(_best(grid).rate)
        wanted = set(plan.rates[max(place - 1, 0) : place + 2]) - trials.keys()
    return grid


def _best(trials: list[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.accuracy)
