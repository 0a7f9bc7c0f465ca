import json

import pytest
import torch
from playwright.sync_api import expect
from torch.testing import assert_close

from scripts.chromium import SEVEN, at_rest, draw
from scripts.server import Server
from tests.browser.actions import (
    click,
    drag,
    draw_seven,
    number,
    numbers,
    pixels,
    slide,
    stored_view,
    text,
)

ONE = ((0.5, 0.2), (0.5, 0.8))
IN_VIEW = [
    "draw-canvas",
    "clear",
    "prediction",
    "coupling",
    "routing-previous",
    "routing-next",
    "reconstruction",
]


def link_width(page, rank, j):
    return page.locator(f'[data-link="{rank}-{j}"]').evaluate(
        "p => parseFloat(p.style.strokeWidth)"
    )


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1280, 720)])
def test_it_opens_on_one_screen_with_a_digit_fully_routed(visit, width, height):
    page = visit(width=width, height=height)
    for testid in [*IN_VIEW, *(f"pose-slider-{d}" for d in range(16))]:
        expect(page.get_by_test_id(testid)).to_be_in_viewport(ratio=1)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    assert (text(page, "prediction"), text(page, "iteration")) == ("7", "Iteration 3 of 3")


def test_the_page_follows_the_pen_before_it_lifts_and_undo_and_clear_work(visit):
    page = visit()
    prediction = page.get_by_test_id("prediction")
    draw(page, ONE, lift=False)
    expect(prediction).to_have_text("1")
    page.mouse.up()

    click(page, "clear")
    expect(prediction).to_have_text("")
    assert text(page, "length-1") == ""
    assert not pixels(page, "reconstruction").any()
    click(page, "undo")
    expect(prediction).to_have_text("1")
    click(page, "undo")
    expect(prediction).to_have_text("7")
    click(page, "sample-clear-4")
    expect(prediction).to_have_text("4")
    click(page, "sample-hard-0")
    assert max(number(page, f"length-{j}") for j in range(10)) < 0.8


