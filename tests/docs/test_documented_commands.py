"""Every command and example in the documentation, run as written but at a tiny size."""

import gzip
import importlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import platformdirs
import pytest
import torch
from PIL import Image
from websockets.sync.client import connect

from benchmarks import pictures
from capsule_core import render_strokes
from capsule_core.data import mnist
from capsule_core.experiments import shipped
from capsule_core.experiments.plan import quick_plan
from capsule_core.formats.trace_upload import read_upload
from capsule_core.model.recipe import Recipe
from capsule_core.routing import rule
from dashboard.cli import evaluate_poses, experiment, main
from dashboard.hosts.site import recorded_run
from scripts.chromium import SEVEN
from scripts.server import Server
from tests.app.frames import from_frame
from tests.core.drawn_sheets import write_omniglot
from tests.docs.manual import PAGES, ROOT, blocks, commands
from tests.training.sample_data import unipen, write_class_folders, write_idx_set

TINY = "--steps 2 --further-steps 1 --batch-size 8 --conv-channels 4 --primary-types 2 --ink"

# `make test` has just done these, or what they stand for. The last changes the whole system.
SETTING_UP = {
    "make run": ".venv/bin/capsule-lab serve",
    "make test": ".venv/bin/pytest",
    "python3 -m scripts.install": "python3 -m scripts.install",
    ". .venv/bin/activate": None,
    "python -m scripts.chromium": "python -m scripts.chromium",
    "pip install onnx": None,
    "capsule-lab preview public": None,  # as tests/site serves it
    "sudo apt-get install dataset-fashion-mnist": None,
}

# For each program: the settings that make it brief, and something that it prints when it works.
PROGRAMS = {
    "benchmarks.browser": ({"STARTS": 1, "ROUNDS": 1, "REPEATS": 2}, "Changing page"),
    "benchmarks.classroom": (
        {"SECONDS": 2, "ROUNDS": ({"draw": 1, "inspect": 1, "claims": 1},)},
        "slider",
    ),
    "benchmarks.diagnosis": ({"IMAGES": 2, "ROUNDS": 1}, "forward passes"),
    "benchmarks.doubt": ({"NON_DIGITS": 2}, "not sure of"),
    "benchmarks.failover": ({"USERS": 1}, "took their drawings"),
    "benchmarks.first_screen": ({"PAGES": ("pose",)}, "controls"),
    "benchmarks.network": ({"BATCH": 4, "ROUNDS": (1, 1, 1)}, "A training step"),
    "benchmarks.pictures": (
        {"large_photo": lambda whole=pictures.large_photo: whole().reduce(8)},
        "1 of 1",
    ),
    "benchmarks.scaling": ({"PICTURES": 1, "IDX_IMAGES": 1}, "evaluate      10 images"),
    "benchmarks.site": ({"ROUNDS": 1}, "Agreement: pen"),
    "benchmarks.training": ({"GOAL": 0.5, "ROOMS": (1,), "SECONDS": 1, "_READING": 0}, "beside"),
    "scripts.fine_tune": ({"RECIPE": Recipe(steps=1, batch_size=8)}, "dropout-0.2-averaged"),
    "scripts.playground_digits": ({"digits_path": lambda: Path("digits.npz")}, "digits.npz"),
    "scripts.readme_pictures": ({"FOLDER": Path("readme"), "TURNS": (0,)}, "scenes.gif"),
}


