from dataclasses import replace
from itertools import islice

import pytest
import torch

from capsule_core import InputError, load_model
from capsule_core.data.labelled import Labelled
from capsule_core.data.pen import PenDigit, PenSplit
from capsule_core.formats.checkpoint import read_notes, read_tensors, weights_hash, write_tensors
from capsule_core.formats.survey import load_survey
from capsule_core.model.recipe import Recipe
from capsule_core.training import trainer
from capsule_core.training.batches import batch
from capsule_core.training.evaluation import evaluate
from capsule_core.training.trainer import Run
from tests.core.small_networks import SMALL
from tests.training.sample_data import labelled_bars

DATA = labelled_bars(120, classes=10)
SEVEN = PenDigit(7, 1, [[(0, 0), (60, 0), (20, 100)]])
PEN = PenSplit([SEVEN], [SEVEN], [SEVEN])
RECIPE = Recipe(steps=9, batch_size=20, validate_every=3)


def run_in(folder, data=DATA, pen=PEN, config=SMALL, **changes):
    return Run(folder, data, pen, config, replace(RECIPE, **changes))


def test_training_learns_an_easy_task(tmp_path):
    run = run_in(tmp_path, pen=None, steps=80, validate_every=80, conv_rate=5e-3)
    before = evaluate(run.model, DATA)
    list(run.train())
    after = evaluate(load_model(tmp_path), DATA)
    assert before.error_rate > 0.5
    assert after.error_rate < 0.1
    assert after.reconstruction_error < before.reconstruction_error


def test_the_seed_alone_decides_a_run(tmp_path):
    first, again, other = (list(run_in(tmp_path, steps=2, seed=n).train()) for n in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("stop", "saves", "resumes_at"),
    [(0, True, 0), (4, True, 4), (8, False, 6)],
    ids=["before the first step", "interrupted", "killed between checkpoints"],
)
def test_a_resumed_run_ends_with_the_same_bytes(tmp_path, stop, saves, resumes_at):
    losses = list(run_in(tmp_path / "whole").train())
    stopped = run_in(tmp_path / "parts")
    list(islice(stopped.train(), stop))
    if saves:
        stopped.save_state()

    resumed = run_in(tmp_path / "parts")
    resumed.resume()
    assert list(resumed.train()) == losses[resumes_at:]
    for name in ("model.safetensors", "state.safetensors"):
        assert (tmp_path / "parts" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_a_finished_run_can_be_extended_as_if_it_had_been_planned_so(tmp_path):
    losses = list(run_in(tmp_path / "whole", steps=4, further_steps=4).train())
    assert list(run_in(tmp_path / "parts", steps=4).train()) == losses[:4]
    extended = run_in(tmp_path / "parts", steps=4, further_steps=4)
    extended.resume()
    assert list(extended.train()) == losses[4:]
    assert [entry.step for entry in extended.history] == [3, 4, 6, 8]
    for name in ("model.safetensors", "state.safetensors"):
        assert (tmp_path / "parts" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    with pytest.raises(InputError, match="further_steps was 4 and is now 9"):
        run_in(tmp_path / "parts", steps=4, further_steps=9).resume()


def test_the_second_cycle_depends_on_the_kept_model_alone(tmp_path):
    run = run_in(tmp_path / "whole", steps=4, further_steps=3)
    steps = run.train()
    list(islice(steps, 4))
    fresh = run_in(tmp_path / "fresh", steps=4, further_steps=3)
    fresh.model.load_state_dict(load_model(run.model_path).state_dict())
    fresh.step = 4
    assert list(fresh.train()) == list(steps)


def test_only_the_second_cycle_decays_and_only_the_convolutions(tmp_path):
    run = run_in(tmp_path, steps=1, further_steps=1)
    decays = [[group["weight_decay"] for group in run.optimiser.param_groups] for _ in run.train()]
    assert decays == [[0, 0, 0], [0.1, 0, 0]]


def test_only_the_second_cycle_distorts_a_straight_edge():
    pixels = torch.zeros(20, 1, 28, 28, dtype=torch.uint8)
    pixels[..., :14, :] = 255
    halves, recipe = Labelled(pixels, torch.zeros(20).long()), replace(RECIPE, further_steps=1)

    def curvature(step):
        edges = batch(halves, [], recipe, step, ink=False)[0][:, 0].sum(dim=1)  # (B, columns)
        return (edges[:, 6] - 2 * edges[:, 13] + edges[:, 20]).abs().mean()

    assert curvature(recipe.steps - 1) < 0.2
    assert curvature(recipe.steps) > 0.6


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"steps": 10}, "steps was 9 and is now 10"),
        ({"config": replace(SMALL, class_dim=4)}, "class_dim was 16"),
        ({"data": DATA[:110]}, "data was"),
        ({"pen": None}, "data was"),
    ],
)
def test_a_run_does_not_resume_with_other_settings(tmp_path, change, named):
    run_in(tmp_path).save_state()
    with pytest.raises(InputError, match=named):
        run_in(tmp_path, **change).resume()


