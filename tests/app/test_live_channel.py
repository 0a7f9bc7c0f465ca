import io
import json

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from capsule_core import render_strokes
from capsule_core.formats.trace_upload import MAX_FILE_BYTES
from dashboard.hosts.streamlit.answers import MAX_TEXT
from tests.app.frames import from_frame, winner

SEVEN = [[[280, 260], [720, 240], [440, 800]]]


@pytest.fixture
def socket(server):
    with connect(server.live_url, proxy=None, max_size=None) as opened:
        yield opened


def exchange(socket, frame):
    socket.send(frame)
    return from_frame(socket.recv(timeout=60))


def message(kind, **request):
    return json.dumps({"id": 1, "call": kind, "request": request})


def test_the_channel_answers_with_the_models_own_numbers(socket, shipped):
    reply = exchange(socket, message("trace", source={"strokes": SEVEN}))["reply"]
    trace = shipped.trace(render_strokes(SEVEN)[None])
    assert winner(reply) == 7
    np.testing.assert_allclose(reply["v"], trace.v[0], atol=1e-4)
    np.testing.assert_allclose(reply["c"], trace.c[0], atol=1e-4)


MALFORMED = {
    "not JSON": "{",
    "not an object": "[1]",
    "deeply nested": "[" * 100_000,
    "no such kind": message("shutdown"),
    "no source": message("trace"),
    "unknown field": message("trace", source={"strokes": SEVEN}, _connection=0),
    "three coordinates": message("trace", source={"strokes": [[[1, 2, 3]]]}),
    "NaN": message("trace", source={"strokes": [[[float("nan"), 2]]]}),
    "too many points": message("trace", source={"strokes": [[[1, 2]] * 2501] * 2}),
    "too long": message("trace", source={"strokes": SEVEN}) + " " * MAX_TEXT,
    "pixels not square": message("trace", source={"pixels": "AAAA"}),
    "short vector": message("decode", vectors=[[0.1]], outputs=[0]),
    "no such class": message("decode", vectors=[[0.1] * 16], outputs=[10]),
    "ragged votes": message("route", votes=[[[1, 2], [3]]]),
    "endless routing": message("trace", source={"strokes": SEVEN}, iterations=10**9),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_a_malformed_message_gets_an_error_and_the_channel_goes_on(socket, case):
    assert exchange(socket, MALFORMED[case])["error"]["code"] == "bad_request"
    assert winner(exchange(socket, message("trace", source={"strokes": SEVEN}))["reply"]) == 7


@pytest.mark.parametrize("source", [{"strokes": []}, {"strokes": [[]]}, {"pixels": "AAAAAA=="}])
def test_a_blank_canvas_gets_no_prediction(socket, source):
    assert exchange(socket, message("trace", source=source))["error"]["code"] == "no_ink"


def test_a_frame_past_the_limit_closes_its_own_connection_only(server, socket):
    with connect(server.live_url, proxy=None) as other, pytest.raises(ConnectionClosed):
        exchange(other, bytes(17 * 2**20))
    assert exchange(socket, message("about"))["reply"]["name"] == "mnist"


def test_a_model_is_chosen_by_name_and_never_by_path(socket, workplace):
    path = str(workplace / "runs/odd/model.safetensors")
    assert exchange(socket, message("about", model=path))["error"]["code"] == "no_model"
    assert exchange(socket, message("about", model="runs/odd"))["reply"]["dimensions"] == 5
    assert exchange(socket, message("about"))["reply"]["dimensions"] == 16


def test_a_file_of_exactly_the_largest_size_is_answered(socket):
    def saved(padding):
        file = io.BytesIO()
        np.savez(file, u_hat=np.ones((3, 2, 4)), padding=np.zeros(padding, np.uint8))
        return file.getvalue()

    content = saved(MAX_FILE_BYTES - len(saved(0)))
    assert len(content) == 16_000_000
    parts = (message("route", iterations=1).encode(), content)
    frame = b"".join(len(part).to_bytes(4, "little") + part for part in parts)
    assert np.linalg.norm(exchange(socket, frame)["reply"]["s"], axis=-1).tolist() == [[3, 3]]
