import io
import json
import os
import sys

import pytest
import torch
from drawn_pictures import FIVE, SEVEN, SIX, TWO, clean

from capsule_core import CapsNet, CapsNetConfig, load_model, read_picture
from capsule_core.checkpoint import save_model, shipped_models
from dashboard.cli import main


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    config = CapsNetConfig(
        image_size=20,
        conv_channels=4,
        primary_types=2,
        class_names=("coat", "靴", "bag\x1b[2J"),
        decoder_widths=(8,),
        ink=False,
    )
    path = tmp_path_factory.mktemp("model") / "clothes.safetensors"
    save_model(CapsNet(config), path)
    return path


@pytest.fixture
def predict(model_file, capsys):
    def run(*words):
        status = main(["predict", "--model", str(model_file), *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.skipif("mnist" not in shipped_models(), reason="needs the shipped weights")
def test_the_shipped_model_reads_a_folder_of_drawings(tmp_path, capsys):
    for digit, strokes in {2: TWO, 5: FIVE, 6: SIX, 7: SEVEN}.items():
        clean(strokes=strokes).save(tmp_path / f"{digit}.png")
    assert main(["predict", "--json", str(tmp_path)]) == 0
    assert [entry["digit"] for entry in json.loads(capsys.readouterr().out)] == [2, 5, 6, 7]


def test_json_follows_the_models_size_ink_and_class_names(predict, model_file, tmp_path):
    clean().save(path := tmp_path / "a.png")
    model = load_model(model_file)
    with torch.no_grad():
        lengths = model(read_picture(path, size=20, ink=False)[None])[0].norm(dim=-1)
    status, out, _ = predict("--json", path)
    assert status == 0
    assert json.loads(out) == [
        {
            "file": str(path),
            "digit": int(lengths.argmax()),
            "label": model.config.class_names[lengths.argmax()],
            "lengths": pytest.approx(lengths.tolist(), rel=1e-4),
        }
    ]


def test_bad_files_are_reported_and_do_not_stop_the_batch(predict, tmp_path):
    (tmp_path / "a.png").touch()
    clean().save(tmp_path / "b.png")
    (tmp_path / "bare").mkdir()
    paths = tmp_path / "gone.png", tmp_path / "bare", tmp_path

    status, out, _ = predict("--json", *paths)
    codes = [entry.get("error", {}).get("code") for entry in json.loads(out)]
    assert (status, codes) == (1, ["no_file", "no_pictures", "empty_file", None])

    status, out, err = predict(*paths)
    assert (status, len(out.splitlines()), len(err.splitlines())) == (1, 1, 3)
    assert "a.png: The file is empty." in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_stay_harmless_text(predict, tmp_path):
    clean().save(tmp_path / ("七\n\x1b[31m\u202e" + os.fsdecode(b"\xff") + ".png"))
    _, out, _ = predict(tmp_path)
    assert r"七\n\x1b[31m\u202e\udcff.png" in out
    assert out.removesuffix("\n").isprintable()

    _, out, _ = predict("--json", tmp_path)
    assert json.loads(out)[0]["file"].endswith("七\n\x1b[31m\u202e\\udcff.png")


def test_a_terminal_that_lacks_a_script_gets_escapes(model_file, tmp_path, monkeypatch):
    clean().save(tmp_path / "七.png")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    assert main(["predict", "--model", str(model_file), str(tmp_path)]) == 0
    assert rb"\u4e03.png" in written.getvalue()