@pytest.mark.parametrize("lost", ["model/W", "adam/4/exp_avg", "adam/4/"])
def test_a_state_with_parts_missing_is_called_damaged(tmp_path, lost):
    run = run_in(tmp_path, steps=1)
    list(run.train())
    tensors, header = read_tensors(run.state_path, "training state")
    kept = {name: tensor for name, tensor in tensors.items() if not name.startswith(lost)}
    write_tensors(run.state_path, kept, **header)
    with pytest.raises(InputError) as refusal:
        run_in(tmp_path, steps=1).resume()
    assert refusal.value.code == "damaged_checkpoint"


def test_the_best_model_is_kept_with_the_whole_runs_history(tmp_path, monkeypatch):
    margins, real = iter([5.0, 1.0, 3.0]), trainer.read_out

    def scripted(model, data):
        readout = real(model, data)
        return replace(readout, scores=replace(readout.scores, margin_loss=next(margins)))

    monkeypatch.setattr(trainer, "read_out", scripted)
    run = run_in(tmp_path)
    steps = enumerate(run.train(), start=1)
    weights = {step: run.model.W.detach().half().float() for step, _ in steps}
    notes, kept = read_notes(tmp_path), load_model(tmp_path)
    assert [entry.step for entry in notes.history] == [3, 6, 9]
    assert (notes.best.step, notes.recipe) == (6, RECIPE)
    assert kept.W.equal(weights[6])
    assert not kept.W.equal(weights[8])
    assert kept.W.equal(weights[9])  # where a second cycle would start

    run.finish(DATA[:7])
    assert load_survey(run.model_path, weights_hash(kept)).confusion.sum() == 7


def test_validation_images_are_never_trained_on(tmp_path):
    spoilt = Labelled(torch.cat([DATA.pixels[:110], 255 - DATA.pixels[110:]]), DATA.labels)
    plain, changed = run_in(tmp_path), run_in(tmp_path, spoilt)
    assert list(plain.train()) == list(changed.train())
    assert plain.history != changed.history


def test_a_run_that_diverges_stops_with_a_message(tmp_path):
    with pytest.raises(InputError) as refusal:
        list(run_in(tmp_path, w_rate=1e38).train())
    assert refusal.value.code == "diverged"


def test_each_part_of_the_network_has_its_own_rate(tmp_path):
    run = run_in(tmp_path, warm_up=0)
    before = {name: weight.clone() for name, weight in run.model.state_dict().items()}
    for group in run.optimiser.param_groups:
        group["eps"] = 1e-20
    next(run.train())
    # Without epsilon, Adam's first step moves a weight by its learning rate, whatever the gradient.
    rates = {"conv1": 1e-3, "primary": 1e-3, "W": 1e-2, "decoder": 3e-3}
    for name, weight in run.model.state_dict().items():
        moved = (weight - before[name]).abs().max().item()
        assert moved == pytest.approx(rates[name.split(".")[0]], rel=0.05), name


def test_the_rate_rises_to_its_peak_and_falls_to_zero():
    factors = [Recipe(steps=100).rate_factor(step) for step in (0, 5, 10, 55, 100)]
    assert factors == pytest.approx([0.04, 0.52, 1, 0.5, 0])
    twice = Recipe(steps=100, further_steps=200)
    assert [*map(twice.rate_factor, (55, 100, 120, 210))] == pytest.approx([0.5, 0.028, 0.7, 0.35])


@pytest.mark.parametrize(
    "change", [{"batch_size": 0}, {"seed": -1}, {"warm_up": 1}, {"validation_share": 0}], ids=str
)
def test_an_impossible_recipe_is_refused(change):
    with pytest.raises(InputError) as refusal:
        Recipe(**change)
    assert refusal.value.code == "bad_recipe"


def test_an_epoch_shows_each_image_once_and_the_next_reshuffles():
    data = Labelled(DATA.pixels, torch.arange(120))
    shown = torch.cat([batch(data, [], RECIPE, step)[1] for step in range(12)]).view(2, 120)
    assert shown.sort().values.equal(data.labels.expand(2, 120))
    assert not shown[0].equal(shown[1])


def test_pen_digits_take_their_share_of_a_batch():
    images, labels = batch(DATA[DATA.labels != 7], [SEVEN], RECIPE, 0)
    assert (images.shape, int((labels == 7).sum())) == ((20, 1, 28, 28), 3)
    assert (images.min(), images.max()) == (0, 1)
    assert not images[-1].equal(images[-2])


def test_augmentation_puts_no_black_corners_on_a_plain_picture():
    white = Labelled(torch.full((20, 1, 12, 12), 255, dtype=torch.uint8), torch.zeros(20).long())
    assert batch(white, [], RECIPE, 0, ink=False)[0].min() > 0.99
    assert batch(white, [], RECIPE, 0, ink=True)[0].min() < 0.5
