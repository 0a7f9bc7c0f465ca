"""What the server does while PyTorch is still loading."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from capsule_core.formats import checkpoint, trace_upload
from capsule_core.ink import image_files
from dashboard import cli
from dashboard.hosts.page_setup import LIMITS
from dashboard.hosts.streamlit import channel, loading, opening
from dashboard.hosts.streamlit.routes import routes
from dashboard.models.wire import to_frame
from tests.app.frames import from_frame

FIRST_PAGE = """
import sys
import dashboard.app, dashboard.cli.serve
from dashboard.hosts.streamlit import opening, patches
from streamlit.testing.v1 import AppTest

patches.skip_slow_checks()
page = AppTest.from_file(sys.argv[1], default_timeout=60).run()
assert not page.exception and page.get("bidi_component")
assert opening.Opening(None).replay(b'{"id": 0, "call": "ping"}')
print(*sys.modules)
"""


def message(call, number=1, **request):
    return json.dumps({"id": number, "call": call, "request": request})


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache/opening.zip"


@pytest.fixture
def ask(path, monkeypatch):
    """Put a message to a server in this process, whose model has loaded."""
    kept = opening.Opening(path)
    monkeypatch.setattr(channel, "opening", lambda: kept)
    loading.start().result()
    with TestClient(Starlette(routes=routes())).websocket_connect("/lab/live") as socket:

        def exchange(text):
            socket.send_text(text)
            return socket.receive_bytes()

        yield exchange


def first_sample(ask):
    return {"pixels": from_frame(ask(message("about")))["reply"]["clear"][0]["pixels"]}


def test_the_first_page_needs_no_slow_library():
    script = Path(loading.__file__).with_name("shell.py")
    done = subprocess.run(
        [sys.executable, "-c", FIRST_PAGE, script], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert not {"capsule_core", "torch", "scipy", "pandas"} & set(done.stdout.split())


def test_what_is_named_without_the_core_is_the_cores():
    assert LIMITS["pictureBytes"] == image_files.MAX_BYTES
    assert LIMITS["votesBytes"] == trace_upload.MAX_FILE_BYTES
    assert cli.DEFAULT_MODEL == checkpoint.DEFAULT_MODEL


def test_the_next_start_gives_the_live_answers_before_its_model_has_loaded(ask, path, monkeypatch):
    calls = {"about": {}, "trace": {"source": first_sample(ask), "excerpt": True}}
    live = [from_frame(ask(message(call, 1, **request))) for call, request in calls.items()]

    async def never():
        raise AssertionError("The call waited for the model.")

    monkeypatch.setattr(channel, "opening", lambda: opening.Opening(path))
    monkeypatch.setattr(loading, "is_done", lambda: False)
    monkeypatch.setattr(loading, "finished", never)
    for (call, request), answer in zip(calls.items(), live, strict=True):
        text = message(call, 72, **request)
        assert opening.Opening(path).replay(text.encode())  # or the next line would wait for ever
        np.testing.assert_equal(from_frame(ask(text)), answer | {"id": 72})


def test_nothing_of_a_visitors_own_is_kept_and_no_refusal(ask, path):
    sample, drawn = first_sample(ask), {"strokes": [[[0, 0], [0, 9]]]}
    before = path.read_bytes()
    for request in (
        {"source": drawn},
        {"source": {"pixels": "/wAA/w=="}},
        {"source": sample, "wrongParts": [{"voter": 1, "source": drawn}]},
    ):
        assert "reply" in from_frame(ask(message("trace", **request)))
    assert "error" in from_frame(ask(message("about", model="nothing")))
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["dashboard/a.py", "pretrained/a.npz", "runs/a/model.safetensors"])
def test_answers_are_forgotten_once_a_file_that_they_depend_on_changes(path, name, monkeypatch):
    monkeypatch.setattr(opening, "_ROOT", Path.cwd())
    Path(name).parent.mkdir(parents=True)
    Path(name).touch()
    text = message("about").encode()
    opening.Opening(path).record(text, to_frame({"id": 1, "reply": {}}))
    assert opening.Opening(path).replay(text)
    os.utime(name, (0, 0))
    assert opening.Opening(path).replay(text) is None


def test_a_damaged_file_is_replaced_and_one_that_cannot_be_written_is_done_without(path):
    text, frame = message("about").encode(), to_frame({"id": 1, "reply": {}})
    path.parent.mkdir()
    path.write_bytes(b"PK and no more")
    for each, is_kept in ((path, True), (path / "below a file", False)):
        assert opening.Opening(each).replay(text) is None
        opening.Opening(each).record(text, frame)
        assert bool(opening.Opening(each).replay(text)) == is_kept
