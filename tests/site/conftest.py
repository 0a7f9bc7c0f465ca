import pytest

from dashboard.cli import main
from dashboard.hosts.site import recorded_run
from scripts.chromium import at_rest
from scripts.static_server import StaticServer


@pytest.fixture(scope="session", autouse=True)
def the_recorded_run_is_short():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recorded_run, "FRAMES", recorded_run.FRAMES[:3])
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The site, two folders below its server's root."""
    folder = tmp_path_factory.mktemp("host") / "a course" / "lab"
    assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def host(built):
    with StaticServer(built.parents[1]) as running:
        running.site = f"{running.url}a%20course/lab/"
        yield running


@pytest.fixture
def visit(browser):
    """Open an address as a new user. A script error, or a request to another server, fails."""
    contexts, faults = [], []

    def open_page(address, *, offline=False, **options):
        workers = "allow" if offline else "block"
        size = {"width": 1440, "height": 900}
        options = {"locale": "en-GB", "reduced_motion": "reduce", "viewport": size, **options}
        contexts.append(browser.new_context(service_workers=workers, **options))
        origin = "/".join(address.split("/")[:3])
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request",
            lambda r: r.url.startswith((origin, "blob:", "data:")) or faults.append(r.url),
        )
        page.goto(address)
        at_rest(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
