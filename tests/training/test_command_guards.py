"""What all commands share: they spare their inputs, each other's folders and the machine."""

import os
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
import torch
from PIL import Image

from capsule_core.data import data_set, labelled
from capsule_core.files import LOCK_FILE
from capsule_core.formats.checkpoint import save_model
from capsule_core.training import devices
from capsule_core.training.trainer import Run
from dashboard.cli import main
from tests.core.small_networks import network
from tests.training.sample_data import bars, write_idx, write_idx_set

TRAIN = "train --data bars --conv-channels 4 --primary-types 2 --steps 2 --batch-size 8"
COMMAND = [sys.executable, "-m", "dashboard"]


@pytest.fixture(autouse=True)
def a_users_files(no_real_mirror_cache_or_runs):
    write_idx_set(Path("bars"), range(3), size=12)
    save_model(network(ink=False), "own/model.safetensors")
    Image.fromarray(bars([0], 2)[0]).save("a.png")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "out",
    ["a.png", "new/../a.png", "soft", "hard", "own/model.safetensors", "own/model.survey.npz"],
)
def test_an_output_that_is_an_input_by_any_name_is_refused(fails, out):
    Path("soft").symlink_to("a.png")
    Path("hard").hardlink_to("own/model.safetensors")
    Path("own/model.survey.npz").write_text("a survey")
    before = everything()
    assert "would overwrite" in fails(f"trace a.png --model own --out {out}")
    assert everything() == before


@pytest.mark.parametrize("command", ["train", "experiment speed"])
@pytest.mark.parametrize("out", ["bars", "bars/train-images-idx3-ubyte.gz"])
def test_the_data_is_an_input_too(fails, command, out):
    assert "would overwrite" in fails(f"{command} --data bars --out {out}")


def test_an_earlier_output_is_replaced():
    Path("t.npz").write_text("old")
    assert main(["trace", "a.png", "--model", "own", "--out", "t.npz"]) == 0
    assert "u_hat" in np.load("t.npz")


@pytest.mark.parametrize("out", [".", "..", "bars"])
def test_a_folder_is_no_place_for_a_trace(fails, out):
    assert f"{out} is a folder" in fails(f"trace a.png --model own --out {out}")


def test_a_second_command_cannot_write_to_a_folder_in_use(fails, monkeypatch):
    take_step, refusals = Run.take_step, []

    def interrupted_by_others(run):
        monkeypatch.setattr(Run, "take_step", take_step)
        for other in (TRAIN, f"{TRAIN} --resume", "experiment speed --quick --data bars"):
            refusals.append(fails(f"{other} --out run"))
        return take_step(run)

    monkeypatch.setattr(Run, "take_step", interrupted_by_others)
    assert main(f"{TRAIN} --out run".split()) == 0
    assert ["Another command is writing to run" in text for text in refusals] == 3 * [True]
    assert not Path("run", LOCK_FILE).exists()


def test_the_lock_file_of_a_killed_run_stops_nothing():
    Path("run").mkdir()
    Path("run", LOCK_FILE).touch()
    assert main(f"{TRAIN} --out run".split()) == 0


def test_too_large_a_network_is_refused_before_any_image_is_resized(fails, monkeypatch):
    monkeypatch.setattr(data_set, "_fitted", pytest.fail)
    assert "parameters, and the limit is" in fails("train --data bars --image-size 256")


@pytest.mark.parametrize("command", ["train", "train --image-size 28", "evaluate --model own"])
def test_very_long_images_are_refused_and_not_padded(fails, command):
    write_idx(Path("long"), "train", np.zeros((2, 1, 30_000), np.uint8), np.uint8([0, 1]))
    assert "1×30,000 pixels" in fails(f"{command} --data long")


def test_too_many_pixels_for_memory_are_refused(fails, monkeypatch):
    monkeypatch.setattr(labelled, "MOST_PIXELS", 36 * 12 * 12)
    assert "36 images of 13×13 pixels need" in fails(f"{TRAIN} --image-size 13")


@pytest.mark.parametrize("allocate", [torch.empty, np.empty])
def test_running_out_of_memory_is_one_line(fails, monkeypatch, allocate):
    monkeypatch.setattr(Run, "take_step", lambda _: allocate(2**58))
    assert "not enough memory" in fails(TRAIN)


def test_other_faults_are_not_blamed_on_memory():
    with pytest.raises(RuntimeError), devices.memory_errors_explained():
        torch.ones(2) @ torch.ones(3)


def test_wildcards_that_the_shell_left_are_expanded(capsys):
    for name in ("b[1].png", "c.jpg"):
        Path(name).hardlink_to("a.png")
    assert main(["predict", "--model", "own", "*.png", "b[1].pn?", "*.gif"]) == 1
    printed = capsys.readouterr()
    names = [line.split(":")[0] for line in printed.out.splitlines()]
    assert names == ["a.png", "b[1].png", "b[1].png"]
    assert "*.gif" in printed.err


def test_a_pipe_gets_utf8_and_its_reader_may_leave_early():
    Path("七.png").hardlink_to("a.png")
    windows = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "predict", "--model", "own", *5000 * ["七.png"]]  # more than a pipe holds
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=windows, **pipes) as process:
        assert process.stdout.readline().decode().startswith("七.png: ")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(("host", "container", "threads"), [(64, 2, 2), (1, 8, 1)])
def test_threads_keep_within_the_container_and_the_users_choice(
    monkeypatch, host, container, threads
):
    chosen = []
    monkeypatch.setattr(joblib, "cpu_count", lambda: container)
    monkeypatch.setattr(torch, "get_num_threads", lambda: host)
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    assert main(["predict", "--model", "own", "a.png"]) == 0
    assert chosen == [threads]


@pytest.mark.parametrize(
    ("instructions", "dtype"),
    [("avx512_bw", torch.float32), ("avx512_bf16", torch.bfloat16), ("amx_bf16", torch.bfloat16)],
)
def test_bfloat16_is_used_only_where_it_is_not_emulated(monkeypatch, instructions, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {instructions: True})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert devices.precision() == dtype
