"""Votes that users have uploaded: the one thing too large to send with every request.

Each file belongs to its connection and goes with it. A browser whose file is gone sends it again.
"""

import hashlib
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from capsule_core.errors import InputError
from capsule_core.trace_file import Votes, read_votes
from dashboard.live.request import Reply


class Upload(NamedTuple):
    digest: str
    votes: Votes


_lock = Lock()
_uploads: LRUCache[int, Upload] = LRUCache(128 * 2**20, lambda each: each.votes.u_hat.nbytes)


def keep(connection: int, content: bytes) -> Reply:
    upload = Upload(hashlib.sha256(content).hexdigest(), read_votes(content))
    with _lock:
        _uploads[connection] = upload
    votes = upload.votes
    return {
        "digest": upload.digest,
        "shape": list(votes.u_hat.shape),
        "iterations": votes.iterations,
        "routed": votes.routed,
    }


def find(connection: int, digest: str) -> Votes:
    with _lock:
        upload = _uploads.get(connection)
    if upload is None or upload.digest != digest:
        raise InputError("votes_gone", "Send the votes again.")
    return upload.votes


def forget(connection: int) -> None:
    with _lock:
        _uploads.pop(connection, None)
