import base64
import io
import json
import zlib
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from capsule_core import read_picture
from scripts.chromium import at_rest
from tests.browser.actions import (
    choose,
    click,
    drag,
    draw_seven,
    go_to,
    pixels,
    slide,
    stored_view,
    text,
)
from tests.conftest import ODD_NAMES


def photo(*corners):
    paper, file = Image.new("RGB", (640, 480), "ivory"), io.BytesIO()
    ImageDraw.Draw(paper).line(corners, fill="navy", width=6)
    paper.save(file, "JPEG")
    return file.getvalue()


ONE, FOUR = photo((500, 100), (495, 300)), photo((170, 350), (170, 100), (60, 260), (230, 260))


def hand_over(page, kind, content):
    page.evaluate(
        """([kind, bytes]) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], "scan.jpg"));
            const options = {bubbles: true, dataTransfer: files, clipboardData: files};
            const Event = kind === "drop" ? DragEvent : ClipboardEvent;
            document.body.dispatchEvent(new Event(kind, options));
        }""",
        [kind, list(content)],
    )


def test_a_picture_is_chosen_dropped_or_pasted_and_its_steps_are_shown(visit):
    page = visit()
    prediction = page.get_by_test_id("prediction")
    choose(page, "picture-file", "<b>一.jpg", ONE)
    expect(prediction).to_have_text("1")
    seen = page.locator(".seen canvas").evaluate(
        "c => [...c.getContext('2d').getImageData(0, 0, 28, 28).data]"
    )
    assert seen[::4] == (read_picture(io.BytesIO(ONE)) * 255).round().flatten().tolist()
    click(page, "show-steps")
    expect(page.get_by_role("dialog")).to_contain_text("From <b>一.jpg to")
    assert page.get_by_test_id("picture-steps").locator("img").count() >= 5
    page.keyboard.press("Escape")

    hand_over(page, "drop", FOUR)
    expect(prediction).to_have_text("4")
    go_to(page, "Pose")
    hand_over(page, "paste", ONE)
    expect(prediction).to_have_text("1")


def test_a_bad_picture_is_refused_with_its_cause_and_the_drawing_stays(visit):
    page = visit()
    draw_seven(page)
    for content, cause in (
        (b"", "empty"),
        (b"seven", "not a PNG"),
        (ONE[:900], "truncated"),
        (photo(), "blank"),
    ):
        choose(page, "picture-file", "seven.jpg", content)
        expect(page.get_by_test_id("notice")).to_contain_text(cause)
    assert stored_view(page)["source"]["strokes"]


def test_a_released_link_keeps_its_meaning_and_warns_of_other_weights(visit):
    links = json.loads((Path(__file__).parents[1] / "released/v1/links.json").read_text("utf-8"))
    page = visit(f"routing#view={links['opening']['token']}")
    assert text(page, "iteration") == "Iteration 3 of 3"
    expect(page.get_by_test_id("pair-agreement")).to_be_visible()
    expect(page.get_by_test_id("notice")).to_contain_text("other weights")

    gone = zlib.compress(b'{"weights": "other", "view": {"model": "gone", "voter": 3}}')
    page = visit(f"routing#view=1.{base64.urlsafe_b64encode(gone).decode()}")
    expect(page.get_by_test_id("notice")).to_contain_text("other weights")
    assert [page.get_by_test_id(name).input_value() for name in ("model", "voter")] == [
        "mnist",
        "3",
    ]


def test_a_link_restores_the_view_in_another_browser(visit):
    page = visit()
    draw_seven(page)
    click(page, "routing-previous", "output-9")
    drag(page, "pose-slider-4", -30)
    go_to(page, "Routing")
    slide(page, "voter", 321)
    click(page, "tab-support", "copy-link")
    link = page.get_by_test_id("link").input_value()

    other = visit(link, locale="zh-CN")
    sent = stored_view(page)
    assert stored_view(other) == sent | {"model": "mnist"}
    for testid in ("variables", "support-sentence"):
        assert text(other, testid) == text(page, testid)

    damaged = visit(link[:-9])
    expect(damaged.get_by_test_id("notice")).to_contain_text("damaged")
    damaged.goto(link)  # pasted into the same tab
    expect(damaged.get_by_test_id("voter")).to_have_value("321")


def test_a_model_of_other_sizes_opens_on_every_page_for_its_chooser_alone(visit):
    page = visit()
    page.get_by_test_id("model").select_option("runs/broken")
    expect(page.get_by_test_id("notice")).to_contain_text("model.safetensors")
    page.get_by_test_id("notice").get_by_role("button").click()
    page.get_by_test_id("model").select_option("runs/odd")
    expect(page.locator(".sliders input")).to_have_count(5)
    at_rest(page)
    assert text(page, "prediction") in ODD_NAMES
    assert text(page, "iteration") == "Iteration 2 of 2"
    assert "decisively" not in page.locator(".footnote").inner_text()
    assert pixels(page, "reconstruction").shape == (20, 20)

    tabs = {
        "Routing": ("votes", "support", "convergence", "whatIf"),
        "Pose": ("morph", "equivariance"),
        "Model": (),
    }
    for name, views in tabs.items():
        go_to(page, name)
        click(page, *(f"tab-{view}" for view in views))
    expect(page.get_by_test_id("card")).to_contain_text("32 capsules of 4 → 3 capsules of 5")
    for lesson, testid in (("network", "activations"), ("loss", "margin-curves")):
        expect(page.get_by_test_id("notice")).to_be_hidden()
        page.goto(page.url.rsplit("/", 1)[0] + f"/{lesson}")
        expect(page.get_by_test_id(testid)).to_be_visible()
    assert visit().get_by_test_id("model").input_value() == "mnist"


def test_a_picture_stays_when_the_model_changes(visit):
    page = visit()
    choose(page, "picture-file", "one.jpg", ONE)
    expect(page.get_by_test_id("prediction")).to_have_text("1")
    slide(page, "pose-slider-9", 0.2)
    picture = stored_view(page)["source"]
    page.get_by_test_id("model").select_option("runs/odd")
    expect(page.locator(".sliders input")).to_have_count(5)
    at_rest(page)
    assert stored_view(page)["source"] == picture
    expect(page.get_by_test_id("notice")).to_be_hidden()
