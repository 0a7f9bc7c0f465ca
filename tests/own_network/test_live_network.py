import csv
import json
import math
import sys

import pytest
import torch

import capsule_lab as lab
from capsule_core.own_network.capturing.network import load_network
from capsule_core.own_network.importing import names_code
from dashboard.cli import main
from tests.own_network.networks import Net, textbook, wrong_axis
from tests.training.sample_data import write_idx_set

IMAGES = torch.rand(12, 1, 8, 8, generator=torch.Generator().manual_seed(0))
LABELS = torch.arange(12) % 5


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_live_network_keeps_its_mistake_and_never_gains_an_iteration():
    network = lab.CapturedNetwork(wrong_axis(), 8)
    whole = network.trace(IMAGES[:1], 10)
    assert (whole.iterations, network.iterations, network.class_names) == (3, 3, tuple("01234"))
    assert network.trace(IMAGES[:1], 2).c.equal(whole.c[:, :2])
    assert lab.check(whole)[0].code == "softmax_over_inputs"


def test_the_module_gets_prepared_images_and_the_trace_keeps_the_drawn_ones():
    net = Net(textbook())
    trace = lab.CapturedNetwork(net, 8, prepare=lambda x: x.sub_(0.5)).trace(IMAGES)
    assert trace.images.equal(IMAGES)
    assert trace.v.equal(lab.capture(net, IMAGES - 0.5).v)


@pytest.fixture
def factories(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "my_nets.py").write_text(
        "import capsule_lab as lab\n"
        "from tests.own_network.networks import Net, wrong_axis\n"
        "def small(): return lab.CapturedNetwork(wrong_axis(), 8)\n"
        "def nothing(): pass\n"
    )
    yield
    sys.modules.pop("my_nets", None)


def test_a_factory_is_found_in_the_current_folder(factories):
    assert load_network("my_nets:small").image_size == 8
    assert not any(map(names_code, ["mnist", "runs/a:b", r"C:\runs", "a:"]))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("my_nets", "package.module:factory"),
        ("no_nets:small", "No module named 'no_nets'"),
        ("my_nets:large", "no attribute 'large'"),
        ("my_nets:Net", "with no arguments failed"),
        ("my_nets:nothing", "not NoneType"),
        ("my_nets:wrong_axis", r"28, 28.*CapturedNetwork\(module, image_size"),
    ],
)
def test_a_factory_that_fails_is_refused_with_the_cause(factories, name, cause):
    with pytest.raises(lab.InputError, match=f"(?s){cause}"):
        load_network(name)


def test_the_table_has_each_images_own_numbers(tmp_path):
    names = ("=1+1", "猫", "a,b", "d", "e")
    network = lab.CapturedNetwork(Net(textbook(iterations=9), 5, 2), 8, class_names=names)
    network.module.digits.W.data *= 10  # so that routing changes some winners
    batches = zip(IMAGES.split(7), LABELS.split(7), strict=True)
    scores = lab.measure_routing(network, batches, tmp_path / "r.csv")

    trace, rows = network.trace(IMAGES), table(tmp_path / "r.csv")
    winners = trace.lengths.argmax(dim=-1)
    changed = winners[:, 0] != winners[:, -1]
    assert 0 < scores.winner_changed == changed.sum() < scores.count == 12
    assert scores.accuracy == pytest.approx((winners == LABELS[:, None]).double().mean(0).tolist())
    assert [row["label"] for row in rows[:3]] == ["'=1+1", "猫", "a,b"]
    for n, row in enumerate(rows):
        c = trace.c[n, -1]
        assert row["answer"].lstrip("'") == names[winners[n, -1]]
        entropy = -c.xlogy(c).sum() / len(c) / math.log(2)
        expected = n, trace.lengths[n, -1, 1], c.max(), entropy, changed[n]
        columns = "image", "length_猫", "largest_c", "entropy", "winner_changed"
        for column, number in zip(columns, expected, strict=True):
            assert float(row[column]) == pytest.approx(float(number), abs=1e-4)


@pytest.mark.parametrize("last", [(IMAGES, LABELS + 1), (IMAGES, LABELS[:3]), IMAGES])
def test_a_bad_batch_leaves_the_old_table(tmp_path, last):
    (tmp_path / "r.csv").write_text("old")
    with pytest.raises(lab.InputError):
        lab.measure_routing(Net(textbook()), [(IMAGES, LABELS), last], tmp_path / "r.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_evaluate_writes_the_table_and_agrees_with_its_own_count(tmp_path, capsys):
    write_idx_set(tmp_path / "data", range(10))
    command = ["evaluate", "--data", str(tmp_path / "data"), "--routing", str(tmp_path / "r.csv")]
    assert main([*command, "--json"]) == 0
    report, rows = json.loads(capsys.readouterr().out), table(tmp_path / "r.csv")
    wrong = sum(row["label"] != row["answer"] for row in rows)
    assert (len(rows), wrong) == (report["test"]["count"], report["test"]["mistakes"])
    assert report["routing"]["accuracy"][2] == pytest.approx(1 - wrong / len(rows))
    assert main(command) == 0
    assert "Accuracy after iteration 3" in capsys.readouterr().out
