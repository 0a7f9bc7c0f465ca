"""The queue of the Train page, with a worker that takes one frame whenever the test lets it."""

import queue
import time
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from capsule_core import InputError
from capsule_core.training.playground import Choices
from dashboard.models import training_runs
from dashboard.models.training_runs import MOST_KEPT, MOST_WANTED, PATIENCE, Runs, model_name
from tests.app.frames import answer

A, B, C = (Choices(seed=n) for n in range(3))


class Worker:
    def __init__(self):
        self.begun, self.results = queue.Queue(), queue.Queue()

    def __call__(self, choices, _folder, before):
        self.begun.put((choices, len(before)))
        if isinstance(result := self.results.get(), Exception):
            raise result
        return result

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
    monkeypatch.setattr(training_runs, "next_frame", lambda *_: "untrained")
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
    "choices", [{"rule": "os:sep"}, {"iterations": 50}, {"rate": 9}, {"images": 0}, {"steps": 9}]
)
def test_a_page_cannot_ask_for_more_than_the_choices(choices):
    with pytest.raises(ValidationError):
        answer("train", choices=choices)


@pytest.mark.parametrize(("model", "code"), [("mnist", "bad_request"), ("trained/..", "run_gone")])
def test_only_the_train_pages_networks_can_be_downloaded(model, code):
    assert refusal_of(lambda: answer("checkpoint", model=model)) == code
