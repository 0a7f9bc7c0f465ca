"""The built site in Chromium, from a static server and under a sub-path."""

import shutil
from pathlib import Path

import pytest
import torch
from playwright.sync_api import expect

from capsule_core import load_model, render_strokes
from capsule_core.formats.trace_file import save_trace
from dashboard.cli import main
from dashboard.hosts.sitemap import IN_BAR, IN_MENU
from dashboard.models.library import named, open_file
from dashboard.text import say
from scripts.chromium import SEVEN, at_rest
from scripts.static_server import StaticServer
from tests.browser.actions import click, downloaded, draw_seven, pixels, slide, stored_view, text
from tests.conftest import ODD_NAMES
from tests.site.replies import assert_agree, from_python, from_site


def follow_link(page, name):
    link = page.locator(f'.site-bar a[href][data-to="{name}"]')
    if not link.is_visible():
        page.locator(".site-bar summary").click()
    link.click()
    page.wait_for_selector(f'.lab[data-page="{name}"]')
    at_rest(page)


def copied_link(page):
    click(page, "copy-link")
    return page.get_by_test_id("link").input_value()


def wait_until_kept(page):
    page.wait_for_function("navigator.serviceWorker.controller")


def test_you_can_draw_a_seven_step_it_see_its_parts_agree_and_move_its_pose(visit, host, shipped):
    page = visit(host.site)
    image = draw_seven(page)
    assert text(page, "prediction") == "7"
    last = page.get_by_test_id("coupling").first.inner_html()
    click(page, "routing-previous")
    assert page.get_by_test_id("coupling").first.inner_html() != last

    v = shipped(image)
    v[0, 7, 3] += 0.2
    slide(page, "pose-slider-3", 0.2)
    expected = shipped.decode(v, torch.tensor([7]))[0, 0]
    torch.testing.assert_close(pixels(page, "reconstruction"), expected, atol=0.01, rtol=0)

    follow_link(page, "agreement")
    assert page.url == f"{host.site}agreement/"
    assert text(page, "prediction") == "7"
    assert "7" in text(page, "sentence")
    page.go_back()
    expect(page.get_by_test_id("pose-slider-3")).to_have_value("0.2")


@pytest.mark.parametrize(("language", "pages"), [("en", IN_BAR + IN_MENU), ("zh", ["model"])])
def test_every_page_opens_with_nothing_to_complain_of(visit, host, language, pages):
    page = visit(f"{host.site}glossary/?lang={language}")
    for name in pages:
        follow_link(page, name)
        assert page.title() == f"{say(language, f'shell.pages.{name}')} · Capsule Lab"
        assert text(page, "notice") == "", name


def test_the_train_page_replays_a_recorded_run_on_a_live_drawing_and_says_so(visit, host):
    page = visit(f"{host.site}train/")
    assert "replays a recorded run" in text(page, "train-replay")
    expect(page.get_by_test_id("train-rule-em")).to_be_disabled()
    click(page, "train-play")
    expect(page.get_by_test_id("sentence")).to_contain_text("After 6 steps")
    at_rest(page)
    before = pixels(page, "guess-winner-0")
    draw_seven(page)
    assert not torch.equal(pixels(page, "guess-winner-0"), before)


def test_an_app_link_to_a_frame_of_the_default_run_opens_that_network(visit, host):
    app = visit("train")
    click(app, "train-step")
    expect(app.get_by_test_id("sentence")).to_contain_text("After 3 steps", timeout=120_000)
    at_rest(app)
    click(app, "open-agreement", "copy-link")
    token = app.get_by_test_id("link").input_value().partition("#")[2]
    page = visit(f"{host.site}agreement/#{token}")
    assert page.get_by_test_id("model").input_value().endswith("step-3")
    assert (text(page, "notice"), text(page, "sentence")) == ("", text(app, "sentence"))
    for name in ("routing", "pose", "model"):
        page.goto(f"{host.site}{name}/")
        at_rest(page)
        assert page.get_by_test_id("model").input_value().endswith("step-3")
        assert text(page, "notice") == "", name


def test_the_first_picture_waits_for_no_network_and_its_download_shows(visit, host):
    page = visit(f"{host.site}glossary/")
    held = []
    page.route("**/encoder.onnx", lambda route: held.append(route))
    follow_link(page, "home")
    assert text(page, "prediction").isdigit()
    expect(page.get_by_test_id("download")).to_contain_text("MB")
    page.unroute("**/encoder.onnx")
    draw_seven(page)
    expect(page.get_by_test_id("download")).to_be_hidden()


