"""A site that was kept opens whatever its host goes on to do."""

import json
import shutil
from pathlib import Path
from threading import Event

import pytest
from playwright.sync_api import expect

from dashboard.hosts.site.assembly import addressed
from dashboard.hosts.site.folder import write_site
from dashboard.hosts.site.preview import SiteHandler
from scripts.chromium import at_rest
from scripts.static_server import StaticServer
from tests.browser.actions import click, text


@pytest.fixture
def moody(built, tmp_path):
    """A host that sends `Vary: Origin`, as GitLab Pages does, and fails as it is told to."""
    over = Event()

    class Handler(SiteHandler):
        def do_GET(self):
            if server.failure == "silence":
                over.wait()
            elif server.failure == "502" or self.path.endswith(server.failure or "?"):
                self.send_error(502)
            else:
                super().do_GET()

        def end_headers(self):
            self.send_header("Vary", "Origin")
            self.send_header("Cache-Control", "no-store")  # so only what was kept can serve
            super().end_headers()

    folder = Path(shutil.copytree(built, tmp_path / "site"))
    with StaticServer(folder, Handler) as server:
        server.failure, server.folder = None, folder
        yield server
        over.set()


def keep(visit, server):
    page = visit(f"{server.url}glossary/", offline=True)
    assert text(page, "keep-offline") == "Keep offline"
    page.evaluate("() => { navigator.storage.persist = async () => (window.asked = true); }")
    click(page, "keep-offline")
    expect(page.get_by_test_id("notice")).to_contain_text("now works offline", timeout=60_000)
    assert "seven days" in text(page, "notice")
    assert page.evaluate("window.asked")
    return page


def assert_agreement_works(page, server):
    page.goto(f"{server.url}agreement/")
    at_rest(page)
    assert (text(page, "prediction").isdigit(), text(page, "notice")) == (True, "")
    expect(page.get_by_test_id("keep-offline")).to_have_text("✓ Kept offline")


def wait_for_the_new_worker(page):
    """Until it serves the site, or has given up."""
    page.evaluate("""async () => {
      const { keepPages } = await import(document.querySelector("[href$='/offline.js']").href);
      await keepPages(new URL("../", location.href));
    }""")


def test_a_kept_site_opens_when_its_host_fails_is_silent_or_is_gone(visit, moody):
    page = keep(visit, moody)
    for moody.failure in ("502", "silence"):
        assert_agreement_works(page, moody)
    moody.stop()
    assert_agreement_works(page, moody)


def test_a_kept_site_stays_kept_through_a_rebuild_and_fetches_only_what_changed(visit, moody):
    page = keep(visit, moody)
    (old,) = (path.parent for path in moody.folder.glob("*/contents.json"))
    paths = (path for path in old.rglob("*") if path.is_file())
    files = {path.relative_to(old).as_posix(): path.read_bytes() for path in paths}
    contents = json.loads(files["contents.json"])
    contents["sizes"]["results/new"] = 3
    files |= {"results/new": b"new", "contents.json": json.dumps(contents).encode()}
    old_page = (moody.folder / "agreement/index.html").read_bytes()
    moody.sent.clear()
    write_site(moody.folder, addressed(files))

    moody.failure = "results/new"  # the visit is cut short before the new build is whole
    page.reload()
    wait_for_the_new_worker(page)
    assert text(page, "keep-offline") == "Keep offline"
    moody.failure, new_page = None, (moody.folder / "agreement/index.html").read_bytes()
    (moody.folder / "agreement/index.html").write_bytes(old_page)  # as a host's own cache may be
    wait_for_the_new_worker(page)
    (moody.folder / "agreement/index.html").write_bytes(new_page)
    moody.failure = "502"
    assert_agreement_works(page, moody)

    moody.failure = None
    page.goto(f"{moody.url}glossary/")
    expect(page.get_by_test_id("keep-offline")).to_have_text("✓ Kept offline", timeout=60_000)
    while any(old.name in name for name in page.evaluate("caches.keys()")):
        assert page.evaluate("performance.now()") < 120_000
        page.wait_for_timeout(100)
    assert [path for path in moody.sent if path.name == "W.bin"] == []
    moody.failure = "502"
    assert_agreement_works(page, moody)
    assert old.name not in page.content()
