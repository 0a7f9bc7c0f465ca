"""train, evaluate and predict, for the network of poses."""

import json
from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image
from sample_data import unipen, write_idx

import capsule_lab as lab
from capsule_core.data.labelled import Labelled
from capsule_core.data.omniglot import read_omniglot
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.model.poses.geometry import angle
from capsule_core.training.pose_batches import make_batch
from capsule_core.training.pose_training import PoseRecipe, PoseRun
from dashboard.cli import evaluate_poses, main
from tests.core.drawn_sheets import number, off_by, sheet, strokes, write_omniglot

TEN = torch.stack([sheet((d, 14, 14, 0, 18), height=28, width=28) for d in "0123456789"])
DIGITS = Labelled((TEN * 255).byte(), torch.arange(10))


@pytest.fixture
def data(tmp_path):
    pixels, labels = DIGITS.pixels[:, 0].numpy(), np.arange(10, dtype=np.uint8)
    write_idx(tmp_path / "digits", "train", np.tile(pixels, (12, 1, 1)), np.tile(labels, 12))
    write_idx(tmp_path / "digits", "t10k", pixels, labels)


def test_a_batch_is_upright_and_its_parts_lie_on_the_ink():
    batch = make_batch(DIGITS, 12, torch.Generator().manual_seed(0))
    x, y = batch.places.long().unbind(-1)
    assert (batch.images[torch.arange(10)[:, None], 0, y, x] > 0).all()
    assert not angle(batch.poses).any()


def test_training_lowers_the_loss():
    losses = list(PoseRun(PoseRecipe(steps=30, batch_size=8), DIGITS).train())
    assert np.mean(losses[-5:]) < 0.85 * np.mean(losses[:5])


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    unbroken, first, second = (PoseRun(PoseRecipe(4, 4), DIGITS) for _ in range(3))
    list(unbroken.train())
    list(islice(first.train(), 2))
    first.save(tmp_path)
    second.resume(tmp_path)
    list(second.train())
    assert all(map(torch.equal, unbroken.net.parameters(), second.net.parameters()))


def test_train_writes_a_model_that_loads_and_keeps_it_from_a_second_run(data, fails):
    command = "train --network poses --data digits --steps 2 --batch-size 4"
    assert main(command.split()) == 0
    assert isinstance(lab.load_model("runs/digits-poses"), lab.PoseNet)
    assert "--resume" in fails(command)
    assert "other data or flags" in fails(f"{command} --resume --seed 1")
    assert "--rule does not apply" in fails(f"{command} --rule em")


def test_omniglots_y_points_up(tmp_path):
    write_omniglot(tmp_path / "o.zip")
    heart = read_omniglot(tmp_path / "o.zip")["a0"][0][0]
    np.testing.assert_allclose(heart[0], next(strokes("heart", 0, 0, 0, 60)))


def test_evaluate_measures_every_goal(data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(evaluate_poses, "_TRIALS", 1)
    write_omniglot(tmp_path / "o.zip")
    (tmp_path / "pen.txt").write_text(unipen(range(1, 4)))
    command = "evaluate --model poses --data digits --pen-data pen.txt --symbol-data o.zip --json"
    assert main(command.split()) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["model"] == weights_hash(lab.load_model("poses"))
    counts = {"one_digit": 10, "three_digits": 9, "number_digits": 8, "pen": 2, "taught_3": 5}
    assert {key: report[key]["count"] for key in counts} == counts
    assert all(report[key]["hits"] >= count - 1 for key, count in counts.items())
    assert report["angle_error"] < 15
    assert report["scrambled_3"] > 0.9


@pytest.mark.parametrize(("zoom", "pen"), [(1, 2.2), (10, 0.6)])
def test_predict_lists_every_digit_where_it_is_in_the_picture(capsys, zoom, pen):
    things = [*number("4796", 180, middle=(70, 30)), ("6", 160, 60, 160)]
    drawn = [zoom * stroke for thing in things for stroke in strokes(*thing)]
    ink = lab.render_sheet(drawn, 90 * zoom, 190 * zoom, pen=pen * zoom)[0]
    Image.fromarray((235 - 200 * ink).byte().numpy()).save("a.png")
    assert main(["predict", "--model", "poses", "a.png"]) == 0
    first, *rest = capsys.readouterr().out.splitlines()
    assert (first, len(rest)) == ("a.png: 4796, 9 or 6", 5)

    assert main(["predict", "--model", "poses", "--json", "a.png"]) == 0
    (found,) = json.loads(capsys.readouterr().out)
    four = found["wholes"][found["numbers"][0]["wholes"][0]]
    assert (four["name"], off_by(four["angle"], 180) < 20) == ("4", True)
    place = [four[key] / zoom for key in ("x", "y", "size")]
    assert place == pytest.approx([things[0][1], 30, 25], abs=5)


def test_predict_says_that_a_picture_is_blank(fails):
    Image.new("L", (60, 40), 255).save("blank.png")
    assert "no ink" in fails("predict --model poses blank.png")


@pytest.mark.parametrize("command", ["trace a.png --out t.npz", "site out", "serve --no-browser"])
def test_commands_for_a_capsnet_say_so(fails, command):
    assert "needs a CapsNet" in fails(f"{command} --model poses")
