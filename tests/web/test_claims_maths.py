"""The Claims page's demonstrations do to one digit what the experiments do to many."""

from capsule_core import render_strokes
from capsule_core.experiments.examples import placed
from capsule_core.experiments.scrambling import scramble
from capsule_core.experiments.transformations import warp_and_check
from dashboard.models.wire import pictures
from tests.web.node import in_node

IMAGES = "maths/changed-images.js"
SEVEN = (255 * placed(render_strokes([[(20, 20), (80, 20), (45, 90)]]), 40)).round() / 255


class GivenOrder:
    def __init__(self, order):
        self.order = order

    def shuffle(self, array):
        array[:] = self.order


def test_the_page_scrambles_as_the_experiment_does():
    body = "return [2, 3, 4].map((n) => derangement(n * n, 5)).map((o) => [o, scramble(image, o)])"
    found = in_node(IMAGES, body, image=pictures(SEVEN))
    for cuts, (order, image) in zip((2, 3, 4), found, strict=True):
        assert (
            image["data"]
            == (255 * scramble(SEVEN, cuts, GivenOrder(order))).round().flatten().tolist()
        )


def test_a_shuffle_moves_every_tile_and_is_the_same_for_everyone_who_opens_its_link():
    body = "return [1, 1, 2].map((seed) => derangement(9, seed))"
    first, again, other = in_node(IMAGES, body)
    assert first == again != other
    assert sorted(first) == [*range(9)]
    assert all(tile != place for place, tile in enumerate(first))


def test_ink_that_leaves_the_canvas_is_reported_as_in_the_experiment():
    changes = [
        {"shift": 6},
        {"shift": 15},
        *(
            {"shift": 6, "scale": 1.4, "shear": s, "rotation": r}
            for s in (-0.6, 0.6)
            for r in (-60, 0, 60)
        ),
    ]
    expected = [bool(warp_and_check(SEVEN[None], **each)[1]) for each in changes]
    body = "return changes.map((each) => isCutOff(image, { ...each, x: each.shift }))"
    assert in_node(IMAGES, body, image=pictures(SEVEN), changes=changes) == expected
    assert expected[:2] == [False, True]


def test_each_of_two_digits_keeps_its_own_colour_whichever_is_longer():
    body = """
        const [seven, zero] = [[200, 200, 0, 0], [0, 200, 200, 0]].map((data) => ({ data }));
        const both = [[seven, zero], [zero, seven]];
        return [both.map((two) => matchingOrder(both[0], two)), overlaid(seven, zero).data];
    """
    assert in_node(IMAGES, body) == [[[0, 1], [1, 0]], [200, 255, 200, 0]]
