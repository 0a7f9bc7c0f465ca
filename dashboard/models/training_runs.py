"""The Train page's runs: who may train now, who waits, and what is kept.

Training takes place in other processes, at a low priority, so that no pen waits for it. A run goes
on only while a page keeps asking for it. The same choices always give the same run, so everyone who
makes them shares one.
"""

import errno
import hashlib
import logging
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Condition, Thread

from joblib.externals import loky

from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.formats.training_notes import Validation
from capsule_core.training.devices import usable_cores
from capsule_core.training.playground import FRAMES, Choices, model_path, next_frame
from dashboard.models.runs_folder import claim_folder

PREFIX = "trained/"  # of the names of their networks
MOST_WANTED = 10  # runs that train or wait
MOST_KEPT = 16  # runs on disk, at about 20 MB each
PATIENCE = 3.0  # seconds after which a page that has not asked again counts as closed
GRACE = 10.0  # seconds in which a page is sure to have read the untrained network that it asked for
_LONGEST_FRAME = 120  # seconds
_IDLE_WORKER = 120  # seconds, after which its process ends and its memory is free again

NextFrame = Callable[[Choices, Path, list[Validation]], Validation]


@dataclass
class Run:
    choices: Choices
    folder: Path
    frames: list[Validation]
    asked: dict[int, float] = field(default_factory=dict)  # when each frame was last asked for
    is_training: bool = False
    failure: InputError | None = None  # of the next frame, until a page has been told

    @property
    def is_wanted(self) -> bool:
        recent = (n for n, at in self.asked.items() if time.monotonic() - at < PATIENCE)
        return not self.failure and max(recent, default=0) >= len(self.frames)

    @property
    def is_active(self) -> bool:
        return self.is_training or self.is_wanted

    @property
    def is_whole(self) -> bool:
        """The system may clear its temporary files at any time."""
        return all(model_path(self.folder, n).is_file() for n in range(len(self.frames)))


def model_name(choices: Choices, frame: int) -> str:
    digest = hashlib.sha256(repr(choices).encode()).hexdigest()[:8]
    return f"{PREFIX}{digest}-step-{FRAMES[frame]}"


class Runs:
    def __init__(self, folder: Path, workers: int, elsewhere: NextFrame) -> None:
        self.folder, self._elsewhere = folder, elsewhere
        self._runs: dict[Choices, Run] = {}  # in the order in which they joined the queue
        self._changed = Condition()
        for _ in range(workers):
            Thread(target=self._serve, name="training", daemon=True).start()

    def ask(self, choices: Choices, frame: int) -> tuple[list[Validation], int]:
        """The frames so far, and the run's place in the queue, or 0. One thread alone may ask."""
        run = self._runs.get(choices)
        if not (run and run.is_whole):
            run = self._begin(choices)
        with self._changed:
            if run.failure and frame >= len(run.frames):  # the frames stay, and Play tries again
                failure, run.failure = run.failure, None
                run.asked = {0: time.monotonic()}
                raise failure
            if frame >= len(run.frames) and not run.is_active:
                if sum(each.is_active for each in self._runs.values()) >= MOST_WANTED:
                    raise InputError("training_full", "Too many runs are waiting.")
                self._runs[choices] = self._runs.pop(choices)
            run.asked[frame] = time.monotonic()
            self._changed.notify_all()
            is_blocked = any(each.is_training for each in self._runs.values())
            waiting = self._waiting() if is_blocked else []
            return [*run.frames], waiting.index(run) + 1 if run in waiting else 0

    def find(self, name: str) -> Path:
        with self._changed:
            for run in self._runs.values():
                for frame in range(len(run.frames)):
                    if model_name(run.choices, frame) == name and run.is_whole:
                        run.asked[frame] = time.monotonic()
                        return model_path(run.folder, frame)
        raise InputError("run_gone", "That run is no longer kept. Train it again.")

    def _begin(self, choices: Choices) -> Run:
        """The untrained network is made here and now, so that a page has it with no wait."""
        with self._changed:
            if choices in self._runs:
                self._forget(self._runs[choices])
            if len(self._runs) >= MOST_KEPT:
                idle = (each for each in self._runs.values() if not each.is_active)
                self._forget(min(idle, key=_worth))
        folder = self.folder / secrets.token_hex(8)
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            folder.mkdir()
            run = Run(choices, folder, [next_frame(choices, folder, [])])
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise _explained(choices, error) from error
        with self._changed:
            self._runs[choices] = run
        return run

    def _forget(self, run: Run) -> None:
        del self._runs[run.choices]
        shutil.rmtree(run.folder, ignore_errors=True)

    def _waiting(self) -> list[Run]:
        return [run for run in self._runs.values() if run.is_wanted and not run.is_training]

    def _serve(self) -> None:
        while True:
            with self._changed:
                run = self._changed.wait_for(self._waiting)[0]
                run.is_training = True
            while run.is_training:
                self._advance(run)

    def _advance(self, run: Run) -> None:
        frames, failure = [], None
        try:
            frames.append(self._elsewhere(run.choices, run.folder, run.frames))
        except Exception as error:
            failure = _explained(run.choices, error)
        with self._changed:
            run.frames, run.failure = run.frames + frames, failure
            is_kept = self._runs.get(run.choices) is run
            run.is_training = is_kept and run.is_wanted
        if not is_kept:  # it was begun again meanwhile
            shutil.rmtree(run.folder, ignore_errors=True)


def _explained(choices: Choices, error: Exception) -> InputError:
    """Log a failure, and name its cause for the page."""
    logging.getLogger(__name__).error("A run failed: %s", choices, exc_info=error)
    if isinstance(error, InputError) and error.code == "diverged":
        return InputError("training_diverged", f"{error} Try a lower learning rate.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return InputError("training_disk_full", "The server's disk is full.")
    if isinstance(error, BrokenExecutor | TimeoutError | MemoryError):
        return InputError("training_stopped", "The process that was training has been stopped.")
    return InputError("training_failed", "The run failed. The server's log has why.")


def _worth(run: Run) -> tuple[bool, float]:
    """First to go is a run that was left before it began, and then the one unseen the longest."""
    seen = max(run.asked.values(), default=0)
    return len(run.frames) > 1 or time.monotonic() - seen < GRACE, seen


def _workers() -> int:
    return max(1, usable_cores() // 2)


def _pool() -> loky.ProcessPoolExecutor:
    """The same one each time, unless it has broken."""
    return loky.get_reusable_executor(
        _workers(), timeout=_IDLE_WORKER, initializer=_step_back, env={"OMP_NUM_THREADS": "1"}
    )


def _step_back() -> None:
    reuse_large_blocks()
    if sys.platform != "win32":
        os.nice(10)


def _in_the_pool(choices: Choices, folder: Path, before: list[Validation]) -> Validation:
    pool = _pool()
    try:
        frame: Validation = pool.submit(next_frame, choices, folder, before).result(_LONGEST_FRAME)
    except TimeoutError:
        pool.shutdown(kill_workers=True)
        raise
    return frame


def warm_up() -> None:
    """A worker takes seconds to start, which it can do while a visitor reads the page."""
    _pool().submit(_workers)


@cache
def runs() -> Runs:
    return Runs(claim_folder(), _workers(), _in_the_pool)


def discard_runs() -> None:
    """A server that a signal stops runs no exit handlers, and so calls this itself."""
    if runs.cache_info().currsize:
        _pool().shutdown(kill_workers=True)
        shutil.rmtree(runs().folder, ignore_errors=True)
