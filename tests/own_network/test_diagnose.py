import copy
import gc
import random
import re

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import capsule_lab as lab
from capsule_core.analysis.silence import silent
from capsule_core.own_network.checking.finding import ASIDES, DIFFERENCES, OTHER_RULE
from capsule_core.own_network.diagnosing.remarks import REMARKS
from capsule_core.training.voting import VoteTally
from dashboard.cli import main
from dashboard.text import catalogue
from tests.own_network import other_networks as other
from tests.own_network.other_networks import RULES, SENTENCES, Colour, Text, cells, pictures
from tests.training.sample_data import write_idx_set

IMAGES, LABELS = pictures(40), torch.arange(40) % 5
BATCHES = [(IMAGES, LABELS)]


def found(net, batches=BATCHES):
    return [(each.layer, each.code) for each in lab.diagnose(net, batches).findings]


def once(votes):
    return other.dynamic(votes, 1)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_a_sound_network_gets_no_finding(mode):
    with mode():
        report = lab.diagnose(Colour(), BATCHES)
    assert (report.findings, report.count) == ([], 40)
    assert "Nothing wrong" in str(report)


@pytest.mark.parametrize("head", [None, 5])
@pytest.mark.parametrize("layer", [0, 1])
def test_holding_a_layer_even_changes_the_answers_that_one_iteration_would(layer, head):
    net, even = Colour(scale=2, head=head), Colour(scale=2, head=head)
    [even.parts, even.classes][layer].route = once
    answers, if_even = net(IMAGES).argmax(dim=1), even(IMAGES).argmax(dim=1)
    report = lab.diagnose(net, [(IMAGES, answers)])
    changed = float((answers != if_even).float().mean())
    assert changed > 0
    assert report.layers[layer].answers_changed == pytest.approx(changed)
    assert (report.accuracy, report.layers[layer].accuracy_if_even) == pytest.approx(
        (1, 1 - changed)
    )


def test_fixed_wiring_is_uneven_and_does_not_vary():
    def wired(votes):
        c = (9 * torch.eye(*votes.shape[1:3])[torch.arange(votes.shape[1]) % 5]).softmax(1)
        return lab.squash((c[..., None] * votes).sum(1))

    fixed, routed = (lab.diagnose(x, BATCHES).layers[0] for x in (Colour(wired), Colour(scale=3)))
    assert (fixed.unevenness, fixed.variation) == pytest.approx((1, 0), abs=0.01)
    assert routed.variation > 0.1


def test_silent_voters_are_those_that_no_batch_makes_long():
    net = Colour()
    net.conv.weight.data[4:] *= 0.2
    net.conv.bias.data[4:] = 0
    net.parts.W.data[:, 3] = 0
    first, second = lab.diagnose(net, IMAGES.split(7)).layers
    lengths = cells(net.conv(IMAGES)).norm(dim=-1)
    assert first.silent == (lengths.amax(dim=0) < 0.1).nonzero()[:, 0].tolist() != []
    assert 3 in second.silent


def test_the_size_of_the_batches_changes_no_measure():
    whole, single = (lab.diagnose(Colour(scale=2), IMAGES[:6].split(n)).layers for n in (6, 1))
    for name in ("unevenness", "variation", "answers_changed", "winner_cosine", "mean_length"):
        assert getattr(whole[1], name) == pytest.approx(getattr(single[1], name), abs=1e-4)


@pytest.mark.parametrize(("scale", "code"), [(10, "saturated"), (0.05, "vanishing")])
def test_following_the_advice_on_w_cures_the_lengths(scale, code):
    net = Colour(scale=scale)
    assert (0, code) in found(net)
    for layer in (0, 1):
        for each in lab.diagnose(net, BATCHES).findings:
            if (each.layer, each.code) == (layer, code):
                factor = float(each.details["factor"].replace(",", ""))
                W = net.get_parameter(each.details["weights"])
                W.data *= factor if code == "vanishing" else 1 / factor
    assert {name for _, name in found(net)} <= {"routing_is_even"}


