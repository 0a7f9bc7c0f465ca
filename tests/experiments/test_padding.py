import base64
import json

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from capsule_core import CapsNetConfig, InputError, read_picture, render_strokes
from capsule_core.experiments.examples import placed
from capsule_core.ink.padding import read_input
from dashboard import cli
from dashboard.calls.inputs import Source

CONFIG = CapsNetConfig(image_size=36, margin=4)
SEVEN = [[(20, 20), (80, 20), (45, 90)]]


@pytest.fixture
def seven(tmp_path):
    picture = Image.new("L", (100, 110), 255)
    ImageDraw.Draw(picture).line(SEVEN[0], fill=0, width=7)
    picture.save(tmp_path / "seven.png")
    return tmp_path / "seven.png"


def test_a_drawing_is_padded_and_not_enlarged():
    assert torch.equal(Source(strokes=SEVEN).image(36, 4), placed(render_strokes(SEVEN), 36))


def test_a_sample_of_the_networks_own_size_stays_as_it_is():
    pixels = torch.randint(256, (1, 36, 36), dtype=torch.uint8)
    source = Source(pixels=base64.b64encode(pixels.numpy().tobytes()).decode())
    assert torch.equal(source.image(36, 4), pixels / 255)


def test_a_picture_is_padded_and_not_enlarged(seven):
    assert torch.equal(read_input(seven, CONFIG), placed(read_picture(seven), 36))


def test_a_finished_pair_is_read_pixel_for_pixel(tmp_path):
    levels = np.zeros((36, 36), np.uint8)
    levels[2:22, 5:8] = levels[14:34, 25:28] = 255
    Image.fromarray(levels).save(tmp_path / "pair.png")
    assert torch.equal(read_input(tmp_path / "pair.png", CONFIG)[0], torch.tensor(levels) / 255)


def test_predict_reads_a_picture_with_the_overlap_model(seven, capsys):
    assert cli.main(["predict", str(seven), "--model", "overlap", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report[0] if isinstance(report, list) else report)["digit"] == 7


@pytest.mark.parametrize("margin", [-1, 14, 1.5])
def test_a_margin_must_leave_room_for_a_digit(margin):
    with pytest.raises(InputError, match="margin"):
        CapsNetConfig(margin=margin)
