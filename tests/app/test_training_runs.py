"""The queue of the Train page, with a worker that takes one frame whenever the test lets it."""

import errno
import json
import queue
import shutil
import signal
import sys
import tempfile
import time
from types import SimpleNamespace

import pytest
from joblib.externals.loky.process_executor import TerminatedWorkerError
from pydantic import ValidationError
from websockets.sync.client import connect

from capsule_core import InputError
from capsule_core.training.playground import Choices, model_path, next_frame
from dashboard.models import training_runs
from dashboard.models.runs_folder import claim_folder
from dashboard.models.training_runs import GRACE, MOST_KEPT, MOST_WANTED, PATIENCE, Runs, model_name
from scripts.server import Server
from tests.app.frames import answer

A, B, C = (Choices(seed=n) for n in range(3))


def saved(result, folder, frame):
    folder.mkdir(parents=True, exist_ok=True)
    model_path(folder, frame).touch()
    return result


class Worker:
    def __init__(self):
        self.begun, self.results = queue.Queue(), queue.Queue()

    def __call__(self, choices, folder, before):
        self.begun.put((choices, len(before)))
        if isinstance(result := self.results.get(), Exception):
            raise result
        return saved(result, folder, len(before))

    def begins(self):
        return self.begun.get(timeout=10)


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=100.0)
    monkeypatch.setattr(training_runs, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


@pytest.fixture
def worker():
    return Worker()


@pytest.fixture
def runs(tmp_path, worker, clock, monkeypatch):
    monkeypatch.setattr(
        training_runs, "next_frame", lambda _, folder, __: saved("untrained", folder, 0)
    )
    return Runs(tmp_path, 1, worker)


def refusal_of(ask):
    for _ in range(1000):
        try:
            ask()
        except InputError as error:
            return error.code
        time.sleep(0.01)
    return None


def test_runs_wait_in_order_and_know_their_place(runs, worker):
    runs.ask(A, 2)
    assert worker.begins() == (A, 1)
    assert [runs.ask(each, 1) for each in (C, B)] == [(["untrained"], 1), (["untrained"], 2)]
    for expected in ((A, 2), (C, 1)):
        worker.results.put("frame")
        assert worker.begins() == expected
    assert [runs.ask(each, 1)[1] for each in (A, B, C)] == [0, 1, 0]
    assert runs.ask(A, 2)[0] == ["untrained", "frame", "frame"]


def test_a_run_ends_when_its_page_stops_asking_and_goes_on_when_it_returns(runs, worker, clock):
    runs.ask(A, 9)
    worker.begins()
    runs.ask(B, 9)
    clock.seconds += PATIENCE
    runs.ask(C, 1)
    worker.results.put("frame")
    assert worker.begins() == (C, 1)
    runs.ask(A, 9)
    worker.results.put("frame")
    assert worker.begins() == (A, 2)


def test_runs_are_bounded_and_none_that_is_wanted_is_dropped(runs, worker, tmp_path):
    for seed in range(MOST_WANTED):
        runs.ask(Choices(seed=seed), 1)
    assert refusal_of(lambda: runs.ask(Choices(seed=99), 1)) == "training_full"
    for seed in range(100, 100 + MOST_KEPT):
        runs.ask(Choices(seed=seed), 0)
    assert len([*tmp_path.iterdir()]) == MOST_KEPT
    assert all(runs.find(model_name(Choices(seed=n), 0)) for n in range(MOST_WANTED))
    assert refusal_of(lambda: runs.find(model_name(Choices(seed=99), 0))) == "run_gone"


def test_a_run_that_fails_says_so_and_holds_up_no_other(runs, worker):
    runs.ask(A, 5)
    worker.begins()
    runs.ask(B, 1)
    worker.results.put(RuntimeError("out of memory"))
    assert worker.begins() == (B, 1)
    assert refusal_of(lambda: runs.ask(A, 5)) == "training_failed"
    assert runs.ask(A, 0) == (["untrained"], 0)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (TerminatedWorkerError("SIGKILL"), "training_stopped"),
        (TimeoutError(), "training_stopped"),
        (OSError(errno.ENOSPC, "No space left"), "training_disk_full"),
        (InputError("diverged", "The loss is no longer finite."), "training_diverged"),
    ],
)
def test_a_failure_names_its_cause_and_the_run_goes_on_from_its_frames(runs, worker, error, code):
    worker.results.put("frame")
    worker.results.put(error)
    assert refusal_of(lambda: runs.ask(A, 5)) == code
    assert [worker.begins(), worker.begins()] == [(A, 1), (A, 2)]
    assert runs.find(model_name(A, 1)).is_file()
    assert runs.ask(A, 5)[0] == ["untrained", "frame"]
    assert worker.begins() == (A, 2)