def test_a_page_fetches_only_the_network_that_it_needs(visit, host):
    host.sent.clear()
    page = visit(f"{host.site}model/")
    assert [path for path in host.sent if path.suffix in (".onnx", ".wasm")] == []
    follow_link(page, "agreement")
    (encoder,) = [path for path in host.sent if path.name == "encoder.onnx"]
    assert encoder.stat().st_size < 2_000_000


def test_links_go_from_the_site_to_the_app_and_back(visit, host, server):
    page = visit(f"{host.site}agreement/?lang=zh")
    draw_seven(page)
    click(page, "routing-previous")
    view = stored_view(page) | {"model": "mnist"}  # the user's model, not the page's
    in_app = visit(copied_link(page).replace(host.site, server.url))
    back = visit(copied_link(in_app).replace(server.url, host.site))
    for other in (in_app, back):
        assert stored_view(other) == view
        assert text(other, "sentence") == text(page, "sentence")
        assert text(other, "notice") == ""


def test_a_trace_file_opens_and_what_needs_python_says_so(visit, host, tmp_path):
    save_trace(load_model("parts").trace(render_strokes([SEVEN])[None]), tmp_path / "t.npz")
    page = visit(f"{host.site}routing/")
    picture = {"name": "a.png", "mimeType": "image/png", "buffer": b"a"}
    page.get_by_test_id("votes-file").set_input_files(picture)
    expect(page.get_by_test_id("notice")).to_contain_text("capsule-lab serve")
    page.get_by_test_id("votes-file").set_input_files(tmp_path / "t.npz")
    expect(page.get_by_test_id("findings")).to_contain_text("capsule-lab check t.npz")
    assert text(page, "prediction") == "7"

    click(page, "next-iteration", "routing-next", "tab-export")
    (tmp_path / "t.html").write_bytes(downloaded(page, "export-html").read_bytes())
    saved = visit((tmp_path / "t.html").as_uri())
    assert (text(saved, "votes-name"), text(saved, "iteration")) == ("t.npz", "Iteration 2 of 3")


def test_the_theme_and_the_language_outlast_a_reload(visit, host):
    page = visit(f"{host.site}glossary/")
    page.get_by_test_id("theme").select_option("dark")
    page.wait_for_selector('.lab[data-theme="dark"]')
    page.get_by_test_id("language").select_option("zh")
    page.wait_for_selector('.lab[lang="zh"]')
    page.goto(f"{host.site}slips/")
    page.wait_for_selector('.lab[lang="zh"][data-theme="dark"]')


def test_it_works_offline_after_one_visit(visit, built):
    with StaticServer(built) as server:
        page = visit(server.url, offline=True)
        draw_seven(page)
        wait_until_kept(page)
    for address in ("", "routing?lang=zh", "pose/"):
        page.goto(server.url + address)
        at_rest(page)
        assert (text(page, "prediction"), text(page, "notice")) == ("7", "")
    follow_link(page, "agreement")  # its network was never fetched
    assert "could not be downloaded" in text(page, "notice")


def test_a_site_rebuilt_with_your_own_model_replaces_the_cached_one(
    visit, built, workplace, tmp_path
):
    folder, own = Path(shutil.copytree(built, tmp_path / "site")), str(workplace / "runs/odd")
    with StaticServer(folder) as server:
        page = visit(server.url, offline=True)
        draw_seven(page)
        wait_until_kept(page)
        (old,) = page.evaluate("caches.keys()")
        assert main(["site", str(folder), "--model", own]) == 0
        page.reload()
        at_rest(page)
        assert text(page, "prediction") in ODD_NAMES
        request = {"source": {"strokes": [SEVEN]}, "change": {"rotation": 20}}
        python = from_python(open_file(*named(own)), "trace", request)
        assert_agree(from_site(page, "trace", request), python)
        while old in page.evaluate("caches.keys()"):
            assert page.evaluate("performance.now()") < 60_000
            page.wait_for_timeout(100)
    page.reload()
    at_rest(page)
    assert text(page, "prediction") in ODD_NAMES


def test_a_page_that_the_site_saves_opens_by_itself(visit, host, tmp_path):
    page = visit(f"{host.site}glossary/")
    request = {"model": "parts", "source": {"strokes": [SEVEN]}, "format": "html"}
    (tmp_path / "t.html").write_bytes(bytes(from_site(page, "trace", request)["content"]))
    saved = visit((tmp_path / "t.html").as_uri())
    assert text(saved, "prediction") == "7"
    click(saved, "tab-pair")
    expect(saved.get_by_test_id("pair-row-0").locator("td")).to_have_count(16 + 3)  # W is there
