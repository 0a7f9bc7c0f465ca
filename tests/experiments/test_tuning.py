import math

import pytest

from capsule_core.experiments.plan import TuningPlan
from capsule_core.experiments.tuning import tune

PLAN = TuningPlan()


def peak_at(best, by_steps=lambda steps: 0.9):
    return lambda rate, steps: by_steps(steps) - 0.01 * abs(math.log(rate / best))


@pytest.mark.parametrize(
    ("best", "tried"),
    [(1e-2, [3e-3, 1e-2, 3e-2]), (1e-1, [3e-3, 1e-2, 3e-2, 1e-1, 3e-1]), (3e-3, PLAN.rates[2:6])],
)
def test_the_grid_widens_until_its_best_lies_inside(best, tried):
    found = tune(peak_at(best), 10, 3, PLAN)
    assert [trial.rate for trial in found.rates] == [*tried]
    assert (found.chosen.rate, found.inside) == (best, True)


def test_a_best_rate_at_the_end_of_all_rates_is_declared():
    found = tune(peak_at(5), 10, 3, PLAN)
    assert (found.chosen.rate, found.inside) == (PLAN.rates[-1], False)


@pytest.mark.parametrize(
    ("accuracies", "steps", "levelled"),
    [
        ((0.8, 0.9, 0.901), 40, True),
        ((0.8, 0.9, 0.85), 20, True),
        ((0.6, 0.7, 0.8, 0.9), 80, False),
    ],
)
def test_a_run_doubles_until_validation_levels_off_or_says_that_it_did_not(
    accuracies, steps, levelled
):
    found = tune(
        peak_at(1e-2, dict(zip((10, 20, 40, 80), accuracies, strict=False)).get), 10, 3, PLAN
    )
    assert (found.chosen.steps, found.levelled) == (steps, levelled)
