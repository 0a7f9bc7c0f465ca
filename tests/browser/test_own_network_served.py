import sys

import pytest
from playwright.sync_api import expect

import capsule_lab as lab
from scripts.chromium import at_rest
from scripts.server import SERVE, Server
from tests.browser.actions import click, downloaded, draw_seven, go_to, numbers, text

FACTORY = "mine:Net"
SOURCE = """
import torch

import capsule_lab as lab


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = torch.nn.Conv2d(1, 8, 9, stride=4)
        self.W = torch.nn.Parameter(torch.randn(25, 10, 16, 8))

    def forward(self, images):
        u = lab.squash(self.conv(images).flatten(2).mT)
        u_hat = torch.einsum("ijdk,bik->bijd", self.W, u)
        b = torch.zeros(u_hat.shape[:3])
        for _ in range(3):
            c = b.softmax(dim=1)
            v = lab.squash((c[..., None] * u_hat).sum(dim=1))
            b = b + (u_hat * v[:, None]).sum(dim=-1)
        return v.norm(dim=-1)
"""
# Runs the rest of its command line, and keeps what that prints.
KEEPING = "import os, sys; os.dup2(os.open('printed', os.O_WRONLY | os.O_CREAT), 1); "
KEEPING += "os.execv(sys.argv[1], sys.argv[1:])"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("own")


@pytest.fixture(scope="module")
def server(folder):
    """Serves a network whose softmax runs over the wrong axis."""
    (folder / "mine.py").write_text(SOURCE, encoding="utf-8")
    command = (sys.executable, "-c", KEEPING, *SERVE)
    with Server("--model", FACTORY, command=command, folder=folder) as running:
        yield running


def test_the_server_prints_its_address_and_nothing_else(server, folder):
    assert (folder / "printed").read_text() == f"Capsule Lab is at {server.url}\n"


def test_a_served_network_shows_its_own_numbers_and_its_mistake(visit, server):
    page = visit(server.url)
    image = draw_seven(page)
    expect(page.locator('[data-code="softmax_over_inputs"]')).to_be_visible()
    click(page, "routing-next")
    couplings = page.get_by_test_id("variable-c").locator("td")
    assert numbers(couplings) == [0.04] * 10
    click(page, "tab-pair", "tab-support", "tab-convergence", "tab-whatIf")
    click(page, "tab-export")
    saved = lab.load_trace(downloaded(page, "export-trace"))
    assert saved.images.equal(image)
    assert [each.code for each in lab.check(saved)] == ["softmax_over_inputs"]
    click(page, "paper-true")
    assert numbers(couplings) == [0.1] * 10
    assert lab.check(lab.load_trace(downloaded(page, "export-trace"))) == []

    go_to(page, "Agreement")
    assert FACTORY in text(page, "stand-in")
    go_to(page, "Routing")
    page.get_by_test_id("model").select_option("mnist")
    expect(page.get_by_test_id("findings")).to_have_count(0)
    at_rest(page)
    assert text(page, "prediction") == "7"
