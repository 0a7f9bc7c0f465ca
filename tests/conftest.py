import pytest
import torch
from hypothesis import settings
from playwright.sync_api import expect

from capsule_core import CapsNet, CapsNetConfig, load_model
from capsule_core.formats.checkpoint import save_model
from scripts.chromium import chromium
from scripts.server import Server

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


# Not for the whole session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running
