"""The figures of the story, and those behind "Go deeper"."""

import pytest
import torch
from playwright.sync_api import expect

from capsule_core import load_model
from scripts.chromium import at_rest
from tests.browser.actions import (
    click,
    drag,
    draw_seven,
    go_to,
    number,
    pixels,
    slide,
    stored_view,
    text,
)

# What the tooltip says over each cell of a heatmap.
HOVER_CELLS = """(canvas, [rows, columns]) =>
  Array.fromAsync({length: rows * columns}, async (_, n) => {
    const {x, y, width, height} = canvas.getBoundingClientRect();
    const clientX = x + width * (n % columns + 0.5) / columns;
    const clientY = y + height * (Math.floor(n / columns) + 0.5) / rows;
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
    await new Promise((drawn) => setTimeout(drawn));
    return Number(document.querySelector(".lab .tooltip").textContent.replace("−", "-"));
})"""


@pytest.fixture
def deeper(visit):
    """Open a step, and what lies behind it."""

    def open_step(name):
        page = visit(f"story#step={name}")
        click(page, "story-further")
        return page

    return open_step


def move(page, testid, right, up):
    """Drag a handle by so many units of its stage."""
    scale = "handle => handle.ownerSVGElement.getScreenCTM().a"
    unit = page.get_by_test_id(testid).evaluate(scale)
    drag(page, testid, right * unit, -up * unit)


def matrix(page, name):
    return " ".join(text(page, f"matrix-{name}").split())


def test_pooling_accepts_a_jumble_and_rejects_a_turned_face(visit):
    page = visit("pooling?panel=playground")
    move(page, "pooling.mouth.x", 0, 23)
    expect(page.get_by_test_id("pooling.mouth.x")).to_have_attribute("aria-valuetext", "0.0, 15.0")
    assert (text(page, "pooled-mouth"), text(page, "verdict")) == ("1.00", "“A face”")
    click(page, "preset-face")
    drag(page, "pooling.turn", 40)
    assert text(page, "verdict") == "“Not a face”"


def test_the_order_of_pose_matrices_matters(deeper):
    page = deeper("matrices")
    move(page, "posed.x", -4, 2)
    assert matrix(page, "posed") == "0.87 −0.50 14 0.50 0.87 14 0 0 1"
    assert matrix(page, "M") == "0.43 −0.25 1 0.25 0.43 0 0 0 1"
    drag(page, "matrices.x", 400)  # to its end, 3
    assert matrix(page, "M") == "0.43 −0.25 1.50 0.25 0.43 0 0 0 1"
    page.get_by_test_id("order").select_option(label="move, then rotate, then scale")
    at_rest(page)
    assert matrix(page, "M") == "0.43 −0.25 1.30 0.25 0.43 0.75 0 0 1"  # 1.5 (cos 30°, sin 30°)

    side = page.get_by_test_id("camera.azimuth").bounding_box()["width"]
    drag(page, "camera.azimuth", side / 4, side / 12)  # to 90° around and 0° up
    assert matrix(page, "P") == "0 0 −1 0 0 1 0 0 1 0 0 −6 0 0 0 1"


def test_poses_and_peaks_follow_the_input_and_w_and_the_maximum_do_not(deeper):
    page = deeper("equivariance")
    slide(page, "relation.angle", 90)
    assert matrix(page, "turned-part") == "0 −1 8 1 0 3 0 0 1"
    assert matrix(page, "turned-W") == matrix(page, "upright-W") == "1 0 0 0 1 8 0 0 1"
    assert matrix(page, "turned-whole") == "0 −1 0 1 0 3 0 0 1"

    move(page, "equivariance.nose.x", 13, -10)
    page.get_by_test_id("equivariance.nose.x").press("ArrowRight")
    at_rest(page)
    assert (text(page, "peak"), text(page, "pooled")) == (
        "the peak is at (+6,\u00a0−4)",
        "still 1.00",
    )


def test_squash_takes_3_4_to_25_26ths(visit):
    page = visit("neuron?panel=playground")
    move(page, "neuron.x", 1.4, 2.8)
    assert text(page, "squashed") == "0.962"
    page = visit("neuron?panel=playground-2")
    move(page, "neuron.x", 1.4, 2.8)
    expect(page.get_by_test_id("neurons-activate")).to_contain_text("(0.58, 0.77)")


