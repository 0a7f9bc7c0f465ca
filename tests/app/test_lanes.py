import asyncio
from threading import Event

import numpy as np
import pytest

from capsule_core import InputError
from dashboard.calls.trace import TraceCall
from dashboard.hosts.streamlit.lanes import Lane
from dashboard.models.library import open_model
from dashboard.models.wire import to_frame
from tests.app import frames


def read(reply):
    return frames.from_frame(to_frame(reply))


def winner(reply):
    return frames.winner(read(reply))


def see(*points):
    return TraceCall.model_validate({"source": {"strokes": [list(points)]}})


def queued_behind_a_slow_job(lane, requests):
    async def scenario():
        started, released = Event(), Event()
        slow = asyncio.create_task(lane.run(lambda: started.set() or released.wait()))
        await asyncio.to_thread(started.wait)
        waiting = [asyncio.create_task(lane.run(request)) for request in requests]
        await asyncio.sleep(0)
        released.set()
        await slow
        return await asyncio.gather(*waiting, return_exceptions=True)

    return asyncio.run(scenario())


def test_waiting_requests_share_a_batch_and_each_gets_its_own_answer(monkeypatch):
    requests = [see((0, 0), (10, 0), (n, 14)) for n in range(6)]
    alone = [read(request.answer(open_model(None)))["v"] for request in requests]
    sizes, answer_all = [], TraceCall.answer_all
    monkeypatch.setattr(
        TraceCall,
        "answer_all",
        staticmethod(lambda batch, model: sizes.append(len(batch)) or answer_all(batch, model)),
    )

    replies = queued_behind_a_slow_job(Lane("test", batch=4, capacity=10), requests)
    assert sizes == [4, 2]
    np.testing.assert_allclose([read(reply)["v"] for reply in replies], alone, atol=1e-3)


def test_one_bad_request_does_not_fail_its_batch():
    one = see((0, 0), (0, 9))
    first, blank, last = queued_behind_a_slow_job(Lane("test", 8, 8), [one, see(), one])
    assert (winner(first), blank.code, winner(last)) == (1, "no_ink", 1)


def test_a_full_lane_says_that_it_is_busy_and_then_recovers():
    lane, one = Lane("test", batch=8, capacity=2), see((0, 0), (0, 9))
    *answered, refused = queued_behind_a_slow_job(lane, [one] * 3)
    assert [winner(reply) for reply in answered] == [1, 1]
    with pytest.raises(InputError, match="busy"):
        raise refused
    assert winner(asyncio.run(lane.run(one))) == 1
