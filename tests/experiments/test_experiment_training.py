from dataclasses import replace

import pytest
import torch

from capsule_core import InputError
from capsule_core.data.labelled import Labelled
from capsule_core.experiments import fitting, models, workshop
from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import KINDS, build
from capsule_core.experiments.fitting import Fitting
from capsule_core.experiments.muon import orthogonalised
from capsule_core.experiments.plan import Plan, quick_plan


@pytest.mark.parametrize("plan", [Plan().singles, Plan().pairs])
def test_the_three_networks_are_the_same_size_to_one_percent(plan):
    sizes = [encoder_size(build(kind, plan.config, plan.cnn_channels)) for kind in KINDS]
    assert max(sizes) < 1.01 * min(sizes)


def test_routing_off_keeps_every_coupling_even():
    plan = Plan().singles
    network = build("no_routing", plan.config, plan.cnn_channels)
    assert torch.allclose(network.trace(torch.rand(1, 1, 40, 40)).c, torch.tensor(0.1))


@pytest.mark.parametrize("kind", KINDS)
def test_training_computes_the_networks_own_function(kind, make_shop, monkeypatch):
    monkeypatch.setattr(fitting, "precision", lambda: torch.float32)
    shop = make_shop()
    run = Fitting(shop.pair_job(kind), shop.training)
    images = run.batch().images
    assert torch.allclose(fitting._forward(run.network, images), run.network(images), atol=1e-7)


def test_all_three_networks_see_the_same_batches(make_shop):
    shop = make_shop()
    first, *others = (Fitting(shop.pair_job(kind), shop.training).batch() for kind in KINDS)
    assert all(torch.equal(first.parts, each.parts) for each in others)


def test_single_digits_are_padded_and_never_augmented(make_shop):
    shop = make_shop()
    images = Fitting(shop.single_job("cnn", 0, (20, 1), 0.01), shop.training).batch().images
    inner = images[..., 6:-6, 6:-6]
    assert all((shop.training.images == image).flatten(1).all(dim=1).any() for image in inner)
    assert images.count_nonzero() == inner.count_nonzero()


@pytest.mark.parametrize("kind", KINDS)
def test_each_network_learns(kind, make_shop):
    shop = make_shop()
    job = replace(shop.single_job(kind, 0, (100, 60), 0.01), cnn_channels=4, muon=True)
    job = replace(job, config=replace(job.config, conv_channels=4, primary_dim=8))
    assert shop.history(job)[-1].error_rate < 0.3


@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupted_run_resumes_to_the_same_weights(kind, make_shop, monkeypatch):
    monkeypatch.setattr(workshop, "_SAVE_EVERY", 2)

    def interrupt(_title, done, _total):
        if done == 3:
            raise KeyboardInterrupt

    whole, steps = make_shop("whole"), []
    job = whole.pair_job(kind)
    with pytest.raises(KeyboardInterrupt):
        make_shop("broken", progress=interrupt).trained(job)
    resumed = make_shop("broken", progress=lambda _, done, __: steps.append(done))
    assert resumed.history(job) == whole.history(job)
    assert resumed.path(job).read_bytes() == whole.path(job).read_bytes()
    assert steps == [3, 4]


def test_a_network_is_trained_again_only_if_its_settings_change(make_shop):
    reports = []
    shop = make_shop(progress=lambda *report: reports.append(report))
    job = shop.single_job("cnn", 0, (20, 2), 0.01)
    for each in (job, job, replace(job, images=30)):
        shop.trained(each)
    assert len(reports) == 4


def test_the_shipped_pair_network_goes_on_from_the_compared_one(make_shop):
    plan = quick_plan()
    shop = make_shop(plan=replace(plan, pairs=replace(plan.pairs, further_rates=0)))
    job = shop.shipped_pair_job()
    assert torch.equal(shop.trained(job).W, shop.trained(shop.pair_job("capsnet")).W)
    assert [entry.step for entry in shop.history(job)] == [2, 4, 6]


def test_a_damaged_state_is_named(make_shop):
    shop = make_shop()
    job = shop.pair_job("capsnet")
    state = shop.path(job).with_suffix(".state")
    state.parent.mkdir(parents=True)
    state.write_bytes(b"half a file")
    with pytest.raises(InputError, match=state.name):
        shop.trained(job)


def test_the_test_images_have_no_say_in_the_learning_rate(make_shop, held_out):
    wrong = Labelled(torch.zeros_like(held_out.pixels), held_out.labels.roll(1))
    assert models.search(make_shop("a"), "cnn") == models.search(make_shop("b", test=wrong), "cnn")


def test_the_usual_recipe_differs_only_in_the_rate_on_w(finished):
    ours, usual = models.jobs(finished, "capsnet")[0], models.usual_jobs(finished)[0]
    assert usual.recipe.w_rate == 0.001 < ours.recipe.w_rate == 10 * ours.recipe.conv_rate
    assert replace(usual, recipe=replace(usual.recipe, w_rate=ours.recipe.w_rate)) == ours


def test_muon_evens_out_singular_values():
    matrix = torch.randn(4, 50, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalised(matrix * torch.tensor([[30], [10], [3], [1]])))
    assert values.min() > 0.6
    assert values.max() < 1.25