def test_a_w_of_zeros_is_blamed_and_the_layer_after_it_is_not():
    net = Colour()
    net.parts.W.data.zero_()
    first, second = (x for x in lab.diagnose(net, BATCHES).findings if x.code == "vanishing")
    assert "parts.W starts at zero" in first.message
    assert "classes.W" not in second.message


def test_a_detach_kills_the_gradient_of_the_layer_below():
    net = Colour()
    net.parts.route = lambda votes: other.dynamic(votes).detach()
    (finding,) = lab.diagnose(net, BATCHES).findings
    assert (finding.layer, finding.code, finding.got) == (0, "vanishing", 0)
    assert found(net, [IMAGES]) == []  # a gradient needs labels


def test_one_iteration_routes_evenly():
    assert found(Colour(once, 2)) == [(0, "routing_is_even"), (1, "routing_is_even")]


def by_place(maps):
    return maps.unflatten(1, (2, 4)).permute(0, 1, 3, 4, 2).flatten(1, 3)


def paper_squash(s, dim=-1):
    square = (s * s).sum(dim, keepdim=True)
    return square / (1 + square) * s / torch.sqrt(square + 1e-8)


PRIMARIES = {
    "right": (lambda m: paper_squash(by_place(m)), None),
    "squashed in place": (
        lambda m: lab.squash(m.unflatten(1, (2, 4)), 2).movedim(2, -1).flatten(1, 3),
        None,
    ),
    "each type alone": (
        lambda m: torch.cat([lab.squash(x.flatten(2).mT) for x in m.chunk(2, 1)], 1),
        None,
    ),
    "each dimension alone": (
        lambda m: lab.squash(torch.cat([x.reshape(len(m), -1, 1) for x in m.chunk(4, 1)], 2)),
        None,
    ),
    "another squash": (lambda m: other.exponential_squash(by_place(m.relu())), None),
    "unit length": (lambda m: nn.functional.normalize(by_place(m), dim=-1), None),
    "gated": (lambda m: cells(m * m.mean(dim=(2, 3), keepdim=True).sigmoid()), None),
    "shifted after": (lambda m: cells(m) + torch.linspace(0, 0.1, 4), None),
    "over capsules": (lambda m: paper_squash(by_place(m), 1), "primary_squash_wrong_axis"),
    "over all": (
        lambda m: lab.squash(by_place(m).flatten(1)).view(-1, 24, 4),
        "primary_squash_wrong_axis",
    ),
    "over channels": (lambda m: by_place(lab.squash(m, 1)), "primary_squash_wrong_axis"),
    "over one number": (
        lambda m: paper_squash(by_place(m)[..., None])[..., 0],
        "primary_squash_wrong_axis",
    ),
    "unsquashed": (by_place, "primary_not_squashed"),
    "reshaped": (lambda m: lab.squash(m.view(len(m), -1, 4)), "primary_mixes_places"),
}


@pytest.mark.parametrize("case", PRIMARIES)
def test_a_fault_of_the_primary_capsules_is_named_and_no_other(case):
    primary, code = PRIMARIES[case]
    faults = [each for each in found(Colour(primary=primary)) if each[1].startswith("primary")]
    assert faults == ([(0, code)] if code else [])


@pytest.mark.parametrize(
    "net",
    [
        other.Em(),
        other.SelfRouting(),
        *(Colour(RULES[x][0], 0.7, head=5) for x in ("attention", "k-means", "spherical k-means")),
    ],
)
def test_another_rule_gets_a_report_and_no_repair(net):
    report = lab.diagnose(net, BATCHES)
    assert {each.code for each in report.findings} - {"routing_is_even"} == {"other_rule"}
    assert report.accuracy == pytest.approx((net(IMAGES).argmax(1) == LABELS).float().mean())
    assert all(each.gradient > 0 and each.unevenness > 0 for each in report.layers)


def test_a_convolutional_layer_is_measured_over_its_places():
    report = lab.diagnose(other.Convolutional(), BATCHES)
    assert [(each.places, each.voters) for each in report.layers] == [(12, 3), (1, 60)]
    assert report.findings == []


