"""Two ways to read a digit at any angle, put to the same tests as the other networks.

The network of poses has the geometry built in, and trains on upright digits. The turned CNN is the
plain CNN, shown every training digit at a random angle.
"""

from dataclasses import dataclass

from capsule_core.experiments import crowding, data_size, models, scrambling, transformations
from capsule_core.experiments.arms import on_singles
from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import Kind, Reader
from capsule_core.experiments.examples import singles
from capsule_core.experiments.job import subset
from capsule_core.experiments.run_cache import RunCache
from capsule_core.formats.checkpoint import load_poses, save_model, weights_hash
from capsule_core.model.network import parameter_count
from capsule_core.model.poses.network import PoseNet
from capsule_core.training import pose_evaluation
from capsule_core.training.pose_training import PoseRecipe, PoseRun

ITERATIONS = (1, 2, 3)


@dataclass(frozen=True)
class Scores:
    """One network's findings in claims 1, 2 and 3."""

    parameters: int
    transformations: transformations.Transformations
    scrambling: scrambling.Scrambling
    data_size: data_size.DataSize


@dataclass(frozen=True)
class Iterations:
    """The share of digits that are read, each at a random angle, by the number of iterations."""

    test_images: int
    alone: dict[int, float]
    three_on_a_sheet: dict[int, float]


@dataclass(frozen=True)
class Poses(Scores):
    twins: crowding.Twins
    iterations: Iterations
    shipped_hash: str


def measure_turned_cnn(cache: RunCache) -> Scores:
    seeds, digits = on_singles(cache, "turned_cnn").networks(), cache.curve_images()
    return Scores(
        parameters=encoder_size(seeds[0]),
        transformations=transformations.tested(cache, {"turned_cnn": seeds}, digits),
        scrambling=scrambling.tested(cache, {"turned_cnn": seeds}, digits),
        data_size=data_size.measure(cache, ("turned_cnn",)),
    )


def measure_poses(cache: RunCache) -> Poses:
    """It measures the shipped network, and trains others only on the smaller amounts of data."""
    network, digits = load_poses(), cache.curve_images()[: cache.plan.any_angle.pose_images]
    seeds: dict[Kind, list[Reader]] = {"poses": [network]}
    return Poses(
        parameters=parameter_count(network),
        data_size=_by_amount_of_data(cache, network),
        transformations=transformations.tested(cache, seeds, digits),
        scrambling=scrambling.tested(cache, seeds, digits),
        twins=crowding.measure_twins(cache, network),
        iterations=_by_iterations(cache, network),
        shipped_hash=weights_hash(network),
    )


def _by_amount_of_data(cache: RunCache, shipped: PoseNet) -> data_size.DataSize:
    plan, sizes = cache.plan.any_angle, data_size.image_counts(cache)
    smaller = [trained_poses(cache, *run) for run in zip(sizes[:-1], plan.pose_steps, strict=True)]
    test = singles(cache.curve_images()[: plan.pose_images], cache.plan.singles.config.image_size)
    accuracy = tuple(
        (models.accuracy(network, test.images, test.labels),)
        for network in cache.each("testing poses", [*smaller, shipped])
    )
    return data_size.DataSize(len(test.labels), sizes, {"poses": accuracy}, tunings={})


def trained_poses(cache: RunCache, images: int, steps: int) -> PoseNet:
    """By its own recipe, on the images that the first seed gives the others, with no pen digits."""
    recipe = PoseRecipe(steps=steps, seed=cache.plan.seeds[0])
    path = cache.named("poses", {"images": images, **vars(recipe)})
    if not path.is_file():
        run = PoseRun(recipe, subset(cache.training, images, recipe.seed))
        for _ in run.train():
            cache.progress(f"poses, {images:,} images", run.step, steps)
        save_model(run.net, path)
    return load_poses(path)


def _by_iterations(cache: RunCache, network: PoseNet) -> Iterations:
    digits = cache.curve_images()[: cache.plan.any_angle.pose_images]
    alone, together = {}, {}
    for count in cache.each("testing iterations", ITERATIONS):
        one, _ = pose_evaluation.one_digit(network, digits, count)
        three, _ = pose_evaluation.three_digits(network, digits, count)
        alone[count], together[count] = one.hits / one.count, three.hits / three.count
    return Iterations(len(digits), alone, together)
