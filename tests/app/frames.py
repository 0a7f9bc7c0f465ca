"""Reading the server's frames as a page does."""

import json

import numpy as np

from dashboard.calls import CALLS
from dashboard.models.library import open_model
from dashboard.models.wire import parts_of, to_frame


def from_frame(frame):
    text, *buffers = parts_of(frame, 1000)

    def revive(value):
        if "$buffer" not in value:
            return value
        return np.frombuffer(buffers[value["$buffer"]], value["type"]).reshape(value["shape"])

    return json.loads(text, object_hook=revive)


def answer(call, **request):
    """A call's reply, with no server."""
    asked = CALLS[call].model_validate(request)
    return from_frame(to_frame(asked.answer(open_model(asked.model))))


def winner(numbers):
    return int(np.linalg.norm(numbers["v"][-1], axis=-1).argmax())
