import json
from xml.etree import ElementTree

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
    fits_the_window,
    number,
    numbers,
    pixels,
    saved,
    slide,
    stored_view,
    text,
)

ONE = ((0.5, 0.2), (0.5, 0.8))
IN_VIEW = [
    *("draw-canvas", "undo", "redo", "clear", "prediction", "coupling", "to-story"),
    *("routing-previous", "routing-next", "reconstruction"),
    *(f"pose-slider-{d}" for d in range(16)),
]


def links(page, read):
    """Something of each link, by voter and then by class."""
    paths = page.get_by_test_id("coupling").locator("path")
    return torch.tensor(paths.evaluate_all(f"paths => paths.map(path => {read})")).view(-1, 10)


def test_it_opens_on_one_screen_with_a_digit_fully_routed_and_leads_into_the_story(visit):
    page = visit()
    for size in ({"width": 1280, "height": 720}, {"width": 1440, "height": 900}):
        page.set_viewport_size(size)
        assert fits_the_window(page)
    for testid in IN_VIEW:
        expect(page.get_by_test_id(testid)).to_be_in_viewport(ratio=1)
    assert (text(page, "prediction"), text(page, "iteration")) == ("7", "Iteration 3 of 3")

    page.locator('.couplings var[data-term="c"]').click()
    expect(page.get_by_role("dialog")).to_contain_text("The share of its vote")
    page.keyboard.press("Escape")
    assert "1 of the 1152 voters gives half of the support for 7" in text(page, "share")
    click(page, "why-half")
    page.wait_for_selector('.lab[data-page="story"]')
    assert stored_view(page)["step"] == "support"


def test_the_page_follows_the_pen_before_it_lifts_and_undo_redo_and_clear_work(visit):
    page = visit()
    prediction = page.get_by_test_id("prediction")
    draw(page, ONE, lift=False)
    expect(prediction).to_have_text("1")
    page.mouse.up()

    click(page, "clear")
    assert (text(page, "prediction"), text(page, "length-1")) == ("", "")
    assert not pixels(page, "reconstruction").any()
    for testid, answer in (("undo", "1"), ("undo", "7"), ("redo", "1"), ("sample-clear-4", "4")):
        click(page, testid)
        expect(prediction).to_have_text(answer)
    click(page, "sample-hard-0")
    assert max(number(page, f"length-{j}") for j in range(10)) < 0.8


def test_a_move_of_the_pen_makes_one_call_and_rewrites_few_links(visit, shipped):
    page, sent = visit(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    at_rest(page)
    draw(page, SEVEN, lift=False)
    at_rest(page)
    before = links(page, "+path.getAttribute('stroke-width')")
    sent.clear()
    box = page.get_by_test_id("draw-canvas").bounding_box()
    page.mouse.move(box["x"] + 0.435 * box["width"], box["y"] + 0.815 * box["height"])
    at_rest(page)
    assert [json.loads(frame)["call"] for frame in sent if '"ping"' not in frame] == ["trace"]
    assert (links(page, "+path.getAttribute('stroke-width')") != before).float().mean() < 0.25
    page.mouse.up()

    click(page, "clear")
    decoded = shipped.decode(shipped(draw_seven(page)))
    assert_close(pixels(page, "reconstruction"), decoded[0, 0], atol=0.01, rtol=0)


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
    page, voters = visit(), []
    trace = shipped.trace(draw_seven(page))
    for rank in reversed(range(12)):
        page.get_by_test_id(f"voter-{rank}").hover()
        voters.insert(0, int(page.get_by_test_id("tooltip").locator("h3").inner_text().split()[-1]))
    expect(page.get_by_test_id("window")).to_be_visible()
    shown = numbers(page.get_by_test_id("tooltip").locator(".chosen td"))
    exact = [float(x[0, 2, voters[0], 7]) for x in (trace.b, trace.c, trace.agreement)]
    assert shown == pytest.approx(exact, abs=2e-4)

    click(page, "home.numbers", "routing-previous")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".heatmap .remark")).to_have_text(
        ["Every one is 0.10", "Every one is 0.00"]
    )
    for k in range(3):
        assert text(page, "iteration") == f"Iteration {k + 1} of 3"
        c, lengths = trace.c[0, k, voters], trace.lengths[0, k]
        assert_close(links(page, "+path.getAttribute('stroke-width')") / 10, c, atol=0.013, rtol=0)
        assert [number(page, f"length-{j}") for j in range(10)] == pytest.approx(
            lengths.tolist(), abs=0.006
        )
        favoured = links(page, "path.matches('.favoured')")
        assert favoured.equal((c >= 0.12) & (torch.arange(10) == 7))
        begins = f"{favoured.sum()} of these voters" if k else "Every voter starts"
        assert text(page, "sentence").startswith(begins)
        assert f"{lengths[7]:.2f}" in text(page, "sentence")
        assert [len(pixels(page, f"heatmap-{name}").unique()) > 5 for name in "bc"] == [k > 0] * 2
        page.keyboard.press("ArrowRight")

    paths = ElementTree.parse(saved(page, "route", "svg")).iterfind(".//{*}path[@class='favoured']")
    widths = [float(path.get("stroke-width").removesuffix("px")) / 10 for path in paths]
    assert widths == pytest.approx(c[favoured].tolist(), abs=0.013)

    click(page, "voter-1")
    page.wait_for_selector('.lab[data-page="routing"]')
    assert stored_view(page)["voter"] == voters[1]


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


def test_the_drawing_outlives_a_restart_of_the_server_under_a_base_path(visit):
    with Server(base_path="course/caps") as server:
        page = visit(server.url)
        draw(page, SEVEN[1:])
        at_rest(page)
        server.stop()
        expect(page.get_by_test_id("connection")).to_contain_text("Reconnecting")
        draw(page, SEVEN[:2])  # with no server; the top bar makes a 7 only if the stem is kept
        server.start()
        at_rest(page)
        expect(page.get_by_test_id("connection")).to_be_hidden()
        expect(page.get_by_test_id("prediction")).to_have_text("7")

        before = text(page, "sentence")
        page.reload()
        expect(page.get_by_test_id("sentence")).to_have_text(before)
