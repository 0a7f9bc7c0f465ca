"""The answers that a page opens with, kept from one start of the server for the next.

While PyTorch loads they are played back, so the first picture does not wait for it. Only a model's
description and the traces of its own samples are kept, and never a visitor's drawing.
"""

import hashlib
import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from dashboard.hosts.streamlit.loading import serves_the_default_model
from dashboard.models.wire import framed, parts_of, to_frame

MOST_ANSWERS = 6
_LONGEST_CALL = 4096  # bytes; a sample's pixels take a quarter of that
_ROOT = Path(__file__).parents[3]
_SOURCES = ("capsule_core", "dashboard", "pretrained", "assets")


def fingerprint() -> str:
    """Changes with any file that an answer may depend on: code, weights, or the runs on offer."""
    ours = (path for folder in _SOURCES for path in (_ROOT / folder).rglob("*.*"))
    paths = sorted([*ours, *Path("runs").glob("*/model.*")])
    stats = ((path, path.stat()) for path in paths if "__pycache__" not in path.parts)
    stamps = [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


class Opening:
    """The file is a zip archive with a frame for each call. Without it, pages only wait longer."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._version = path, ""
        self._frames: dict[str, bytes] = {}
        with suppress(OSError, zipfile.BadZipFile, EOFError, RuntimeError, ValueError):
            if path:
                self._version = fingerprint()
                with zipfile.ZipFile(path) as archive:
                    names = (name for name in archive.namelist() if name.startswith(self._version))
                    self._frames = {name: archive.read(name) for name in names}

    def replay(self, text: bytes) -> bytes | None:
        """The frame that answers a message, if it needs no model."""
        if not (message := _parsed(text)):
            return None
        if message["call"] == "ping":
            return to_frame({"id": message["id"], "reply": {}})
        if not (frame := self._frames.get(self._name(message))):
            return None
        (head,) = parts_of(frame, 1)
        renumbered = json.dumps(json.loads(head) | {"id": message["id"]}).encode()
        return framed(renumbered) + frame.removeprefix(framed(head))

    def record(self, text: bytes, frame: bytes) -> None:
        """Keep a live answer, if it is one of the first few that a page may open with."""
        from capsule_core.errors import InputError
        from capsule_core.files import write_atomically

        if not self._path or len(self._frames) >= MOST_ANSWERS or not (message := _parsed(text)):
            return
        name = self._name(message)
        if name in self._frames or "reply" not in json.loads(parts_of(frame, 1)[0]):
            return
        with suppress(OSError, InputError):  # the cache may be read-only
            if self._is_public(message) and fingerprint() == self._version:
                self._frames[name] = frame
                content = io.BytesIO()
                with zipfile.ZipFile(content, "w") as archive:
                    for each in self._frames.items():
                        archive.writestr(*each)
                write_atomically(self._path, content.getvalue())

    def _is_public(self, message: dict[str, Any]) -> bool:
        """Whether a call that was answered asks about a shipped model, or one of its samples."""
        request = message.get("request", {})
        if "/" in (request.get("model") or ""):  # the names of users' runs have a folder
            return False
        if message["call"] != "trace":
            return bool(message["call"] == "about")
        pixels = request["source"].get("pixels")
        is_sample = any(f'"pixels":"{pixels}"'.encode() in each for each in self._frames.values())
        return is_sample and not request.get("wrongParts")

    def _name(self, message: dict[str, Any]) -> str:
        call = json.dumps(message | {"id": 0}, sort_keys=True)
        return f"{self._version}-{hashlib.sha256(call.encode()).hexdigest()}"


def _parsed(text: bytes) -> dict[str, Any] | None:
    """None for what is too long or malformed. answers.py deals with that."""
    with suppress(ValueError, RecursionError):
        message: dict[str, Any] = json.loads(text) if len(text) <= _LONGEST_CALL else {}
        match message:
            case {"id": int(), "call": str()}:
                return message
    return None


@cache
def opening() -> Opening:
    path = platformdirs.user_cache_path("capsule-lab") / "opening.zip"
    return Opening(path if serves_the_default_model() else None)
