"""Nothing that the user made is lost, and nothing old passes for new."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from scripts.chromium import SEVEN, at_rest, draw
from scripts.server import Server
from tests.browser.actions import click, drag, draw_seven, slide, stored_view, text

STEM = ((0.5, 0.2), (0.5, 0.8))


def choose_picture(page, content=None):
    """By default, a photo of a 1."""
    photo, jpeg = Image.new("L", (300, 300), 230), io.BytesIO()
    ImageDraw.Draw(photo).line((150, 60, 146, 240), 30, 12)
    photo.save(jpeg, "JPEG")
    file = {"name": "one.jpg", "mimeType": "image/jpeg", "buffer": content or jpeg.getvalue()}
    page.get_by_test_id("picture-file").set_input_files(file)


def test_undo_brings_back_what_a_pasted_link_replaced(visit):
    page = visit()
    click(page, "sample-clear-4")
    page.get_by_test_id("copy-link").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(1)
    link = page.get_by_test_id("link").input_value()
    page.keyboard.press("Escape")
    for address in (link, link.replace("/?", "/pose?"), link):  # the last loads no page
        draw_seven(page)
        drawing = stored_view(page)["source"]
        page.goto(address)
        expect(page.get_by_test_id("prediction")).to_have_text("4")
        click(page, "undo")
        expect(page.get_by_test_id("prediction")).to_have_text("7")
        assert stored_view(page)["source"] == drawing
        click(page, "clear")
        page.goto(link.split("#")[0])
        at_rest(page)


def test_undo_brings_back_the_sliders_with_the_digit(visit):
    page = visit()
    draw(page, SEVEN[1:])
    slide(page, "pose-slider-3", 0.2)
    for replace in (
        lambda: click(page, "clear"),
        lambda: click(page, "sample-clear-4"),
        lambda: draw(page, SEVEN[:2]),
    ):
        replace()
        expect(page.get_by_test_id("pose-slider-3")).to_have_value("0")
        click(page, "undo")
        assert (text(page, "prediction"), page.get_by_test_id("pose-slider-3").input_value()) == (
            "1",
            "0.2",
        )


def test_undo_and_redo_take_a_drag_of_a_slider_as_one_step_and_leave_the_strokes(visit):
    page = visit()
    draw_seven(page)
    drawing = stored_view(page)["source"]
    drag(page, "pose-slider-3", 40)
    moved = stored_view(page)["offsets"]
    for undo, redo in (
        (lambda: click(page, "undo"), lambda: click(page, "redo")),
        (lambda: page.keyboard.press("Control+z"), lambda: page.keyboard.press("Control+Shift+z")),
    ):
        undo()
        assert (stored_view(page)["offsets"], stored_view(page)["source"]) == ([], drawing)
        redo()
        assert stored_view(page)["offsets"] == moved != []


def test_slant_and_thickness_do_not_carry_over_to_a_new_drawing(visit):
    page = visit("agreement")
    click(page, "agreement.experiments")
    for replace in (lambda: draw(page, SEVEN), lambda: click(page, "clear")):
        slide(page, "agreement.slant", 0.2)
        slide(page, "agreement.thickness", 0.5)
        replace()
        for name in ("slant", "thickness"):
            expect(page.get_by_test_id(f"agreement.{name}")).to_have_value("0")


def test_a_slow_upload_shows_itself_can_be_cancelled_and_gives_way_to_a_drawing(visit):
    page, held = visit(), []
    page.route("**/lab/picture*", lambda route: held.append(route))
    upload = page.get_by_test_id("upload")
    for give_up in (upload.get_by_role("button", name="Cancel").click, lambda: draw(page, SEVEN)):
        choose_picture(page)
        expect(upload.get_by_role("progressbar")).to_be_visible()
        with page.expect_event("requestfailed"):
            give_up()
        expect(upload).to_be_hidden()
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    expect(page.get_by_test_id("notice")).to_be_hidden()


def test_a_silent_connection_marks_the_reading_as_stale_and_is_replaced(visit):
    page, sockets, silent = visit(), [], set()

    def relay(socket):
        server, number = socket.connect_to_server(), len(sockets)
        sockets.append(socket)
        socket.on_message(lambda message: number in silent or server.send(message))

    page.route_web_socket("**/lab/live", relay)
    page.reload()
    at_rest(page)
    silent.update((0, 1))  # and the first new connection is as silent
    draw(page, STEM)
    expect(page.locator(".seen")).to_have_css("opacity", "0.35")
    expect(page.get_by_test_id("connection")).to_contain_text("out of date")
    expect(page.get_by_test_id("prediction")).to_have_text("1", timeout=30_000)
    expect(page.locator(".seen")).to_have_css("opacity", "1")


def test_a_files_error_stays_while_play_runs_and_goes_with_the_next_thing_that_works(visit):
    page = visit()
    page.clock.install()
    click(page, "routing-play")
    choose_picture(page, b"seven")
    expect(page.get_by_test_id("notice")).to_be_visible()
    page.clock.run_for(2500)
    assert text(page, "iteration") == "Iteration 3 of 3"
    assert text(page, "notice").startswith("one.jpg: ")

    for succeed in (lambda: draw(page, STEM), lambda: choose_picture(page)):
        choose_picture(page, b"seven")
        expect(page.get_by_test_id("notice")).to_be_visible()
        succeed()
        expect(page.get_by_test_id("notice")).to_be_hidden()


def test_drawing_goes_on_after_streamlit_has_given_up_on_its_server(visit):
    with Server() as server:
        page = visit(server.url)
        # What it would say in its "Connection error" dialog, it also logs.
        with page.expect_console_message(
            lambda said: "server is not responding" in said.text, timeout=90_000
        ):
            server.stop()
        draw(page, STEM)
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_test_id("connection")).to_contain_text("Reconnecting")
        assert stored_view(page)["source"]["strokes"]
