import pytest

from capsule_core.experiments import verdicts
from capsule_core.experiments.crowding import Crowding
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.overlap import Overlap, PairScores
from capsule_core.experiments.speed import Speed, Timing
from capsule_core.experiments.transformations import Curve, Transformations


@pytest.mark.parametrize(
    ("ours", "lead"),
    [((5, 6), "ahead"), ((4, 9), "level"), ((1, 3.5), "level"), ((1, 2), "behind")],
)
def test_a_lead_needs_every_seed(ours, lead):
    assert verdicts.lead(ours, (3, 4)) == lead


@pytest.mark.parametrize(("count", "lead"), [(100, "level"), (10_000, "ahead")])
def test_one_seed_leads_only_beyond_sampling_error(count, lead):
    assert verdicts.error_lead(0.07, 0.09, count) == lead


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ("ahead ahead level", "holds"),
        ("ahead ahead behind", "mixed"),
        ("ahead level", "mixed"),
        ("level level", "fails"),
        ("level behind", "fails"),
    ],
)
def test_a_verdict_follows_the_leads(leads, verdict):
    assert verdicts.verdict(leads.split()) == verdict


def test_unchanged_images_do_not_count_towards_robustness():
    accuracy = {"capsnet": ((0.6,), (0.1,)), "cnn": ((0.5,), (1.0,))}
    found = Transformations(1, {"scale": Curve((0.5, 1), accuracy, 0)})
    assert verdicts.transformation_leads(found) == {"scale": "ahead"}


def test_a_lead_on_the_most_data_says_nothing_about_needing_less():
    found = DataSize(1, (10, 1000), {"capsnet": ((0.5,), (0.9,)), "cnn": ((0.6,), (0.8,))})
    assert verdicts.data_size_verdict(found) == "fails"


@pytest.mark.parametrize(
    ("error", "separated", "verdict"),
    [(0.05, 0.95, "holds"), (0.05, 0.6, "mixed"), (0.3, 0.6, "fails")],
)
def test_overlapping_digits_must_be_both_found_and_drawn_apart(error, separated, verdict):
    scores = PairScores(1, error, 2 * error, 1, separated, 1)
    assert verdicts.overlap_verdict(Overlap(1, {}, scores, ())) == verdict


@pytest.mark.parametrize(("error", "verdict"), [(40, "holds"), (21, "fails")])
def test_crowding_needs_twins_to_be_drawn_clearly_worse(error, verdict):
    assert verdicts.crowding_verdict(Crowding(1, error, 20, 1, 0)) == verdict


@pytest.mark.parametrize(
    ("time", "loop", "verdict"), [(3, 5, "holds"), (3, 1, "mixed"), (1.1, 5, "fails")]
)
def test_slowness_is_laid_on_routing_only_if_it_takes_most_of_the_time(time, loop, verdict):
    unit = Timing(1, 1, 1)
    stages = {"convolutions": unit, "votes": unit, "routing": Timing(loop, loop, loop)}
    found = Speed("", "", unit, {3: Timing(time, time, time)}, 3, {"full": stages})
    assert verdicts.speed_verdict(found) == verdict
