"""Attention and EM routing against float64 NumPy and SciPy, written from their papers in loops."""

import numpy as np
import pytest
import torch
from scipy import special, stats
from torch.testing import assert_close

import capsule_lab as lab
from capsule_core import route
from capsule_core.model import what_if
from tests.core import numpy_oracle
from tests.core.small_networks import images, network

SHAPES = [(7, 3, 4), (25, 10, 16), (1, 2, 1)]


def attention(u_hat):
    inputs, outputs, size = u_hat.shape
    b = np.zeros((inputs, outputs))
    for j in range(outputs):
        scores = u_hat[:, j] @ u_hat[:, j].T / np.sqrt(size)  # every vote against every other
        b[:, j] = scores.sum(axis=1)
    c = special.softmax(b, axis=1)
    s = np.array([c[:, j] @ u_hat[:, j] for j in range(outputs)])
    return [{"b": b, "c": c, "s": s, "v": np.array([numpy_oracle.squash(each) for each in s])}]


def em(u_hat, iterations):
    inputs, outputs, size = u_hat.shape
    power = np.array([np.mean([vote @ vote for vote in votes]) for votes in u_hat])
    R, steps = np.full((inputs, outputs), 1 / outputs), []
    for t in range(iterations):
        counted = R * (power / (1 + power))[:, None]
        mean, variance, active = np.zeros((outputs, size)), np.zeros((outputs, size)), []
        for j in range(outputs):
            mean[j] = np.average(u_hat[:, j], axis=0, weights=counted[:, j])
            squares = (u_hat[:, j] - mean[j]) ** 2
            variance[j] = np.average(squares, axis=0, weights=counted[:, j]) + 0.1
            cost = (
                counted[:, j].sum() / (counted.sum() / outputs) * np.log(variance[j] ** 0.5).sum()
            )
            active.append(special.expit(0.05 * (t + 1) * (-20 - cost)))
        v = np.array([a * m / np.linalg.norm(m) for a, m in zip(active, mean, strict=True)])
        weight = counted / counted.sum(axis=0)
        steps.append({"c": R.copy(), "s": mean, "v": v, "variance": variance, "weight": weight})
        for i in range(inputs):
            densities = stats.norm.pdf(u_hat[i], mean, variance**0.5)
            R[i] = active * stats.gmean(densities, axis=1)
            R[i] /= R[i].sum()
    return steps


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("rule", "oracle"), [("attention", attention), ("em", lambda votes: em(votes, 4))]
)
def test_every_step_is_the_papers(rule, oracle, shape):
    votes = np.random.default_rng(0).normal(0.2, 0.6, shape)
    expected = oracle(votes)
    routing = route(torch.tensor(votes)[None], len(expected), rule)
    for k, step in enumerate(expected):
        for name, values in step.items():
            assert getattr(routing, name)[0, k].numpy() == pytest.approx(values, abs=1e-4), name


@pytest.mark.parametrize("rule", ["attention", "em"])
def test_votes_that_agree_win_over_as_long_ones_that_do_not(rule):
    scattered = torch.nn.functional.normalize(torch.randn(12, 16), dim=-1)
    votes = 2 * torch.stack([scattered, scattered[:1].expand(12, 16)], dim=1)[None]
    routing = route(votes, 3, rule)
    assert routing.lengths[0, -1].argmax() == 1 and (routing.c[0, -1, :, 1] > 0.5).all()


@pytest.mark.parametrize("rule", ["attention", "em"])
def test_a_blank_image_gives_numbers_and_gradients(rule):
    votes = torch.zeros(1, 4, 3, 5, requires_grad=True)
    routing = route(votes, 3, rule)
    routing.v.sum().backward()
    assert not routing.lengths.any() and votes.grad.isfinite().all()


def test_ems_gaussians_are_saved_and_leave_when_another_rule_routes(tmp_path):
    trace = network(rule="em").trace(images(2))
    lab.save_trace(trace, tmp_path / "t.npz")
    opened = lab.load_trace(tmp_path / "t.npz")
    assert opened.rule.name == "em"
    assert_close(opened[1].variance, trace.variance[1:])
    assert_close(torch.einsum("brij,bijd->brjd", opened.weight, opened.u_hat), opened.s)
    again = what_if.rerouted(opened, rule="dynamic")
    assert again.variance is None and again.weight is None
