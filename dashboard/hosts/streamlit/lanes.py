"""Worker threads, each with a bounded queue.

Requests go by their cost, so that a quick one never waits for a slow one: "slider" for the decoder
alone, "pen" for one pass through a network, and "analysis" for more. A lane that falls behind finds
more requests waiting, and answers those that can be batched together.
"""

import asyncio
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

import torch

from capsule_core.errors import InputError
from dashboard.calls.call import Call, LaneName, Reply
from dashboard.calls.own import answer_own
from dashboard.models.library import open_model
from dashboard.models.own_model import own_model

Work = Call | Callable[[], Reply]


class _Job(NamedTuple):
    work: Work
    result: Future[Reply]


class Lane:
    def __init__(self, name: str, batch: int, capacity: int) -> None:
        self._batch = batch
        self._waiting: queue.Queue[_Job] = queue.Queue(capacity)
        Thread(target=self._serve, name=f"{name} lane", daemon=True).start()

    async def run(self, work: Work) -> Reply:
        job = _Job(work, Future())
        try:
            self._waiting.put_nowait(job)
        except queue.Full:
            raise InputError("busy", "The server is busy. Try again shortly.") from None
        return await asyncio.wrap_future(job.result)

    def _serve(self) -> None:
        torch.set_grad_enabled(False)  # for this thread
        while True:
            jobs = [self._waiting.get()]
            while len(jobs) < self._batch and not self._waiting.empty():
                jobs.append(self._waiting.get())
            groups: dict[object, list[_Job]] = {}
            for job in jobs:
                if job.result.set_running_or_notify_cancel():  # unless its asker has left
                    groups.setdefault(_group(job.work), []).append(job)
            for group in groups.values():
                _finish(group)


def _group(work: Work) -> object:
    return (type(work), work.model) if isinstance(work, Call) and work.is_batched else object()


def _finish(jobs: Sequence[_Job]) -> None:
    try:
        replies = _answer([job.work for job in jobs])
    except Exception as error:
        if len(jobs) == 1:
            jobs[0].result.set_exception(error)
        else:  # one bad request must not fail the rest of its batch
            _finish(jobs[: len(jobs) // 2])
            _finish(jobs[len(jobs) // 2 :])
    else:
        for job, reply in zip(jobs, replies, strict=True):
            job.result.set_result(reply)


def _answer(works: Sequence[Work]) -> list[Reply]:
    first, calls = works[0], [work for work in works if isinstance(work, Call)]
    if not isinstance(first, Call):
        return [first()]
    if own := own_model(first.model):
        return [answer_own(call, own) for call in calls]
    return first.answer_all(calls, open_model(first.model))


LANES: dict[LaneName, Lane] = {
    "pen": Lane("pen", batch=32, capacity=128),
    "slider": Lane("slider", batch=64, capacity=256),
    "analysis": Lane("analysis", batch=1, capacity=128),
    "uploads": Lane("uploads", batch=1, capacity=32),
}