def test_a_disk_too_full_to_begin_is_named_and_left_as_it_was(runs, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(training_runs, "next_frame", full)
    assert refusal_of(lambda: runs.ask(A, 0)) == "training_disk_full"
    assert [*tmp_path.iterdir()] == []


def test_new_pages_do_not_evict_each_other_from_a_full_server(runs, worker, clock):
    begun = [Choices(seed=100 + n) for n in range(MOST_KEPT - 1)]
    for choices in begun:
        worker.results.put("frame")
        while len(runs.ask(choices, 1)[0]) < 2:
            time.sleep(0.001)
        clock.seconds += 1
    runs.ask(A, 0)
    runs.ask(B, 0)
    assert all(runs.find(model_name(each, 0)).is_file() for each in (A, B, *begun[1:]))
    clock.seconds += GRACE  # by now an untrained run is worth less than any that has begun
    runs.ask(C, 0)
    assert refusal_of(lambda: runs.find(model_name(A, 0))) == "run_gone"
    assert all(runs.find(model_name(each, 1)).is_file() for each in begun[1:])


def test_a_run_is_begun_again_once_its_folder_has_been_removed(runs, worker, tmp_path):
    runs.ask(A, 5)
    worker.begins()
    shutil.rmtree(tmp_path)
    assert refusal_of(lambda: runs.find(model_name(A, 0))) == "run_gone"
    assert runs.ask(A, 5)[0] == ["untrained"]
    worker.results.put("a frame of the lost run")
    assert worker.begins() == (A, 1)
    assert [*tmp_path.iterdir()] == [runs.find(model_name(A, 0)).parent]


def test_a_frame_is_the_same_if_it_is_tried_twice_or_its_state_was_lost(tmp_path):
    frames = []
    for _ in range(3):
        frames.append(next_frame(A, tmp_path, frames))
    assert next_frame(A, tmp_path, frames[:2]) == frames[2]
    (tmp_path / "state.safetensors").unlink()
    assert next_frame(A, tmp_path, frames[:2]) == frames[2]


def test_the_folder_of_a_killed_server_is_removed_and_that_of_a_live_one_is_not(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    live = claim_folder()
    shutil.copytree(live, f"{live}-killed")  # nobody holds the copy's lock
    assert {live, claim_folder()} == {*tmp_path.iterdir()}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_closing_the_terminal_leaves_no_folder(tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # in case the tests run under nohup
    with Server(environment={"TMPDIR": str(tmp_path)}) as server:
        signal.signal(signal.SIGHUP, before)
        with connect(server.live_url, proxy=None) as page:
            page.send(json.dumps({"id": 1, "call": "train", "request": {}}))
            page.recv(timeout=120)
            assert [*tmp_path.glob("capsule-lab-*/*/step-0.safetensors")]
            server.process.send_signal(signal.SIGHUP)
            server.process.wait(120)
    assert [*tmp_path.glob("capsule-lab-*")] == []


@pytest.mark.parametrize(
    "choices", [{"rule": "os:sep"}, {"iterations": 50}, {"rate": 9}, {"images": 0}, {"steps": 9}]
)
def test_a_page_cannot_ask_for_more_than_the_choices(choices):
    with pytest.raises(ValidationError):
        answer("train", choices=choices)


@pytest.mark.parametrize(("model", "code"), [("mnist", "bad_request"), ("trained/..", "run_gone")])
def test_only_the_train_pages_networks_can_be_downloaded(model, code):
    assert refusal_of(lambda: answer("checkpoint", model=model)) == code
