"""The same call, put to Python and to the site's back end in a browser."""

import base64
import json

import numpy as np

from dashboard.calls import CALLS
from dashboard.calls.call import refusal
from dashboard.models.wire import pack

_ASK = """async ([call, request, file]) => {
    const content = file && Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0)).buffer;
    const reply = await capsuleLab.transport.send(call, request, content ?? undefined)
        .catch(({ code, details }) => ({ error: { code, details } }));
    const cut = (all, n) =>
        Array.from({ length: all.length / n }, (_, k) => all.slice(k * n, k * n + n));
    return JSON.stringify(reply, (_, each) => {
        if (ArrayBuffer.isView(each)) return [...each];
        return each?.channels ? cut(cut(each.data, each.width), each.height) : each; // an image
    });
}"""


def from_site(page, call, request, file=None):
    return json.loads(
        page.evaluate(_ASK, [call, request, file and base64.b64encode(file).decode()])
    )


def from_python(model, call, request, file=None):
    try:
        reply = CALLS[call].model_validate(request | ({"file": file} if file else {})).answer(model)
    except ValueError as error:
        reply = refusal(error)
        del reply["error"]["message"]  # a page words it by its code
    text, buffers = pack(reply)

    def with_arrays(value):
        if "$buffer" not in value:
            return value
        return np.frombuffer(buffers[value["$buffer"]], value["type"]).reshape(value["shape"])

    return json.loads(text, object_hook=with_arrays)


def assert_agree(site, python, where="reply"):
    """Numbers within 1e-3, the levels of pictures within 1 of 255, and all else exactly."""
    if isinstance(python, dict):
        assert isinstance(site, dict), (where, site)
        assert python.keys() <= site.keys(), (where, site.get("error"))
        for name, value in python.items():
            assert_agree(site[name], value, f"{where}.{name}")
    elif isinstance(python, np.ndarray):
        assert np.shape(site) == python.shape, where
        tolerance = 1 if python.dtype == np.uint8 else 1e-3
        np.testing.assert_allclose(site, python, rtol=0, atol=tolerance, err_msg=where)
    else:
        assert site == python, where
