import numpy as np
import pytest
import torch

from capsule_core.data.labelled import Labelled
from capsule_core.experiments.plan import quick_plan
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.suite import EXPERIMENTS, run_experiment


def _marks(count, seed):
    """A speckled square with one bright bar, whose height gives the class away."""
    labels = np.arange(count) % 10
    pixels = np.zeros((count, 1, 28, 28), np.uint8)
    pixels[..., 4:24, 6:22] = np.random.default_rng(seed).integers(1, 30, (count, 1, 20, 16))
    for image, label in zip(pixels, labels, strict=True):
        image[:, 4 + 2 * label : 6 + 2 * label, 6:22] = 255
    return Labelled(torch.from_numpy(pixels), torch.from_numpy(labels))


@pytest.fixture(scope="session")
def train():
    return _marks(240, 0)


@pytest.fixture(scope="session")
def held_out():
    return _marks(40, 1)


@pytest.fixture
def make_cache(tmp_path, train, held_out):
    def make(name="cache", plan=None, progress=lambda *_: None, test=held_out):
        return RunCache(tmp_path / name, train, test, plan or quick_plan(), progress)

    return make


@pytest.fixture(scope="session")
def finished(tmp_path_factory, train, held_out):
    """A cache in whose folder every experiment has left its files."""
    folder = tmp_path_factory.mktemp("experiments")
    cache = RunCache(folder, train, held_out, quick_plan(), lambda *_: None)
    for name in EXPERIMENTS:
        run_experiment(name, cache, folder, folder)
    return cache
