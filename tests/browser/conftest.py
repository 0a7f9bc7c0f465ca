from urllib.parse import urlsplit

import pytest

from scripts import bare_host
from scripts.chromium import at_rest
from scripts.server import Server


@pytest.fixture(scope="session")
def bare(workplace):
    with Server(command=bare_host.COMMAND, folder=workplace) as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Open a page as a new user. A script error, or a request that leaves the machine, fails.

    A path opens in the bare host. A test of the Streamlit app gives an address of ``server``.
    """
    contexts, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"asked for {request.url}")

    def open_page(path="", width=1440, height=900, **options):
        options = {"locale": "en-GB", "reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", note_request)
        page.goto(path if path.startswith("http") else request.getfixturevalue("bare").url + path)
        at_rest(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
