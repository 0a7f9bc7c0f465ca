"""The ways that the README gives to install and start the app."""

import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from websockets.sync.client import connect

from scripts.server import Server
from tests.app.frames import from_frame

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "capsule_core": "capsule_core",
    "capsule_lab": "capsule_lab",
    "dashboard": "dashboard",
    "assets": "capsule_core/assets",
    "pretrained": "capsule_core/pretrained",
}


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def about(server):
    with connect(server.live_url, proxy=None) as channel:
        channel.send(json.dumps({"id": 1, "call": "about"}))
        return from_frame(channel.recv(timeout=60))["reply"]


def test_a_copy_installed_from_a_git_url_is_whole_and_serves_from_any_folder(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    for folder in PACKAGES:
        shutil.copytree(
            ROOT / folder,
            repository / folder,
            ignore=shutil.ignore_patterns("__pycache__", "readme"),
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *words)
    # pip builds a wheel on the way, so this covers the wheel too.
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        site,
        f"git+{repository.as_uri()}",
    )

    for folder, place in PACKAGES.items():
        files = [path.relative_to(repository / folder) for path in (repository / folder).rglob("*")]
        assert [file for file in files if not (site / place / file).exists()] == []
    assert not (site / "pretrained").exists()

    (site / "dashboard/web/marker.js").write_text("installed")
    command = [site / "bin/capsule-lab", "--no-browser", "--port"]  # `serve` is the default
    with Server(command=command, folder=tmp_path, environment={"PYTHONPATH": str(site)}) as server:
        assert (
            build_opener(ProxyHandler({})).open(f"{server.url}lab/web/marker.js").read()
            == b"installed"
        )
        assert len(about(server)["clear"]) == 30


def test_streamlit_run_works_and_opens_a_browser(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    opened.touch()
    command = [sys.executable, "-m", "streamlit", "run", "dashboard/app.py", "--server.port"]
    environment = {"BROWSER": str(browser), "DISPLAY": ":0", "HOME": str(tmp_path)}
    with Server(command=command, folder=ROOT, environment=environment) as server:
        assert about(server)["name"] == "mnist"
        deadline = time.monotonic() + 60
        while not opened.read_text() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert opened.read_text().strip() == server.url


def test_serve_opens_the_given_model_on_loopback_only(workplace):
    with Server("--model", str(workplace / "runs/odd")) as server:
        assert about(server)["dimensions"] == 5
        # A server on every interface would hold the port at this second loopback address too.
        socket.create_server(("127.0.0.2", server.port)).close()


def test_serve_names_a_damaged_model_and_does_not_start(workplace):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(
            sys.executable,
            "-m",
            "dashboard",
            "serve",
            "--model",
            workplace / "runs/broken",
            timeout=120,
        )
    assert "cannot be loaded" in failure.value.stderr
    assert "Traceback" not in failure.value.stderr


def test_the_core_imports_neither_streamlit_nor_plotly():
    program = """
import importlib, pkgutil, sys, capsule_core
for module in pkgutil.walk_packages(capsule_core.__path__, "capsule_core."):
    importlib.import_module(module.name)
print(*sys.modules)"""
    loaded = set(run(sys.executable, "-c", program).split())
    assert "capsule_core.analysis.pose" in loaded
    assert not loaded & {"streamlit", "plotly", "dashboard"}
