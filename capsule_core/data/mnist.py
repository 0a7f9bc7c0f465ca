"""Downloading MNIST once, and checking it."""

import gzip
import hashlib
import http.client
import urllib.request
import zlib
from pathlib import Path

import platformdirs

from capsule_core.errors import InputError
from capsule_core.files import write_atomically

MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)

# Of the unpacked bytes, since gzip streams of the same content can differ.
MD5 = {
    "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
    "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
    "t10k-images-idx3-ubyte": "2646ac647ad5339dbf082846283269ea",
    "t10k-labels-idx1-ubyte": "27ae3e4e09519cfbb04c329615203637",
}


def mnist_folder() -> Path:
    """The user's cached copy of MNIST. Missing or damaged files are downloaded first."""
    folder = platformdirs.user_cache_path("capsule-lab") / "mnist"
    for name in MD5:
        path = folder / name
        if not (path.is_file() and _is_intact(name, path.read_bytes())):
            write_atomically(path, _download(name))
    return folder


def _is_intact(name: str, content: bytes) -> bool:
    return hashlib.md5(content, usedforsecurity=False).hexdigest() == MD5[name]


def _download(name: str) -> bytes:
    failures = []
    for mirror in MIRRORS:
        try:
            with urllib.request.urlopen(f"{mirror}{name}.gz", timeout=30) as response:
                content = gzip.decompress(response.read())
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            failures.append(f"{mirror}: {error}")
            continue
        if _is_intact(name, content):
            return content
        failures.append(f"{mirror}: wrong checksum")
    raise InputError(
        "no_download",
        f"{name} could not be downloaded ({'; '.join(failures)}). "
        "If you have MNIST in a folder, pass it with --data.",
        name=name,
    )
