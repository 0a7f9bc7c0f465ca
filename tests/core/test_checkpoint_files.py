import json
import os
from dataclasses import asdict

import pytest
import safetensors.torch
import torch

from capsule_core import InputError, load_model
from capsule_core.formats.checkpoint import (
    FORMAT_VERSION,
    read_notes,
    replace_notes,
    save_model,
    weights_hash,
    write_tensors,
)
from capsule_core.formats.training_notes import Notes, Validation
from capsule_core.model.recipe import Recipe
from tests.core.small_networks import ODD, network

HISTORY = (Validation(1, 0.2, 0.1, 30.0, 0.3, None), Validation(2, 0.3, 0.1, 20.0, 0.4, 0.5))


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "model.safetensors"
    save_model(network(ODD), path)
    return path


def rewrite(path, change):
    with safetensors.safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["capsule_lab"])
    weights = safetensors.torch.load(path.read_bytes())
    change(header, weights)
    path.write_bytes(safetensors.torch.save(weights, {"capsule_lab": json.dumps(header)}))


def refusal(path, read=load_model):
    with pytest.raises(InputError) as caught:
        read(path)
    assert path.name in str(caught.value)
    return caught.value


def test_a_model_comes_back_with_its_settings_and_half_precision_weights(saved):
    model = load_model(saved)
    assert (model.config, model.training) == (ODD, False)
    for name, weight in network(ODD).state_dict().items():
        assert model.state_dict()[name].equal(weight.half().float())
    assert {w.dtype for w in safetensors.torch.load(saved.read_bytes()).values()} == {torch.float16}
    assert all(w.requires_grad and w.dtype == torch.float32 for w in model.parameters())


def test_a_runs_folder_stands_for_its_model(saved):
    assert weights_hash(load_model(str(saved.parent))) == weights_hash(load_model(saved))


def test_a_file_that_does_not_mention_ink_holds_a_model_for_ink(saved):
    rewrite(saved, lambda header, _: header["config"].pop("ink"))
    assert load_model(saved).config.ink is True


def test_loading_leaves_the_random_generator_alone(saved):
    before = torch.get_rng_state()
    load_model(saved)
    assert torch.get_rng_state().equal(before)


def test_one_changed_weight_changes_the_hash(saved):
    model = load_model(saved)
    model.decoder[0].bias.data[3] += 1e-3
    assert weights_hash(model) != weights_hash(load_model(saved))


def test_a_missing_model_is_named(tmp_path):
    assert refusal(tmp_path / "nothing.safetensors").code == "no_model"


@pytest.mark.parametrize("read", [load_model, read_notes])
@pytest.mark.parametrize("length", [0, 5, 200, -1])
def test_a_truncated_file_is_called_damaged(saved, length, read):
    saved.write_bytes(saved.read_bytes()[:length])
    assert refusal(saved, read).code == "damaged_checkpoint"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, _: header.pop("format_version"), "settings cannot be read"),
        (lambda header, _: header.pop("config"), "settings are not valid"),
        (lambda header, _: header["config"].update(colour=1), "settings are not valid"),
        (lambda header, _: header["config"].update(iterations=10**9), "at most 100"),
        (lambda header, _: header["config"].update(conv_channels=10**9), "do not match"),
        (lambda header, _: header["config"].update(conv_channels=10**30), "do not match"),
        (lambda _, weights: weights.pop("W"), "do not match"),
        (lambda _, weights: weights["W"][0].fill_(torch.nan), "NaN"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused_with_the_cause(saved, change, cause):
    rewrite(saved, change)
    error = refusal(saved)
    assert error.code == "damaged_checkpoint"
    assert cause in str(error)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_pickle_is_called_foreign_and_never_run(tmp_path, zipped):
    class MakesFolderWhenUnpickled:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    path = tmp_path / "model.pt"
    torch.save(MakesFolderWhenUnpickled(), path, _use_new_zipfile_serialization=zipped)
    error = refusal(path)
    assert error.code == "foreign_checkpoint"
    assert "pickle" in str(error)
    assert not (tmp_path / "unpickled").exists()


def test_a_header_whose_length_reads_like_a_pickle_still_loads(saved):
    content = saved.read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    padded = content[8:end].ljust(0x0580)
    saved.write_bytes(len(padded).to_bytes(8, "little") + padded + content[end:])
    assert saved.read_bytes().startswith(b"\x80\x05")
    assert load_model(saved).config == ODD


def test_another_programs_safetensors_are_called_foreign(saved):
    saved.write_bytes(safetensors.torch.save({"W": torch.ones(2)}, {"format": "pt"}))
    assert refusal(saved).code == "foreign_checkpoint"


def test_a_newer_format_asks_for_an_upgrade_whatever_else_changed(saved):
    rewrite(saved, lambda h, _: (h.clear(), h.update(format_version=FORMAT_VERSION + 1)))
    assert refusal(saved).code == "newer_checkpoint"


def test_a_training_state_is_not_taken_for_a_model(saved):
    write_tensors(saved, {"x": torch.ones(1)}, "training state")
    assert refusal(saved).code == "wrong_checkpoint"


@pytest.mark.parametrize("failure", [OSError("No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole_and_no_litter(saved, monkeypatch, failure):
    def fail(_):
        raise failure

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        save_model(network(ODD, seed=1), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_file_without_notes_has_empty_ones(saved):
    assert read_notes(saved) == Notes()
    assert read_notes(saved).best is None


def test_new_notes_come_back_and_leave_the_weights_alone(saved):
    before, notes = weights_hash(load_model(saved)), Notes(Recipe(steps=2), HISTORY, ("x", "y"))
    replace_notes(saved, notes)
    assert read_notes(saved) == notes
    assert read_notes(saved).best == HISTORY[0]
    assert weights_hash(load_model(saved)) == before


@pytest.mark.parametrize(
    "notes",
    [
        "text",
        {"recipe": {"steps": 0}},
        {"recipe": {"alpha": "<b>"}},
        {"history": [{"step": 1}]},
        {"history": [asdict(HISTORY[0]) | {"loss": float("nan")}]},
    ],
)
def test_malformed_notes_are_refused(saved, notes):
    rewrite(saved, lambda header, _: header.update(notes=notes))
    assert refusal(saved, read_notes).code == "damaged_checkpoint"
