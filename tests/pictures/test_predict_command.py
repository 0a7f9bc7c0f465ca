import io
import json
import os
import shutil
import sys

import pytest
import torch
from drawn_pictures import FIVE, SEVEN, SIX, TWO, clean, coverage, picture

from capsule_core import CapsNet, CapsNetConfig, load_model, read_picture
from capsule_core.formats.checkpoint import find_model, save_model, shipped_models, weights_hash
from capsule_core.formats.survey import load_survey, survey_path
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
            "digits": [int(lengths.argmax())],
            "labels": [model.config.class_names[lengths.argmax()]],
            "not_sure": True,  # it is untrained
            "warnings": [{"code": "short_capsules", "message": "Not sure: no capsule is long."}],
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


def both_outputs(capsys, *words):
    assert main(["predict", *map(str, words)]) == 0
    line = capsys.readouterr().out
    assert main(["predict", "--json", *map(str, words)]) == 0
    return line, *json.loads(capsys.readouterr().out)


def test_a_clear_digit_has_nothing_after_its_lengths(tmp_path, capsys):
    clean(strokes=SEVEN).save(tmp_path / "a.png")
    line, entry = both_outputs(capsys, tmp_path)
    assert line.endswith(")\n")
    assert (entry["digits"], entry["not_sure"], entry["warnings"]) == ([7], False, [])


def test_two_digits_side_by_side_get_a_warning(tmp_path, capsys):
    ink = coverage(SEVEN, page=(500, 200)) + coverage(SIX, page=(500, 200), corner=(340, 40))
    picture(1 - ink).save(tmp_path / "a.png")
    line, entry = both_outputs(capsys, tmp_path)
    assert "several marks" in line
    assert [warning["code"] for warning in entry["warnings"]] == ["several_marks"]


def test_a_letter_is_read_as_not_sure(tmp_path, capsys):
    clean(strokes=[[(0, 0), (0.25, 1), (0.5, 0.4), (0.75, 1), (1, 0)]]).save(tmp_path / "w.png")
    line, entry = both_outputs(capsys, tmp_path)
    assert "Not sure" in line
    assert entry["not_sure"]


def test_the_overlap_model_names_both_digits(tmp_path, capsys):
    model = load_model("overlap")
    pair = load_survey(find_model("overlap"), weights_hash(model)).clear.images[0]
    picture(pair[0].numpy()).save(tmp_path / "a.png")
    first, second = model(pair[None])[0].norm(dim=-1).topk(2).indices.tolist()
    line, entry = both_outputs(capsys, "--model", "overlap", tmp_path)
    assert f"a.png: {first}  (" in line
    assert line.endswith(f")  and {second}\n")
    assert (entry["digit"], entry["digits"]) == (first, [first, second])


def test_a_damaged_survey_does_not_stop_a_prediction(model_file, tmp_path, capsys):
    copy = tmp_path / "model.safetensors"
    shutil.copy(model_file, copy)
    survey_path(copy).write_bytes(b"PK")
    clean().save(tmp_path / "a.png")
    assert "label" in both_outputs(capsys, "--model", copy, tmp_path)[1]
