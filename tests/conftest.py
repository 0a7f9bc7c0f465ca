from urllib.parse import urlsplit

import pytest
import torch
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import expect

from capsule_core import CapsNet, CapsNetConfig, load_model
from capsule_core.formats.checkpoint import save_model
from dashboard.cli import main
from dashboard.hosts.site import recorded_run
from scripts import bare_host
from scripts.chromium import at_rest, chromium
from scripts.server import Server
from scripts.static_server import StaticServer

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
expect.set_options(timeout=15_000)

collect_ignore = ["other_browsers"]  # `make test-browsers` asks for them by name

# Names that would do harm if a page, a chart or a spreadsheet took them for anything but text.
ODD_NAMES = ("<img src=x onerror=alert(1)>", "=1+1", "猫 & <b>狗</b>")


@pytest.fixture(scope="session")
def shipped():
    return load_model().requires_grad_(False)


@pytest.fixture(scope="session")
def workplace(tmp_path_factory):
    """A user's folder, with a model unlike the paper's in every size, and a damaged one."""
    folder = tmp_path_factory.mktemp("workplace")
    config = CapsNetConfig(
        image_size=20,
        kernel_size=7,
        conv_channels=8,
        primary_types=2,
        primary_dim=4,
        class_names=ODD_NAMES,
        class_dim=5,
        iterations=2,
        decoder_widths=(16,),
    )
    torch.manual_seed(0)
    save_model(CapsNet(config), folder / "runs/odd/model.safetensors")
    (folder / "runs/broken").mkdir()
    (folder / "runs/broken/model.safetensors").write_bytes(b"not a model")
    return folder


@pytest.fixture(scope="session")
def server(workplace):
    with Server(folder=workplace) as running:
        yield running


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """The site, two folders below its server's root. The first worker that needs it builds it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    folder = shared / "host" / "a course" / "lab"
    with FileLock(shared / "site.lock"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(recorded_run, "FRAMES", recorded_run.FRAMES[:3])
        if not (folder / "index.html").exists():
            assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def host(built):
    with StaticServer(built.parents[1]) as running:
        running.site = f"{running.url}a%20course/lab/"
        yield running


# Not for the whole session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def bare(workplace):
    with Server(command=bare_host.COMMAND, folder=workplace) as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Open a page as a new user. A script error, or a request that leaves the machine, fails.

    A path opens in the bare host. A test of the Streamlit app or the site gives a whole address.
    """
    contexts, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"asked for {request.url}")

    def open_page(path="", width=1440, height=900, *, offline=False, **options):
        usual = {"locale": "en-GB", "reduced_motion": "reduce"}
        options = usual | {"service_workers": "allow" if offline else "block"} | options
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", note_request)
        page.goto(path if urlsplit(path).scheme else request.getfixturevalue("bare").url + path)
        at_rest(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
