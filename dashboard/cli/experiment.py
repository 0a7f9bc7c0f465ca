"""``capsule-lab experiment``."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from capsule_core.data.data_set import DataFolder
from capsule_core.data.files import bad_data
from capsule_core.data.labelled import Labelled
from capsule_core.data.mnist import mnist_folder
from capsule_core.experiments import shipped
from capsule_core.experiments.plan import Plan, quick_plan
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.suite import (
    AGREEMENT,
    NAMES,
    OVERLAP_MODEL,
    run_agreement,
    run_experiment,
    run_overlap_model,
)
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.files import locked
from capsule_core.ink.framing import SIZE
from capsule_core.model.config import DIGITS


class _Bars:
    """A progress bar for each piece of work in turn."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, title: str, done: int, total: int) -> None:
        if self._bar is None:
            # A log file gets a line of progress now and then, not ten a second.
            pause = 0.1 if sys.stderr.isatty() else 30
            self._bar = tqdm(desc=title, total=total, initial=done, mininterval=pause)
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def run(arguments: Namespace) -> int:
    reuse_large_blocks()
    out = arguments.out or Path("runs", "experiments-quick" if arguments.quick else "experiments")
    with locked(out):
        return _run_in(out, arguments)


def _run_in(out: Path, arguments: Namespace) -> int:
    train, test = _digits(arguments.data or mnist_folder())
    bars = _Bars()
    cache = RunCache(out, train, test, quick_plan() if arguments.quick else Plan(), bars)
    results, networks, agreement = out, out, out / f"{AGREEMENT}.json"
    if arguments.save:
        results, networks = shipped.results_folder(), shipped.networks_folder()
        agreement = shipped.agreement_path()
    try:
        for name in NAMES if arguments.name == "all" else [arguments.name]:
            if name == AGREEMENT:
                written = run_agreement(cache, agreement)
            elif name == OVERLAP_MODEL:
                written = run_overlap_model(cache, networks)
            else:
                written = run_experiment(name, cache, results, networks)
            for path in written:
                print(f"Wrote {path}", flush=True)
    except KeyboardInterrupt:
        bars.close()
        print("Stopped. Repeat the command to go on from here.")
        return 130
    finally:
        bars.close()
    return 0


def _digits(path: Path) -> tuple[Labelled, Labelled]:
    data = DataFolder(path, partial(print, file=sys.stderr)).training_set(SIZE, ink=True)
    if data.labels != DIGITS:
        raise bad_data(path, "the experiments need the ten digits, labelled 0 to 9")
    if data.test is None or len(set(data.test.labels.tolist())) < len(DIGITS):
        raise bad_data(path, "the experiments need test images of all ten digits")
    return data.train, data.test
