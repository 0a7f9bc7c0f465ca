"""The installer's choice of PyTorch, with the real pip and two indexes on loopback."""

import os
import platform
import subprocess
import sys
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from scripts import install


def publish(index, version, tag="py3-none-any"):
    (index / "torch").mkdir(parents=True)
    with zipfile.ZipFile(index / "torch" / f"torch-{version}-{tag}.whl", "w") as wheel:
        info = f"torch-{version}.dist-info"
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}")
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture
def address(tmp_path, monkeypatch):
    """Of a server for tmp_path. pip knows no other, and installs into tmp_path/site."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=[0.01]).start()
    address = f"http://127.0.0.1:{server.server_port}"
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{address}/usual")
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "site"))
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    yield address
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("index", "version"), [("cpu", "2.13.0+cpu"), ("absent", "2.13.0")])
def test_the_cpu_build_is_taken_where_its_index_answers(tmp_path, address, capfd, index, version):
    publish(tmp_path / "cpu", "2.13.0+cpu")
    publish(tmp_path / "usual", "2.13.0")
    install.install_torch(sys.executable, "torch==2.13.0", f"{address}/{index}")
    assert [path.name for path in (tmp_path / "site").iterdir()] == [f"torch-{version}.dist-info"]
    assert ("gigabytes of CUDA" in capfd.readouterr().out) == (index == "absent")


def test_a_machine_without_a_wheel_is_named(tmp_path, address):
    publish(tmp_path / "usual", "2.13.0", "cp27-none-win32")
    with pytest.raises(SystemExit, match=f"no wheel for Python {platform.python_version()} on"):
        install.install_torch(sys.executable, "torch==2.13.0", "")


def test_an_old_python_is_told_so_at_once():
    old = "import sys; sys.version_info = (3, 10); import scripts.install"
    result = subprocess.run([sys.executable, "-c", old], cwd=install.ROOT, capture_output=True)
    assert result.stderr.startswith(b"Capsule Lab needs Python 3.11 or later")


def test_every_dependency_has_a_lowest_version_and_a_pinned_one():
    lowest = dict(each.split("==") for each in install.lowest())
    pinned = dict(each.split("==") for each in install.pinned("requirements.txt"))
    assert lowest.keys() <= pinned.keys()
    assert all(version.replace(".", "").isdigit() for version in lowest.values())