def test_parts_agree_on_a_face_until_they_are_moved_or_turned(visit):
    page = visit("face")
    assert text(page, "verdict") == "2 of 3 votes agree"
    for name, verdict in (("turned", "3 of 3 votes agree"), ("scrambled", "No votes agree")):
        click(page, f"arrange-{name}")
        assert text(page, "verdict") == verdict

    click(page, "story-further")
    slide(page, "face.iterations", 1)
    assert (text(page, "length-face"), text(page, "c-nose-face")) == ("0.69", "0.50")  # 2.25 / 3.25
    # 10 to the right, the nose's vote has a dot product of 1/e with the others: ‖s‖² = 5/4 + 1/e.
    move(page, "face.nose.x", 10, 0)
    assert text(page, "length-face") == "0.62"
    # Turned about as well, it has none, and ‖s‖² = 5/4.
    move(page, "face.nose.angle", -14, 0)
    assert text(page, "length-face") == "0.56"

    slide(page, "face.iterations", 3)
    for preset, low, high in (("turned", 0.8, 1), ("scrambled", 0, 0.45), ("boat", 0, 0.3)):
        click(page, f"preset-{preset}")
        assert low < number(page, "length-face") < high
    click(page, "preset-face")
    assert text(page, "say-nose") == "33%"
    click(page, "preset-misplaced")
    assert int(text(page, "say-nose").rstrip("%")) < 15


def test_another_throw_gives_other_votes_and_none_agree_in_16_dimensions(visit):
    page = visit("story#step=chance")
    first = [number(page, f"chance-{n}") for n in (1, 2, 4, 16)]
    click(page, "throw")
    second = [number(page, f"chance-{n}") for n in (1, 2, 4, 16)]
    assert first != second
    assert first[0] > first[1] > first[2] >= first[3] == second[3] == 0


def test_an_outlier_loses_its_say_until_it_joins_the_others(visit):
    page = visit("face?panel=playground")
    assert text(page, "plane-c-4") == text(page, "plane-c-0") == "0.50"
    click(page, "routing-next", "routing-next")
    assert number(page, "plane-c-4") < 0.1 < 0.9 < number(page, "plane-c-0")
    move(page, "plane.4.x", 2, 2.5)  # into the cluster
    assert number(page, "plane-c-4") > 0.8
    assert "none is voted out" in text(page, "plane-sentence")


def test_each_layer_unfolds_with_the_drawings_real_activations(visit, shipped):
    page = visit("network?panel=playground")
    v = shipped(draw_seven(page))[0]
    assert "256 × (9² + 1) = 20,992" in text(page, "formula")
    click(page, "layer-votes")
    assert "1152 × 10 × 16 × 8 = 1,474,560" in text(page, "formula")
    click(page, "layer-digits")
    shown = page.get_by_test_id("activations").evaluate(HOVER_CELLS, list(v.shape))
    assert shown == pytest.approx(v.flatten().tolist(), abs=1e-4)


def test_a_step_shows_the_papers_network_and_leaves_the_users_model_to_go_deeper(visit):
    page = visit()
    page.get_by_test_id("model").select_option("parts")
    at_rest(page)
    go_to(page, "Story")
    click(page, "to-procedure", "guess-conv")
    assert text(page, "guess-answer").startswith("Right. In this model the convolutions hold 65%")
    click(page, "story-next")
    assert text(page, "shape-primary") == "1152×8"
    click(page, "layer-primary", "story-further")
    assert "192 × 32 × 8² + 16 × 192 = 396,288" in text(page, "formula")
    assert stored_view(page)["model"] == "parts"


def test_the_margin_loss_allows_two_digits_and_cross_entropy_does_not(visit):
    page = visit("loss?panel=playground")
    click(page, "preset-two")
    assert text(page, "loss-line-0").endswith("= 0.000")
    assert text(page, "loss-line-2").endswith("below 0.693.")
    drag(page, "loss.length.4", 400)
    assert text(page, "term-4") == "0.405"  # 0.5 × 0.9²
    click(page, "loss.present.5")
    assert text(page, "loss-line-0").endswith("= 1.215")  # and 0.9² for the missed 5
    for name, value in {"lambda": 1, "m_minus": 0.5, "m_plus": 0.5, "alpha": 0}.items():
        slide(page, f"loss.{name}", value)
    assert text(page, "loss-line-1").endswith("= 0.500")


def test_two_digits_are_both_in_the_input_and_each_is_decoded(visit):
    page = visit("loss?panel=playground")
    click(page, "preset-two")
    image, overlap = pixels(page, "loss-input"), load_model("overlap")
    v = overlap(image[None, None])
    assert set(v[0].norm(dim=-1).topk(2).indices.tolist()) == {0, 9}
    for j in (0, 9):
        expected = overlap.decode(0.95 * v / v.norm(dim=-1, keepdim=True), torch.tensor([j]))
        assert (pixels(page, f"loss-decoded-{j}") - expected).abs().max() < 0.01
    click(page, "preset-own")
    assert pixels(page, "loss-input").shape == (28, 28)


def test_the_cost_of_votes_grows_with_the_classes(visit):
    page = visit("uses?panel=playground")
    expect(page.get_by_test_id("formula")).to_contain_text("1,474,560")
    drag(page, "uses.classes", 400)
    assert "1,152 × 1,000 × 16 × 8 = 147,456,000" in text(page, "formula")
    drag(page, "uses.size", 400)
    assert text(page, "verdict").startswith("30,044 ×")
