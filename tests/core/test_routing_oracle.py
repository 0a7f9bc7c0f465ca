import numpy as np
import pytest
import torch

from capsule_core import InputError, route
from tests.core import numpy_oracle
from tests.core.small_networks import ODD, SMALL, images, network


def random_votes(*shape, scale=1.0):
    return torch.from_numpy(np.random.default_rng(0).normal(0, scale, shape))


@pytest.mark.parametrize("iterations", [1, 2, 5])
@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 4, 3), (6, 1, 2), (5, 5, 5), (37, 3, 21)])
@pytest.mark.parametrize("scale", [1e-3, 1, 300])
def test_routing_of_any_votes_matches_the_oracle(shape, iterations, scale):
    u_hat = random_votes(2, *shape, scale=scale)
    routing = route(u_hat, iterations)
    for image in range(2):
        for name, expected in numpy_oracle.route(u_hat[image], iterations).items():
            found = getattr(routing, name)[image]
            np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-12 * scale, err_msg=name)


def test_float32_routing_at_the_papers_size_matches_the_oracle():
    u_hat = random_votes(1, 1152, 10, 16, scale=0.1).float()
    routing = route(u_hat)
    for name, expected in numpy_oracle.route(u_hat[0], 3).items():
        np.testing.assert_allclose(getattr(routing, name)[0], expected, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("config", [SMALL, ODD], ids=["28 pixels", "odd sizes"])
def test_a_whole_trace_matches_the_oracle(config):
    model, image = network(config).double(), images(1, config.image_size).double()
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    u = numpy_oracle.primary_capsules(weights, image[0].numpy(), config.primary_dim)
    u_hat = numpy_oracle.votes(weights["W"], u)
    expected = {"u": u, "u_hat": u_hat, **numpy_oracle.route(u_hat, config.iterations)}

    trace = model.trace(image)
    assert expected["c"][-1].max() > 1.5 / config.classes, "routing did too little to be tested"
    for name, value in expected.items():
        np.testing.assert_allclose(getattr(trace, name)[0], value, atol=1e-10, err_msg=name)
    np.testing.assert_allclose(model.plain(image)[0].detach(), expected["v"][-1], atol=1e-10)


def test_voters_move_towards_the_output_on_which_they_agree():
    u_hat = torch.tensor([[[[2.0, 0], [0, 2]], [[2, 0], [0, -2]]]])
    routing = route(u_hat, 2)
    # s = (2, 0), so v = (0.8, 0) and each agreement is 1.6. The other output's votes cancel.
    assert routing.b[0, 1].flatten().tolist() == pytest.approx([1.6, 0, 1.6, 0])
    assert routing.c[0, 1, :, 0].tolist() == pytest.approx([1 / (1 + np.exp(-1.6))] * 2)


def test_gradients_treat_the_couplings_as_constants():
    u_hat = random_votes(1, 4, 3, 2).requires_grad_()
    routing = route(u_hat)
    routing.s[:, -1].sum().backward()
    torch.testing.assert_close(u_hat.grad, routing.c[:, -1, :, :, None].expand_as(u_hat))


@pytest.mark.parametrize(
    "u_hat",
    [torch.ones(4, 3, 2), torch.ones(1, 4, 3, 2).long(), torch.ones(1, 4, 0, 2), np.ones((1,) * 4)],
    ids=["no batch", "integers", "no outputs", "NumPy"],
)
def test_malformed_votes_are_refused(u_hat):
    with pytest.raises(InputError) as refusal:
        route(u_hat)
    assert refusal.value.code == "bad_votes"


@pytest.mark.parametrize("iterations", [0, -1, 2.5, "3"])
def test_iterations_must_be_a_positive_integer(iterations):
    with pytest.raises(InputError) as refusal:
        route(random_votes(1, 2, 2, 2), iterations)
    assert refusal.value.code == "bad_iterations"


def test_a_numpy_integer_counts_iterations():
    assert route(random_votes(1, 2, 2, 2), np.int64(4)).c.shape[1] == 4
