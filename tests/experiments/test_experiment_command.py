import struct

import pytest

from capsule_core.experiments import shipped, suite
from capsule_core.experiments.job import JobRun
from dashboard import cli
from dashboard.cli import experiment


def write_idx(folder, split, data):
    folder.mkdir(exist_ok=True)
    for name, tensor in (("images-idx3", data.pixels[:, 0]), ("labels-idx1", data.labels.byte())):
        header = struct.pack(f">HBB{tensor.ndim}I", 0, 8, tensor.ndim, *tensor.shape)
        (folder / f"{split}-{name}-ubyte").write_bytes(header + tensor.numpy().tobytes())


@pytest.fixture
def data(tmp_path, monkeypatch, train, held_out):
    monkeypatch.chdir(tmp_path)
    write_idx(tmp_path / "digits", "train", train)
    write_idx(tmp_path / "digits", "t10k", held_out)
    return tmp_path / "digits"


def test_the_command_offers_every_experiment():
    assert (*suite.NAMES, suite.OVERLAP_MODEL) == cli.EXPERIMENTS


def test_an_experiment_shows_progress_and_names_what_it_wrote(data, tmp_path, capsys):
    assert cli.main(["experiment", "speed", "--quick", "--data", str(data)]) == 0
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert "speed.json" in printed.out
    assert (tmp_path / "runs/experiments-quick/speed.json").is_file()


def test_save_writes_where_the_app_reads(data, tmp_path, monkeypatch):
    monkeypatch.setattr(experiment, "Plan", experiment.quick_plan)
    monkeypatch.setattr(shipped, "results_folder", lambda: tmp_path / "results")
    monkeypatch.setattr(shipped, "networks_folder", lambda: tmp_path / "weights")
    for name in ("overlap", "overlap-model", "routing"):
        assert cli.main(["experiment", name, "--save", "--data", str(data)]) == 0
    assert (tmp_path / "results/overlap.json").is_file()
    assert (tmp_path / "weights/claims/usual_rate.safetensors").is_file()
    assert (tmp_path / "weights/overlap.safetensors").is_file()


def test_agreement_measures_the_shipped_network_and_saves_where_the_app_reads(
    data, tmp_path, monkeypatch
):
    expected = shipped.agreement().model
    monkeypatch.setattr(shipped, "results_folder", lambda: tmp_path / "assets/experiments")
    assert cli.main(["experiment", "agreement", "--save", "--data", str(data)]) == 0
    assert (shipped.agreement().model, shipped.agreement().digits) == (expected, 20)


def test_quick_results_cannot_replace_the_real_ones(capsys):
    with pytest.raises(SystemExit):
        cli.build_parser().parse_args(["experiment", "all", "--quick", "--save"])
    assert "not allowed with" in capsys.readouterr().err


def test_an_interruption_says_how_to_go_on(data, monkeypatch, capsys):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(JobRun, "take_step", interrupt)
    assert cli.main(["experiment", "models", "--quick", "--data", str(data)]) == 130
    assert "Repeat the command" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("splits", "cause"), [(["train", "t10k"], "labelled 0 to 9"), (["t10k"], "test images")]
)
def test_data_that_lacks_a_digit_is_refused(splits, cause, data, train, capsys):
    for split in splits:
        write_idx(data, split, train[train.labels < 9])
    assert cli.main(["experiment", "models", "--quick", "--data", str(data)]) == 1
    assert cause in capsys.readouterr().err
