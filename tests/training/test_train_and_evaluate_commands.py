import json
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from capsule_core import load_model
from capsule_core.data import arrays
from capsule_core.formats.checkpoint import read_notes, save_model, weights_hash
from capsule_core.formats.survey import load_survey
from capsule_core.model.config import PARTS
from capsule_core.model.recipe import PARTS_RECIPE
from capsule_core.training.trainer import Run
from dashboard.cli import main
from tests.core.small_networks import network
from tests.training.sample_data import unipen, write_class_folders, write_idx_set

TRAIN = "train --conv-channels 4 --primary-types 2 --class-dim 5 --steps 3 --batch-size 8"


@pytest.fixture
def succeeds(capsys):
    def run(command):
        status, printed = main(command.split()), capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run


def survey_of(folder):
    return load_survey(Path(folder, "model.safetensors"), weights_hash(load_model(folder)))


def test_digits_and_pen_strokes_train_and_evaluate(succeeds):
    write_idx_set(Path("digits"), range(10))
    Path("pen.txt").write_text(unipen(range(1, 6)))
    trained = succeeds(f"{TRAIN} --data digits --pen-data pen.txt --seed 5")
    assert "110 images to train on and 10 to validate on" in trained.out
    assert "3/3" in trained.err
    assert load_model("runs/digits").config.ink
    notes = read_notes("runs/digits")
    assert (notes.recipe.seed, notes.recipe.batch_size) == (5, 8)
    assert notes.best.pen_error_rate is not None

    evaluate = "evaluate --model runs/digits --data digits --pen-data pen.txt"
    report, survey = json.loads(succeeds(f"{evaluate} --json").out), survey_of("runs/digits")
    assert (report["model"], report["validation"]) == (survey.model, None)
    assert (report["test"]["count"], report["pen"]["count"]) == (40, 2)
    assert report["test"]["mistakes"] == 40 - survey.confusion.trace()
    assert report["median_largest_coupling"] == survey.largest_coupling
    assert f"({report['test']['mistakes']} of 40)" in succeeds(evaluate).out


def test_the_network_of_parts_brings_its_own_sizes_and_recipe(succeeds, fails):
    write_idx_set(Path("digits"), range(10))
    train = "train --data digits --steps 2 --conv-channels 4 --ink"
    assert "25 primary capsules" in succeeds(f"{train} --network parts").out
    assert load_model("runs/digits-parts").config == replace(PARTS, conv_channels=4)
    assert read_notes("runs/digits-parts").recipe == replace(PARTS_RECIPE, steps=2)
    assert "encoder was parts and is now paper" in fails(
        f"{train} --resume --out runs/digits-parts"
    )

    evaluate, survey = (
        "evaluate --model runs/digits-parts --data digits",
        survey_of("runs/digits-parts"),
    )
    votes, text = json.loads(succeeds(f"{evaluate} --json").out)["votes"], succeeds(evaluate).out
    assert votes["half_support_voters"] == survey.half_support_voters
    assert votes["routing_changes_winner"] == survey.routing_changes_winner
    assert f"{votes['winner_cosine']:.2f} for the winner" in text


def test_evaluating_in_parts_gives_the_same_scores(succeeds, monkeypatch):
    write_idx_set(Path("digits"), range(10))
    save_model(network(), "own/model.safetensors")
    whole = json.loads(succeeds("evaluate --model own --data digits --json").out)
    monkeypatch.setattr(arrays, "PART", 7)
    parts = json.loads(succeeds("evaluate --model own --data digits --json").out)
    for name in ("test", "median_largest_coupling", "votes"):
        assert parts[name] == pytest.approx(whole[name], rel=1e-4)


def test_any_idx_data_set_shapes_the_network(succeeds):
    write_idx_set(Path("letters"), [1, 2, 26], size=16, prefix="emnist-letters-", test="test")
    succeeds(f"{TRAIN} --data letters --out run --primary-dim 3 --iterations 2 --class-names A B Z")
    model = load_model("run")
    config = model.config
    assert (config.class_names, config.image_size, config.ink) == (("A", "B", "Z"), 16, False)
    assert (config.kernel_size, config.iterations, model.W.shape) == (5, 2, (32, 3, 5, 3))
    assert survey_of("run").confusion.sum(dim=1).tolist() == [4, 4, 4]
    assert "of 12)" in succeeds("evaluate --model run --data letters").out


def test_two_pictures_of_each_class_are_enough(succeeds):
    write_class_folders(Path("pets"), ["cat", "dog", "owl"], each=2)
    Path("pets/dog/torn.png").write_bytes(b"\x89PNG")
    trained = succeeds(f"{TRAIN} --data pets --image-size 12 --kernel-size 3")
    assert str(Path("pets/dog/torn.png")) in trained.err
    assert load_model("runs/pets").config.class_names == ("cat", "dog", "owl")
    assert survey_of("runs/pets").split == "validation"
    report = succeeds("evaluate --model runs/pets --data pets").out
    assert "Validation error" in report
    assert "of 3)" in report


