import json

import numpy as np
from playwright.sync_api import expect

from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    click,
    downloaded,
    fits_the_window,
    go_to,
    numbers,
    slide,
    stored_view,
    text,
)
from tests.conftest import ODD_NAMES
from tests.web.node import in_node
from tests.web.sheets import HEART, MODULES, OTHER_HEART


def found(page):
    at_rest(page)
    return page.get_by_test_id("whole").all_inner_texts()


def strokes_of(expression):
    return in_node(MODULES, f"return {expression}.map((stroke) => resampled(stroke, 16))")


def write(page, expression):
    for stroke in strokes_of(expression):
        draw(page, [(x / 1000, y / 500) for x, y in stroke])


def on_sheet(page, x, y):
    box = page.get_by_test_id("draw-canvas").bounding_box()
    return box["x"] + x * box["width"] / 1000, box["y"] + y * box["height"] / 500


def pull(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    at_rest(page)


def matrix(page, name):
    return np.reshape(numbers(page.get_by_test_id(f"matrix-{name}").locator("span")), (3, 3))


def teach_heart(page, name):
    click(page, "tab-teach")
    box = page.get_by_test_id("symbol-canvas").bounding_box()
    (stroke,) = strokes_of(f"strokesOf('{HEART}')")
    for n, (x, y) in enumerate(stroke):
        page.mouse.move(box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y)
        if not n:
            page.mouse.down()
    page.mouse.up()
    page.get_by_test_id("symbol-name").fill(name)
    click(page, "teach-symbol")


def symbols(page):
    return page.get_by_test_id("symbol").locator("b").all_inner_texts()


def test_a_number_written_upside_down_is_read_explained_and_kept(visit):
    page = visit("scenes")
    assert found(page) == [*"2754"]
    assert fits_the_window(page)
    write(page, "written('4796', MIDDLE, 180, 210)")  # the first stroke takes the example away
    assert found(page) == [*"4796"]
    assert "4796" in text(page, "sentence")
    assert "Alone, that 9 would be taken for a 6" in text(page, "sentence")

    click(page, "clear")
    assert found(page) == []
    click(page, "undo")
    page.reload()
    assert found(page) == [*"4796"]
    page.get_by_test_id("tree-layer").nth(1).click()
    expect(page.get_by_test_id("trace-debugger")).to_contain_text("4796")
    page.get_by_test_id("tree-layer").first.click()
    expect(page.get_by_test_id("trace-debugger")).to_contain_text("6/9")


def test_routing_hands_out_the_parts_and_a_rivals_votes_go_on_the_sheet(visit):
    page = visit("scenes")

    def coloured_parts():
        paths = page.locator(".sheet .found .parts").all()
        return sum(path.get_attribute("d").count("M") for path in paths)

    click(page, *["routing-previous"] * 3)
    assert coloured_parts() == 0
    click(page, "routing-next")
    assert coloured_parts() > 45
    expect(page.get_by_test_id("rival-votes")).to_have_count(0)
    click(page, "rival-0")
    expect(page.get_by_test_id("rival-votes")).to_have_count(1)
    assert text(page, "votes-rival") == "Votes for 0"


def test_a_turned_digit_keeps_its_name_and_its_w_while_the_cnn_loses_it(visit):
    page = visit("scenes")
    click(page, "clear")
    page.locator(".sheet").press("7")
    page.get_by_test_id("whole").press("Enter")
    click(page, "tab-part")
    assert (found(page), text(page, "cnn-answer")) == (["7"], "7")
    part, W = matrix(page, "part"), matrix(page, "w")

    slide(page, "turn", 90)
    assert found(page) == ["7"]
    assert text(page, "cnn-answer") != "7"
    np.testing.assert_allclose(matrix(page, "w"), W, atol=0.06)
    np.testing.assert_allclose(
        matrix(page, "part")[:2, :2], [[0, -1], [1, 0]] @ part[:2, :2], atol=0.02
    )
    np.testing.assert_allclose(
        matrix(page, "part") @ matrix(page, "w"), matrix(page, "vote"), atol=0.04
    )
    click(page, "next-part", "next-part")
    assert np.abs(matrix(page, "w") - W).max() > 0.06


def test_a_drag_moves_one_digit_the_handle_turns_it_and_each_is_one_undo(visit):
    page = visit("scenes")
    click(page, "clear")
    write(page, "[...written('3', [200, 250], 0, 180), ...written('7', [500, 250], 0, 180)]")
    click(page, "tool-move")
    pull(page, on_sheet(page, 500, 250), on_sheet(page, 800, 250))
    sheet = stored_view(page)["sheets"]["scenes"]
    assert (sheet["held"], sheet["move"]["x"]) == ([1], 300)

    box = page.get_by_test_id("handle").bounding_box()
    pull(
        page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), on_sheet(page, 800, 140)
    )
    assert 85 < int(page.get_by_test_id("turn").input_value()) < 95
    assert found(page) == ["3", "7"]
    click(page, "undo")
    assert stored_view(page)["sheets"]["scenes"] == sheet
    click(page, "undo")
    assert stored_view(page)["sheets"]["scenes"]["move"]["x"] == 0
    click(page, "redo")
    assert stored_view(page)["sheets"]["scenes"] == sheet

    page.mouse.click(*on_sheet(page, *strokes_of("written('3', [200, 250], 0, 180)")[0][2]))
    expect(page.get_by_test_id("tab-part")).to_have_attribute("aria-selected", "true")
    expect(page.locator(".pose-matrix.of-vote")).to_contain_text("for 3")


