"""The Claims page's demonstrations do to one digit what the experiments do to many."""

import torch

from capsule_core import render_strokes
from capsule_core.experiments.examples import placed
from capsule_core.experiments.scrambling import scramble
from capsule_core.experiments.transformations import warp_and_check
from dashboard.models.wire import pictures
from tests.web.node import in_node

IMAGES = "pages/claims/images.js"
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
        assert image == (255 * scramble(SEVEN, cuts, GivenOrder(order))).round().flatten().tolist()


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
        const image = (source) => Uint8Array.from(source);
        const backend = {
            transform: async ({ source }) => ({ images: [image(source)] }),
            trace: async () => ({ ranked: () => [7, 0], decoded: [seven, zero], lengths: [] }),
        };
        const both = [[seven, zero], [zero, seven]].map((two) => readTwo({ backend }, two, 0, 0));
        return (await Promise.all(both)).map(({ answer, image }) => [answer, image]);
    """
    seven, zero = torch.tensor([[200, 200, 0, 0], [0, 200, 200, 0]])
    found = in_node("pages/claims/two-digits.js", body, seven=seven, zero=zero)
    assert found == [[[7, 0], [200, 255, 200, 0]], [[0, 7], [200, 255, 200, 0]]]
