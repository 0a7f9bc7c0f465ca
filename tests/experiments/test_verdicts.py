import pytest
from scipy import stats

from capsule_core.experiments import verdicts
from capsule_core.experiments.crowding import Crowding, Twins
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.overlap import Overlap, PairScores
from capsule_core.experiments.speed import Speed, Timing
from capsule_core.experiments.transformations import Curve, Transformations

OURS = {"ahead": (0.95, 0.96, 0.97), "level": (0.5, 0.7, 0.9), "behind": (0.1, 0.11, 0.12)}
THEIRS = (0.6, 0.61, 0.63)


@pytest.mark.parametrize("lead", OURS)
def test_a_difference_has_welchs_interval(lead):
    found = verdicts.difference(OURS[lead], THEIRS)
    interval = stats.ttest_ind(OURS[lead], THEIRS, equal_var=False).confidence_interval(0.95)
    assert (found.low, found.high, found.lead) == (*map(pytest.approx, interval), lead)


def test_seeds_that_share_their_images_are_compared_in_pairs():
    ours, theirs = (0.61, 0.712, 0.809), (0.6, 0.7, 0.8)
    found = verdicts.paired_difference(ours, theirs)
    interval = stats.ttest_rel(ours, theirs).confidence_interval(0.95)
    assert (found.low, found.high, found.lead) == (*map(pytest.approx, interval), "ahead")


@pytest.mark.parametrize("compare", [verdicts.difference, verdicts.paired_difference])
def test_one_seed_borrows_the_rivals_spread(compare):
    found = compare((0.65,), THEIRS)
    interval = stats.ttest_ind([0.65], THEIRS).confidence_interval(0.95)
    assert (found.low, found.high, found.lead) == (*map(pytest.approx, interval), "level")


def test_the_network_of_poses_is_judged_on_its_own_scores():
    tests = {"turn": {"capsnet": OURS["behind"], "poses": (0.95,), "cnn": THEIRS}}
    assert verdicts.can_and_better(tests, "poses") == {"can": "holds", "better": "holds"}
    assert verdicts.can_and_better(tests) == {"can": "fails", "better": "fails"}


@pytest.mark.parametrize(
    ("same", "different", "verdict"), [(0.5, 0.9, "holds"), (0.9, 0.9, "fails"), (1, 1, "fails")]
)
def test_poses_are_crowded_only_if_twins_are_missed_clearly_more_often(same, different, verdict):
    assert verdicts.twins_verdicts(Twins(1, (8,), (same,), (different,))) == {"so": verdict}


def test_seeds_that_all_win_are_no_lead_if_they_spread_widely():
    assert verdicts.difference((0.64, 0.7, 0.9), THEIRS).lead == "level"


def test_seeds_that_do_not_differ_have_an_interval_of_no_width():
    assert verdicts.difference((1, 1), (1, 1)) == verdicts.Difference(0, 0, 0, "level")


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
    tests = [{"capsnet": OURS[lead], "cnn": THEIRS} for lead in leads.split()]
    assert verdicts.better(tests) == verdict


def test_unchanged_images_do_not_count_towards_robustness():
    accuracy = {"capsnet": ((0.6, 0.6), (1, 1)), "cnn": ((0.5, 0.5), (1, 1))}
    found = Transformations(1, {"scale": Curve((0.5, 1), accuracy, 0)})
    tests = verdicts.transformation_tests(found)
    assert tests == {"scale": {"capsnet": (0.6, 0.6), "cnn": (0.5, 0.5)}}
    assert verdicts.can_and_better(tests) == {"can": "fails", "better": "holds"}


def test_a_lead_on_the_most_data_says_nothing_about_needing_less():
    accuracy = {"capsnet": (OURS["level"], OURS["ahead"]), "cnn": (THEIRS, THEIRS)}
    tests = verdicts.data_size_tests(DataSize(1, (10, 1000), accuracy, {}))
    assert verdicts.data_size_verdicts(tests) == {"better": "fails"}


@pytest.mark.parametrize(
    ("error", "separated", "verdict"),
    [(0.05, 0.95, "holds"), (0.05, 0.6, "mixed"), (0.3, 0.6, "fails")],
)
def test_being_able_to_part_two_digits_is_not_being_better_at_it(error, separated, verdict):
    ours, theirs = PairScores(1, error, 2 * error, 1, separated, 1), PairScores(1, 0, 0, 1, 1, 1)
    found = Overlap(1, {"capsnet": (ours, ours), "cnn": (theirs, theirs)}, {}, ours, "", ())
    assert verdicts.overlap_verdicts(found) == {"can": verdict, "better": "fails"}


@pytest.mark.parametrize(("error", "verdict"), [(40, "holds"), (21, "fails")])
def test_crowding_needs_twins_to_be_drawn_clearly_worse(error, verdict):
    assert verdicts.crowding_verdicts(Crowding(1, error, 20, 1, 0, (), ())) == {"so": verdict}


@pytest.mark.parametrize(
    ("time", "loop", "verdict"), [(3, 5, "holds"), (3, 1, "mixed"), (1.1, 5, "fails")]
)
def test_slowness_is_laid_on_routing_only_if_it_takes_most_of_the_time(time, loop, verdict):
    unit = Timing(1, 1, 1)
    stages = {"convolutions": unit, "votes": unit, "routing": Timing(loop, loop, loop)}
    found = Speed("", "", unit, {3: Timing(time, time, time)}, 3, {"full": stages})
    assert verdicts.speed_verdicts(found) == {"so": verdict}
