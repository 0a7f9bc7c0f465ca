import base64
import io
import json
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from capsule_core import read_picture
from capsule_core.formats.checkpoint import read_notes
from scripts.chromium import at_rest
from tests.browser.actions import (
    charted,
    click,
    click_in_plot,
    downloaded,
    drag,
    draw_seven,
    go_to,
    numbers,
    pixels,
    plotted,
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


def choose(page, testid, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_test_id(testid).set_input_files(file)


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


def test_anyones_votes_open_in_every_view_that_needs_no_image(visit):
    page, file = visit("routing"), io.BytesIO()
    choose(page, "votes-file", "bad.npz", b"votes")
    expect(page.get_by_test_id("notice")).to_contain_text("not a whole .npz")

    votes = np.zeros((2, 3, 4))
    votes[:, 1, 0] = 3  # with couplings of ⅓, s = 2 and so v = 0.8
    np.savez(file, u_hat=votes, class_names=ODD_NAMES)
    choose(page, "votes-file", "<i>mine.npz", file.getvalue())
    expect(page.get_by_test_id("votes-name")).to_have_text("<i>mine.npz")
    click(page, "tab-pair", "next-iteration")
    assert numbers(page.get_by_test_id("variable-v").locator("td")) == [0, 0.8, 0]
    assert text(page, "pair-agreement") == "2.400"
    for tab, plot in {
        "votes": "votes-winner",
        "support": "support-voters",
        "convergence": "convergence-lengths",
        "whatIf": "what-if-lengths",
    }.items():
        click(page, f"tab-{tab}")
        assert plotted(page, plot, "y").size
    expect(page.get_by_test_id("what-if-lengths").locator(".xtick")).to_have_text(list(ODD_NAMES))
    assert "without your votes" in text(page, "copy-link")

    click(page, "close-votes")
    expect(page.get_by_test_id("prediction")).to_have_text("7")


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_a_files_own_numbers_are_shown_with_their_fault_and_the_papers_beside_them(visit):
    page, u_hat = visit("routing"), np.random.default_rng(0).normal(size=(4, 3, 2))
    b, c = np.zeros((1, 4, 3)), np.full((1, 4, 3), 1 / 4)  # a softmax over the four inputs
    choose(page, "votes-file", "mine.npz", npz(u_hat=u_hat, b=b, c=c))
    expect(page.locator('[data-code="softmax_over_inputs"]')).to_contain_text("Line 4")
    page.get_by_test_id("findings").get_by_role("button").click()
    assert numbers(page.get_by_test_id("variable-c").locator("td")) == [0.25] * 3
    assert numbers(page.get_by_test_id("paper-c").locator("td")) == [0.333] * 3
    click(page, "paper-true")
    assert numbers(page.get_by_test_id("variable-c").locator("td")) == [0.333] * 3


def test_the_page_says_how_it_read_a_files_axes_and_offers_its_examples(visit):
    page, votes = visit("routing"), np.zeros((2, 5, 3, 4))
    votes[0, :, 1] = votes[1, :, 2] = 1
    choose(page, "votes-file", "batch.npz", npz(u_hat=votes))
    expect(page.get_by_test_id("votes-shape")).to_contain_text("5 inputs for 3 outputs")
    expect(page.get_by_test_id("prediction")).to_have_text("1")
    page.get_by_test_id("example").select_option("1")
    expect(page.get_by_test_id("prediction")).to_have_text("2")
    click(page, "swap-axes")
    expect(page.get_by_test_id("votes-shape")).to_contain_text("3 inputs for 5 outputs")


def test_a_class_name_with_a_control_character_gives_a_valid_svg(visit):
    page = visit("routing")
    choose(page, "votes-file", "v.npz", npz(u_hat=np.ones((3, 2, 4)), class_names=["a\x01", "<b>"]))
    expect(page.get_by_test_id("votes-name")).to_be_visible()
    at_rest(page)
    assert "<b>" in ElementTree.parse(downloaded(page, "heatmap-c-svg")).getroot().itertext()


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


def test_an_exported_trace_reopens_with_the_same_numbers(visit):
    page = visit("routing")
    page.get_by_test_id("iterations").select_option("5")
    click(page, "tab-export", *["next-iteration"] * 5)
    before, trace = text(page, "variables"), downloaded(page, "export-trace").read_bytes()
    page = visit("routing")
    choose(page, "votes-file", "trace.npz", trace)
    expect(page.get_by_test_id("votes-name")).to_be_visible()
    click(page, *["next-iteration"] * 5)
    assert text(page, "variables") == before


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


def test_a_cell_of_the_confusion_matrix_opens_its_mistakes_in_the_routing_page(visit):
    page = visit("model")
    mistakes = charted(page, "confusion", "z")
    truth, read = np.unravel_index(mistakes.argmax(), mistakes.shape)
    click_in_plot(page, "confusion", read, truth)
    shown = page.get_by_test_id("mistakes").get_by_role("button")
    expect(shown).to_have_text([f"{truth} → {read}"] * min(mistakes.max(), 12))
    steps = [entry.step for entry in read_notes("mnist").history]
    assert list(charted(page, "curve-loss", "x")) == steps
    shown.first.click()
    expect(page.get_by_test_id("prediction")).to_have_text(str(read))
    assert page.url.endswith("/routing")


def test_a_file_of_votes_leaves_the_digits_selection_alone(visit):
    page, file = visit("routing"), io.BytesIO()
    slide(page, "voter", 321)
    np.savez(file, u_hat=np.ones((5, 40, 2)))
    choose(page, "votes-file", "votes.npz", file.getvalue())
    page.get_by_test_id("output").select_option("30")
    click(page, "tab-whatIf", "routingOff")
    go_to(page, "Home")
    assert page.get_by_test_id("capsule").input_value() == ""
    go_to(page, "Routing")
    assert (text(page, "prediction"), page.get_by_test_id("voter").input_value()) == ("7", "321")
    expect(page.get_by_test_id("what-if-banner")).to_be_hidden()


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