def test_another_folder_of_pictures_is_all_test_data(succeeds, fails):
    write_class_folders(Path("pets"), ["cat", "dog", "owl"], each=2)
    write_class_folders(Path("new"), ["dog", "owl"], each=4, seed=1)
    succeeds(f"{TRAIN} --data pets --class-names Katze Hund Eule")
    evaluated = succeeds("evaluate --model runs/pets --data new --json")
    assert json.loads(evaluated.out)["test"]["count"] == 8
    assert "not the set that the model was trained on" in evaluated.err
    assert "only test images" in fails("evaluate --model runs/pets --data new --save")


def test_evaluate_saves_the_survey_that_training_did(succeeds):
    write_class_folders(Path("pets/train"), "ab", each=15)
    write_class_folders(Path("pets/test"), "ab", each=3, seed=1)
    succeeds(f"{TRAIN} --data pets")
    from_training = survey_of("runs/pets")
    Path("runs/pets/model.survey.npz").unlink()
    succeeds("evaluate --model runs/pets --data pets")
    assert survey_of("runs/pets") is None
    assert json.loads(succeeds("evaluate --model runs/pets --data pets --save --json").out)["test"]
    assert survey_of("runs/pets").poses.equal(from_training.poses)
    assert survey_of("runs/pets").confusion.equal(from_training.confusion)


def test_a_model_without_notes_can_be_surveyed(succeeds):
    write_idx_set(Path("digits"), range(10), test=None)
    save_model(network(), "own/model.safetensors")
    succeeds("evaluate --model own --data digits --save")
    assert (survey_of("own").split, len(survey_of("own").poses)) == ("validation", 10)


def test_ctrl_c_stops_between_steps_and_resume_gives_the_same_model(succeeds, capsys, monkeypatch):
    write_idx_set(Path("bars"), range(3), size=12)
    succeeds(f"{TRAIN} --data bars --out whole")
    take_step, handler = Run.take_step, signal.getsignal(signal.SIGINT)

    def interrupted(run):
        signal.raise_signal(signal.SIGINT)
        return take_step(run)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "take_step", interrupted)
        assert main(f"{TRAIN} --data bars".split()) == 130
    assert "Stopped after step 1" in capsys.readouterr().out
    assert signal.getsignal(signal.SIGINT) is handler
    succeeds(f"{TRAIN} --data bars --resume")
    assert survey_of("runs/bars").model == survey_of("whole").model


def test_a_finished_run_is_never_overwritten_and_resuming_it_restores_its_survey(succeeds, fails):
    write_idx_set(Path("bars"), range(3), size=12)
    succeeds(f"{TRAIN} --data bars")
    before = Path("runs/bars/model.safetensors").read_bytes()
    assert "--resume" in fails(f"{TRAIN} --data bars --seed 1")
    Path("runs/bars/model.survey.npz").unlink()
    succeeds(f"{TRAIN} --data bars --resume")
    assert Path("runs/bars/model.safetensors").read_bytes() == before
    assert survey_of("runs/bars") is not None


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--resume", "no run to resume"),
        ("--device abacus", "Device 'abacus'"),
        ("--class-names a,b,c", "3 classes (0, 1, 2) and --class-names gives 1"),
        ("--class-names a b a", "must differ"),
        ("--kernel-size 7", "at least 13 pixels wide, not 12"),
        ("--image-size 512", "--image-size"),
        ("--pen-data pen.txt", "classes 0 to 9"),
        ("--pen-data absent.txt", "absent.txt"),
        ("--out pen.txt/run", "pen.txt"),
    ],
)
def test_train_refuses_before_it_writes_anything(fails, flags, cause):
    write_idx_set(Path("bars"), range(3), size=12)
    Path("pen.txt").write_text(unipen(range(3)))
    assert cause in fails(f"{TRAIN} --data bars {flags}")
    assert not Path("runs").exists()


@pytest.mark.parametrize("flags", ["--steps 0", "--seed -1", "--class-dim two", "--step 5"])
def test_a_malformed_flag_is_a_usage_error(flags, capsys):
    with pytest.raises(SystemExit) as stop:
        main(f"train {flags}".split())
    assert stop.value.code == 2
    assert flags.split()[0] in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "Give its --data"),
        ("--data letters", "class '26'"),
        ("--data letters --pen-data pen.txt", "network for ink"),
        ("--model absent", "no model at absent"),
    ],
)
def test_evaluate_refuses_data_that_is_not_the_models(fails, flags, cause):
    write_idx_set(Path("letters"), [1, 2, 26])
    save_model(network(ink=False), "clothes/model.safetensors")
    assert cause in fails(f"evaluate --model clothes {flags}")