@pytest.fixture(autouse=True)
def a_users_folder(tmp_path, monkeypatch, request):
    """Small stand-ins for all that the pages name, with the download and `--save` turned aside."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(mnist, "MD5", {})
    monkeypatch.setattr(experiment, "Plan", quick_plan)
    # The site saves no results, and is made of the shipped ones.
    if not request.node.name.endswith(("[site.md]", "benchmarks.site]")):
        shutil.copytree(shipped.networks_folder() / "claims", "saved/claims")
        for name in ("results_folder", "networks_folder"):
            monkeypatch.setattr(shipped, name, lambda: tmp_path / "saved")
    for name in ("capsule-lab/mnist", "fashion-mnist", "MNIST_FOLDER"):
        write_idx_set(Path(name), range(10))
    for seed, name in enumerate(("leaves", "new-leaves")):
        write_class_folders(Path(name), ("birch", "maple", "oak"), each=3, seed=seed)
    Path("pendigits-orig.tra.gz").write_bytes(gzip.compress(unipen(range(5)).encode()))
    write_omniglot(Path("strokes_background_small1.zip"))
    monkeypatch.setattr(evaluate_poses, "_TRIALS", 1)
    Path("FOLDER").mkdir()
    Path("FOLDER/labels.csv").write_text("file,label\nseven.png,7\n")
    Path("cosine.py").write_text(blocks(ROOT / "docs/rules.md", "python")[0])
    monkeypatch.setattr(rule, "_registered", {})
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "cosine", raising=False)
    monkeypatch.setattr(recorded_run, "FRAMES", recorded_run.FRAMES[:1])
    Path("notes.txt").write_text("Not a picture.")
    ink = render_strokes([SEVEN])[0].numpy()
    for name in ("seven.png", "seven.jpg", "FOLDER/seven.png"):
        Image.fromarray(np.uint8(255 - 255 * ink)).resize((140, 140)).save(name)


def is_program(command):
    return command.startswith("python -m ") and command not in SETTING_UP


def run_program(command, monkeypatch):
    name, *arguments = command.split()[2:]
    program = importlib.import_module(name)
    for setting, value in PROGRAMS[name][0].items():
        monkeypatch.setattr(program, setting, value)
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    program.main()


def serve(flags, base_path):
    """On a free port and on loopback, whatever the page says."""
    flags = re.sub(r"--port \d+", "", flags).replace("0.0.0.0", "127.0.0.1")
    with (
        Server(*flags.split(), base_path=base_path) as server,
        connect(server.live_url, proxy=None) as channel,
    ):
        channel.send(json.dumps({"id": 1, "call": "about"}))
        model = from_frame(channel.recv(timeout=60))["reply"]["name"]
    assert model == (re.findall(r"--model (\S+)", flags) or ["mnist"])[0]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if not all(map(is_program, commands(page)))],
    ids=lambda page: page.name,
)
def test_a_pages_commands_work_in_order(page, monkeypatch):
    base_path = ""
    for command in commands(page):
        match shlex.split(command.replace("/usr/share/datasets/", "")):
            case ["export", setting]:
                name, base_path = setting.split("=")
                assert name == "STREAMLIT_SERVER_BASE_URL_PATH"
            case ["capsule-lab", "serve", *flags]:
                serve(" ".join(flags), base_path)
            case ["capsule-lab", "train", *flags] if "poses" in flags:
                assert main(["train", *flags, "--steps", "2", "--batch-size", "8"]) == 0, command
            case ["capsule-lab", "train", *flags]:
                assert main(["train", *flags, *TINY.split()]) == 0, command
            case ["capsule-lab", *words] if command not in SETTING_UP:
                assert main(words) == 0, command
            case ["python", "-m", "scripts.fine_tune", _, out, *_]:
                run_program(command, monkeypatch)
                # So short a cycle need not win, and the next command reads the winner.
                shutil.copyfile(f"{out}/dropout-0-averaged.safetensors", f"{out}/model.safetensors")
            case _:
                assert command in SETTING_UP or is_program(command)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_the_commands_that_set_up_are_the_makefiles_own():
    plan = ["make", "--dry-run", "--always-make", "run", "test"]
    steps = subprocess.run(plan, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert [step for step in SETTING_UP.values() if step and step not in steps] == []


@pytest.mark.program
@pytest.mark.parametrize(
    "command", sorted({each for page in PAGES for each in commands(page) if is_program(each)})
)
def test_a_documented_program_runs(command, monkeypatch, capsys):
    name = command.split()[2]
    if name == "benchmarks.failover" and not shutil.which("nginx"):
        pytest.skip("needs nginx")
    if name == "scripts.fine_tune":
        assert main(["train", *TINY.split()]) == 0
    run_program(command, monkeypatch)
    assert PROGRAMS[name][1] in capsys.readouterr().out


def test_a_shown_session_prints_what_it_shows(capsys):
    (session,) = (block for page in PAGES for block in blocks(page, "console"))
    command, *shown = session.splitlines()
    main(shlex.split(command.removeprefix("$ capsule-lab ")))
    pattern = re.escape("\n".join(shown)).replace("…", ".+")
    assert re.fullmatch(pattern, "".join(capsys.readouterr()).strip())


VOTES = torch.rand(2, 5, 3, 4)
OUTCOMES = {
    "README.md": lambda names: names["reconstruction"].shape == (1, 1, 28, 28),
    "formats.md": lambda _: read_upload(Path("votes.npz").read_bytes()).trace.u_hat.equal(
        VOTES[:1]
    ),
    "notebooks.md": lambda _: Path("seven.html").is_file(),
    "own-network.md": lambda names: len(names["scores"].accuracy) == 3,
    "pictures.md": lambda names: names["digit"] == 7,
    "poses.md": lambda names: [whole.name for whole in names["scene"].wholes] == ["7"],
    "rules.md": lambda names: names["network"].rule.name == "cosine",
    "overlap.md": lambda names: names["first"].shape == (2, 1, 36, 36),
}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_a_pages_python_runs(page):
    names = {"votes": VOTES, "images": torch.rand(2, 1, 36, 36)}
    for example in blocks(page, "python"):
        exec(example, names)
    assert OUTCOMES[page.name](names)
