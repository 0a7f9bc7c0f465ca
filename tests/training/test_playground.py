from dataclasses import replace

import numpy as np
import pytest
import torch

from capsule_core import load_model
from capsule_core.formats.checkpoint import read_notes
from capsule_core.training import playground
from capsule_core.training.playground import FRAMES, Choices, Playground, model_path, next_frame


@pytest.fixture(autouse=True)
def few_digits_are_measured(monkeypatch):
    digits = playground.digits
    monkeypatch.setattr(
        playground, "digits", lambda x: digits(x)[: 40 if x == "held_out" else None]
    )
    return digits


def frames(choices, folder, count):
    history = []
    for _ in range(count):
        history.append(next_frame(choices, folder, history))
    return history


def test_the_digits_are_small_credited_even_and_held_apart(few_digits_are_measured):
    training, held_out = map(few_digits_are_measured, ("training", "held_out"))
    assert playground.digits_path().stat().st_size <= 3_000_000
    assert "LeCun" in str(np.load(playground.digits_path())["credit"])
    assert (len(training), len(held_out)) == (playground.MOST_IMAGES, playground.HELD_OUT)
    assert training.labels[:100].bincount().tolist() == [10] * 10
    seen, unseen = ({x.tobytes() for x in each.pixels.numpy()} for each in (training, held_out))
    assert not seen & unseen


@pytest.mark.parametrize("choices", [Choices(), Choices("em", reconstructs=False, draws=False)])
def test_a_run_in_frames_is_the_run_that_its_seed_gives_unbroken(choices, tmp_path):
    history = frames(choices, tmp_path, 3)
    whole = Playground(choices, tmp_path / "unused")
    while whole.step < FRAMES[2]:
        whole.take_step()
    saved = load_model(model_path(tmp_path, 2))
    assert torch.equal(saved.W, whole.model.W.half().float()) and saved.rule.name == choices.rule
    assert read_notes(model_path(tmp_path, 2)).best == history[-1] == whole.validation_scores()


@pytest.mark.parametrize(
    "change",
    [
        {"rule": "attention"},
        {"iterations": 1},
        {"rate": 0.1},
        {"reconstructs": False},
        {"draws": False},
        {"images": 100},
        {"seed": 1},
    ],
    ids=str,
)
def test_every_choice_changes_the_run(change, tmp_path):
    runs = [Playground(each, tmp_path) for each in (Choices(), replace(Choices(), **change))]
    for run in runs:
        run.take_step()
    assert not torch.equal(runs[0].model.W, runs[1].model.W)


def test_with_neither_picture_loss_the_decoder_learns_nothing(tmp_path):
    frames(Choices(reconstructs=False, draws=False), tmp_path, 2)
    before, after = (load_model(model_path(tmp_path, n)).state_dict() for n in range(2))
    changed = {name.split(".")[0] for name in before if not before[name].equal(after[name])}
    assert changed == {"conv1", "primary", "W"}


def test_the_last_frame_leaves_a_survey_and_no_state(tmp_path, monkeypatch):
    monkeypatch.setattr(playground, "FRAMES", (0, 1, 2))
    frames(Choices(), tmp_path, 3)
    assert {path.name for path in tmp_path.iterdir()} == {
        *(f"step-{n}.safetensors" for n in range(3)),
        "step-2.survey.npz",
    }
