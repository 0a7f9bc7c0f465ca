import gzip
import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from capsule_core import InputError
from capsule_core.data import mnist
from dashboard.cli import main
from tests.training.sample_data import write_idx_set

NAMES = list(mnist.MD5)


class Mirrors(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if (content := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def contents(tmp_path):
    folder = write_idx_set(tmp_path / "source", range(10))
    return {name: gzip.decompress((folder / f"{name}.gz").read_bytes()) for name in NAMES}


@pytest.fixture
def server(monkeypatch, contents):
    """Two mirrors on loopback, which hold a small stand-in for MNIST."""
    with HTTPServer(("127.0.0.1", 0), Mirrors) as server:
        server.requests = []
        server.files = {
            f"/{mirror}/{name}.gz": gzip.compress(content)
            for mirror in ("first", "second")
            for name, content in contents.items()
        }
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(mnist, "MIRRORS", (f"{address}/first/", f"{address}/second/"))
        sums = {name: hashlib.md5(content).hexdigest() for name, content in contents.items()}
        monkeypatch.setattr(mnist, "MD5", sums)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def cached():
    return {path.name: path.read_bytes() for path in mnist.mnist_folder().iterdir()}


def test_each_file_is_downloaded_once(server, contents):
    assert cached() == contents
    assert cached() == contents
    assert server.requests == [f"/first/{name}.gz" for name in NAMES]


def test_only_a_damaged_file_is_downloaded_again(server, contents):
    (mnist.mnist_folder() / NAMES[1]).write_bytes(b"damaged")
    server.requests.clear()
    assert cached() == contents
    assert server.requests == [f"/first/{NAMES[1]}.gz"]


@pytest.mark.parametrize(
    "answer",
    [None, b"<html>Sign in</html>", gzip.compress(b"other"), gzip.compress(bytes(999))[:-9]],
    ids=["404", "not gzip", "wrong checksum", "cut short"],
)
def test_the_second_mirror_stands_in_for_the_first(server, contents, answer):
    server.files[f"/first/{NAMES[0]}.gz"] = answer
    assert cached() == contents
    assert f"/second/{NAMES[0]}.gz" in server.requests


def test_when_every_mirror_fails_nothing_is_cached_and_each_cause_is_given(server, tmp_path):
    server.files = {f"/first/{NAMES[0]}.gz": gzip.compress(b"other")}
    with pytest.raises(InputError, match=r"wrong checksum.*404.*--data") as refusal:
        mnist.mnist_folder()
    assert refusal.value.code == "no_download"
    assert not list(tmp_path.glob("cache/**/*ubyte*"))


def test_without_data_the_commands_use_the_download(server, tmp_path, capsys):
    small = ["--conv-channels", "2", "--primary-types", "1", "--steps", "1", "--ink"]
    assert main(["train", *small]) == 0
    assert main(["evaluate", "--model", str(tmp_path / "runs" / "mnist")]) == 0
    assert capsys.readouterr().out.count("of 40)") == 2
    assert len(server.requests) == 4
