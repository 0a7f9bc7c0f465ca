from dataclasses import replace

import pytest
import torch

from capsule_core import InputError
from capsule_core.data.labelled import Labelled
from capsule_core.experiments import arms, run_cache
from capsule_core.experiments import job as jobs
from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import KINDS, WITH_PARTS, build
from capsule_core.experiments.job import JobRun
from capsule_core.experiments.plan import Plan, quick_plan
from capsule_core.training.muon import orthogonalised


def pair_job(cache, kind):
    return arms.on_pairs(cache, kind).job(0.002, 4, 0)


def single_job(cache, kind, images, steps):
    return arms.on_singles(cache, kind, (images, steps)).job(0.01, steps, 0)


def run_of(job, cache):
    return JobRun(job, cache.training, cache.validation_examples(job), cache.folder / "state")


@pytest.mark.parametrize(("arm", "kinds"), [(arms.on_singles, WITH_PARTS), (arms.on_pairs, KINDS)])
def test_the_networks_are_the_same_size_to_one_percent(arm, kinds, make_cache):
    jobs = [arm(make_cache(plan=Plan()), kind).short for kind in kinds]
    sizes = [encoder_size(build(job.kind, job.config, job.cnn_channels)) for job in jobs]
    assert max(sizes) < 1.01 * min(sizes)


def test_routing_off_keeps_every_coupling_even():
    plan = Plan().singles
    network = build("no_routing", plan.config, plan.cnn_channels)
    assert torch.allclose(network.trace(torch.rand(1, 1, 40, 40)).c, torch.tensor(0.1))


@pytest.mark.parametrize("kind", KINDS)
def test_training_computes_the_networks_own_function(kind, make_cache, monkeypatch):
    monkeypatch.setattr(jobs, "precision", lambda: torch.float32)
    cache = make_cache()
    run = run_of(pair_job(cache, kind), cache)
    images = run.batch().images
    assert torch.allclose(jobs._forward(run.model, images), run.model(images), atol=1e-7)


def test_all_three_networks_see_the_same_batches(make_cache):
    cache = make_cache()
    first, *others = (run_of(pair_job(cache, kind), cache).batch() for kind in KINDS)
    assert all(torch.equal(first.parts, each.parts) for each in others)


def test_single_digits_are_padded_and_never_augmented(make_cache):
    cache = make_cache()
    images = run_of(single_job(cache, "cnn", 20, 1), cache).batch().images
    inner = images[..., 6:-6, 6:-6]
    assert all((cache.training.images == image).flatten(1).all(dim=1).any() for image in inner)
    assert images.count_nonzero() == inner.count_nonzero()


@pytest.mark.parametrize("kind", KINDS)
def test_each_network_learns(kind, make_cache):
    cache = make_cache()
    job = replace(single_job(cache, kind, 100, 60), cnn_channels=4, muon=True)
    job = replace(job, config=replace(job.config, conv_channels=4, primary_dim=8))
    assert cache.history(job)[-1].error_rate < 0.3


@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupted_run_resumes_to_the_same_weights(kind, make_cache, monkeypatch):
    monkeypatch.setattr(jobs, "_SAVE_EVERY", 2)

    def interrupt(_title, done, _total):
        if done == 3:
            raise KeyboardInterrupt

    whole, steps = make_cache("whole"), []
    job = pair_job(whole, kind)
    with pytest.raises(KeyboardInterrupt):
        make_cache("broken", progress=interrupt).trained(job)
    resumed = make_cache("broken", progress=lambda _, done, __: steps.append(done))
    assert resumed.history(job) == whole.history(job)
    assert resumed.path(job).read_bytes() == whole.path(job).read_bytes()
    assert steps == [3, 4]


def test_a_network_is_trained_again_only_if_its_settings_change(make_cache):
    reports = []
    cache = make_cache(progress=lambda *report: reports.append(report))
    job = single_job(cache, "cnn", 20, 2)
    for each in (job, job, replace(job, images=30)):
        cache.trained(each)
    assert len(reports) == 4


def test_the_shipped_pair_network_goes_on_from_its_first_cycle(make_cache):
    plan = quick_plan()
    cache = make_cache(
        plan=replace(plan, overlap_model=replace(plan.overlap_model, further_rates=0))
    )
    job = arms.overlap_model_job(cache)
    assert torch.equal(cache.trained(job).W, cache.trained(job.start).W)
    assert [entry.step for entry in cache.history(job)] == [2, 4, 6]


def test_a_damaged_state_is_named(make_cache):
    cache = make_cache()
    job = pair_job(cache, "capsnet")
    state = cache.path(job).with_suffix(".state")
    state.parent.mkdir(parents=True)
    state.write_bytes(b"half a file")
    with pytest.raises(InputError, match=state.name):
        cache.trained(job)


def test_the_test_images_have_no_say_in_the_learning_rate(make_cache, held_out):
    wrong = Labelled(torch.zeros_like(held_out.pixels), held_out.labels.roll(1))
    one, other = (
        arms.on_singles(each, "cnn") for each in (make_cache("a"), make_cache("b", test=wrong))
    )
    assert one.tuning() == other.tuning()


def test_the_usual_recipe_differs_only_in_the_rate_on_w(finished):
    both = (arms.on_singles(finished, "capsnet"), arms.at_usual_rate(finished))
    ours, usual = (arm.job(0.01, 2, 0) for arm in both)
    assert usual.recipe.w_rate == 0.001 < ours.recipe.w_rate == 10 * ours.recipe.conv_rate
    assert replace(usual, recipe=replace(usual.recipe, w_rate=ours.recipe.w_rate)) == ours


def test_muon_evens_out_singular_values():
    matrix = torch.randn(4, 50, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalised(matrix * torch.tensor([[30], [10], [3], [1]])))
    assert values.min() > 0.6
    assert values.max() < 1.25


def test_a_network_that_was_trained_in_another_precision_is_used_and_declared(
    make_cache, monkeypatch
):
    monkeypatch.setattr(run_cache, "precision", lambda: torch.bfloat16)
    job = single_job(make_cache(), "cnn", 20, 2)
    make_cache().trained(job)
    monkeypatch.setattr(run_cache, "precision", lambda: torch.float32)
    reports = []
    cache = make_cache(progress=lambda *report: reports.append(report))
    cache.trained(job)
    assert (reports, cache.precision) == ([], "bfloat16")
    cache.trained(replace(job, images=30))
    assert cache.precision == "bfloat16 and float32"