def test_the_pen_asks_for_a_decoding_only_once_a_slider_has_moved(visit, shipped):
    page, sent = visit(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    at_rest(page)
    decoded = shipped.decode(shipped(draw_seven(page)))
    assert_close(pixels(page, "reconstruction"), decoded[0, 0], atol=0.01, rtol=0)

    def decodings():
        """The labels ask for many at once, and only when the pen rests."""
        requests = [json.loads(frame)["request"] for frame in sent if '"decode"' in str(frame)]
        return [request for request in requests if len(request["vectors"]) <= 2]

    assert not decodings()
    slide(page, "pose-slider-3", 0.2)
    assert decodings()


def test_flat_heatmaps_say_that_their_values_are_even(visit):
    page = visit()
    notes = page.locator(".heatmap .remark")
    expect(notes).to_have_count(0)
    for _ in range(2):
        click(page, "routing-previous")
    expect(notes).to_have_text(["Every one is 0.10", "Every one is 0.00"])


def test_a_finger_and_a_pen_draw_on_a_phone(visit):
    page = visit(width=390, height=844, has_touch=True, is_mobile=True)
    box, browser = (
        page.get_by_test_id("draw-canvas").bounding_box(),
        page.context.new_cdp_session(page),
    )

    def points(corners):
        return [
            {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
            for x, y in corners
        ]

    for kind, point in zip(("touchStart", "touchMove"), points(ONE), strict=True):
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_test_id("prediction")).to_have_text("1")

    click(page, "clear")
    pen = {"pointerType": "pen", "button": "left", "buttons": 1}
    for kind, point in zip(
        ("mousePressed", "mouseMoved", "mouseMoved"), points(SEVEN), strict=True
    ):
        browser.send("Input.dispatchMouseEvent", {"type": kind, **pen, **point})
    expect(page.get_by_test_id("prediction")).to_have_text("7")


def test_an_arrow_key_after_drawing_draws_no_ring_around_the_page(visit):
    page = visit()
    draw_seven(page)
    margin = {"x": 0, "y": 300, "width": 24, "height": 10}
    before = page.screenshot(clip=margin)
    page.keyboard.press("ArrowLeft")
    at_rest(page)
    assert page.screenshot(clip=margin) == before


def test_stepping_shows_the_cores_couplings_sharpen(visit, shipped):
    page = visit()
    trace = shipped.trace(draw_seven(page))
    voter = int(text(page, "voter-0"))
    click(page, "routing-previous")
    page.keyboard.press("ArrowLeft")
    sentences, maps = set(), []
    for k in range(3):
        assert text(page, "iteration") == f"Iteration {k + 1} of 3"
        assert link_width(page, 0, 7) == pytest.approx(
            13 * float(trace.c[0, k, voter, 7]), abs=0.01
        )
        assert [number(page, f"length-{j}") for j in range(10)] == pytest.approx(
            trace.lengths[0, k].tolist(), abs=0.006
        )
        assert f"{trace.lengths[0, k, 7]:.2f}" in text(page, "sentence")
        sentences.add(text(page, "sentence"))
        maps.append([len(pixels(page, f"heatmap-{name}").unique()) for name in "bc"])
        page.keyboard.press("ArrowRight")
    assert len(sentences) == 3
    assert maps[0] == [1, 1] and min(maps[2]) > 5
    assert link_width(page, 0, 7) > 13 * 0.5
    shown = [int(text(page, f"voter-{rank}")) for rank in range(16)]
    risen = page.locator("path.risen").evaluate_all("paths => paths.map(p => p.dataset.link)")
    assert (
        risen == [f"{rank}-7" for rank, i in enumerate(shown) if trace.c[0, 2, i, 7] > 0.12] != []
    )

    page.get_by_test_id("voter-0").hover()
    expect(page.get_by_test_id("window")).to_be_visible()
    shown = numbers(page.get_by_test_id("tooltip").locator(".chosen td"))
    assert shown == pytest.approx(
        [float(x[0, 2, voter, 7]) for x in (trace.b, trace.c, trace.agreement)], abs=2e-4
    )


def test_play_runs_from_the_first_iteration_to_the_last(visit):
    page = visit()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.get_by_test_id("routing-play").click()
    for k in (1, 2, 3, 3):
        assert text(page, "iteration") == f"Iteration {k} of 3"
        page.clock.run_for(1200)
    assert text(page, "routing-play") == "Play"


def test_a_slider_changes_the_reconstruction_during_the_drag(visit, shipped):
    page = visit()
    v = shipped(draw_seven(page))
    original = shipped.decode(v)[0, 0]
    drag(page, "pose-slider-3", 40, lift=False)
    offset = stored_view(page)["offsets"][3]
    v[0, 7, 3] += offset
    assert offset > 0.1
    assert_close(pixels(page, "reconstruction"), shipped.decode(v)[0, 0], atol=0.01, rtol=0)
    assert_close(pixels(page, "unperturbed"), original, atol=0.01, rtol=0)
    assert (pixels(page, "reconstruction") - original).abs().max() > 0.1
    page.mouse.up()

    click(page, "pose-reset")
    assert pixels(page, "reconstruction").equal(pixels(page, "unperturbed"))
    page.get_by_test_id("capsule").select_option("2")
    at_rest(page)
    assert_close(
        pixels(page, "reconstruction"),
        shipped.decode(v, torch.tensor([2]))[0, 0],
        atol=0.01,
        rtol=0,
    )


def test_the_drawing_outlives_a_restart_of_the_server_under_a_base_path(visit):
    with Server(base_path="course/caps") as server:
        page = visit(server.url)
        draw(page, SEVEN[1:])
        at_rest(page)
        server.stop()
        expect(page.get_by_test_id("connection")).to_contain_text("Reconnecting")
        draw(page, SEVEN[:2])  # with no server; the top bar makes a 7 only if the stem is kept
        server.start()
        expect(page.get_by_test_id("connection")).to_be_hidden()
        expect(page.get_by_test_id("prediction")).to_have_text("7")

        at_rest(page)
        before = text(page, "sentence")
        page.reload()
        expect(page.get_by_test_id("sentence")).to_have_text(before)


def test_the_tour_visits_five_places_and_can_be_skipped(visit):
    page = visit()
    click(page, "tour")
    for _ in range(5):
        expect(page.locator(".toured")).to_have_count(1)
        click(page, "tour-next")
    expect(page.locator(".tour, .toured")).to_have_count(0)
    click(page, "tour", "tour-skip")
    expect(page.locator(".tour, .toured")).to_have_count(0)


def test_a_symbol_opens_its_glossary_entry(visit):
    page = visit()
    page.locator('.couplings var[data-term="c"]').click()
    expect(page.get_by_role("dialog")).to_contain_text("The share of its vote")
    page.get_by_role("link", name="The whole glossary").click()
    expect(page.locator(".lab h1")).to_have_text("Glossary")


def test_the_sliders_belong_to_one_capsule(visit):
    page = visit()
    slider = page.get_by_test_id("pose-slider-3")
    draw(page, SEVEN[1:])
    expect(page.get_by_test_id("prediction")).to_have_text("1")
    slide(page, "pose-slider-3", 0.2)
    draw(page, SEVEN[:2])
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    expect(slider).to_have_value("0")

    slide(page, "pose-slider-3", 0.2)
    click(page, "output-7")
    expect(slider).to_have_value("0.2")
    click(page, "output-2")
    expect(slider).to_have_value("0")