def test_a_symbol_is_found_at_once_and_outlasts_the_tab_but_reaches_others_only_by_link(visit):
    page, name = visit("scenes"), ODD_NAMES[2]
    teach_heart(page, name)
    write(page, f"moved(strokesOf('{OTHER_HEART}'), poseAt([400, 250], 90, 2))")
    assert found(page) == [name]
    click(page, "forget")
    assert name not in found(page)
    click(page, "undo", "copy-link")
    link = page.locator("dialog").locator("input, textarea").input_value()

    other = visit("scenes")
    teach_heart(other, "mine")
    assert symbols(other) == ["mine"]
    other.goto(link)
    expect(other.get_by_test_id("symbol")).to_have_count(2)

    later = page.context.new_page()
    later.goto(page.url.replace("scenes", ""))
    page.close()
    later.get_by_test_id("model").select_option("parts")
    go_to(later, "Scenes")
    click(later, "tab-teach")
    assert symbols(later) == [name]


def test_symbols_go_to_a_file_and_back_and_a_damaged_one_loses_nothing(visit):
    page = visit("scenes")
    teach_heart(page, "heart")
    saved = downloaded(page, "save-symbols").read_bytes()
    assert json.loads(saved)["version"] == 1

    def open_file(content):
        file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
        page.get_by_test_id("symbols-file").set_input_files(file)
        at_rest(page)

    open_file(saved[:-9])
    assert "damaged" in text(page, "notice")
    assert symbols(page) == ["heart"]
    click(page, "forget")
    open_file(b"\xef\xbb\xbf" + saved)
    click(page, "put-symbol")
    assert sorted(found(page)) == [*"2457", "heart"]


def test_two_fingers_turn_the_sheet_on_a_phone_in_chinese(visit):
    page = visit("scenes?lang=zh", 390, 844, has_touch=True, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_test_id("tool-move").tap()
    screen = page.context.new_cdp_session(page)
    for kind, fingers in (
        ("touchStart", [(100, 60), (300, 60)]),
        ("touchMove", [(100, 60), (241, 201)]),
        ("touchEnd", []),
    ):
        points = [dict(zip("xy", on_sheet(page, *finger), strict=True)) for finger in fingers]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.get_by_test_id("turn")).to_have_value("-45")
    assert found(page) == [*"2754"]