def test_texts_may_differ_in_length_and_padding_is_never_heard():
    batches = [{"tokens": SENTENCES[:2, :4], "labels": [0, 1]}, (SENTENCES[:2], [0, 1])]
    report = lab.diagnose(Text(), batches)
    assert (report.findings, report.layers[0].silent, report.count) == ([], [6], 4)


def test_our_own_network_gets_the_measures_of_evaluate(shipped):
    images = torch.stack([lab.render_strokes([[(0, 0), (10, n), (4, 14)]]) for n in range(5)])
    u = shipped.primary_capsules(images)
    votes = VoteTally(shipped)
    votes.add(images, LABELS[:5], u, *shipped.outputs(u))
    for net in (shipped, nn.Sequential(shipped)):
        (layer,) = lab.diagnose(net, [(images, LABELS[:5])]).layers
        assert layer.silent == silent(votes.longest)
        for name in ("winner_cosine", "runner_up_cosine", "half_support_voters"):
            assert getattr(layer, name) == pytest.approx(getattr(votes.scores, name), abs=1e-3)


def test_memory_does_not_grow_with_the_data():
    def batches():
        for _ in range(12):
            gc.collect()
            alive.append(sum(type(each) is torch.Tensor for each in gc.get_objects()))
            yield IMAGES[:8]

    alive = []
    lab.diagnose(Colour(), batches())
    assert alive[-1] <= alive[2]


@pytest.mark.parametrize(
    ("batches", "code"),
    [([], "too_little_data"), (3, "bad_batches"), ([(IMAGES, LABELS + 1)], "bad_labels")],
)
def test_bad_batches_are_refused(batches, code):
    with pytest.raises(lab.InputError) as raised:
        lab.diagnose(Colour(), batches)
    assert raised.value.code == code


def test_a_history_leaves_training_the_same_bit_for_bit():
    def trained(is_recorded):
        net = nn.Sequential(nn.BatchNorm2d(3), nn.Dropout(0.2), Colour())
        random.seed(0)
        np.random.seed(0)
        shuffler = torch.Generator().manual_seed(0)
        loader = DataLoader(TensorDataset(IMAGES, LABELS), 10, shuffle=True, generator=shuffler)
        history = lab.History(net, loader, limit=12) if is_recorded else None
        optimiser = torch.optim.SGD(net.parameters(), 0.5)
        for step, (images, labels) in enumerate(loader):
            noise = random.random() + np.random.rand()
            nn.functional.cross_entropy(noise * net(images), labels).backward()
            if is_recorded:
                history.record(step)
            optimiser.step()
        return copy.deepcopy(net.state_dict()), history

    (plain, _), (recorded, history) = trained(False), trained(True)
    torch.testing.assert_close(plain, recorded, rtol=0, atol=0)
    assert (history.steps, history.reports[0].count) == ([0, 1, 2, 3], 12)
    assert len({each.layers[0].mean_length for each in history}) == 4


def test_a_page_has_the_same_words_as_python():
    groups = {"asides": ASIDES, "differences": DIFFERENCES, "remarks": REMARKS}
    for group, sentences in groups.items():
        for name, words in sentences.items():
            on_page = catalogue("en")[f"findings.{group}.{name}"]
            assert re.sub(r"\{\w+\|\w+\|(\w+)\}", r"\1", on_page) == words  # in the plural
    assert catalogue("en")["findings.other_rule"] == OTHER_RULE


def too_loud():
    """A factory, with its own batches."""
    return Colour(scale=10), BATCHES


def test_the_command_diagnoses_a_factory_and_a_checkpoint(tmp_path, capsys):
    page = tmp_path / "report.html"
    assert main(["diagnose", "--model", f"{__name__}:too_loud", "--out", str(page)]) == 0
    assert "[saturated] parts:" in capsys.readouterr().out
    assert page.read_text(encoding="utf-8").startswith("<!doctype html>")
    write_idx_set(tmp_path / "data", range(10))
    assert main(["diagnose", "--data", str(tmp_path / "data"), "--limit", "6"]) == 0
    assert "mnist on 6 inputs, accuracy" in capsys.readouterr().out
