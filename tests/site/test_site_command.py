import mimetypes
import shutil
import subprocess
from urllib.request import urlopen

import pytest

from capsule_core import InputError
from dashboard.cli import main, site
from dashboard.hosts.site import folder, packages
from dashboard.hosts.site.folder import write_site
from scripts.static_server import StaticServer


def contents_of(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != folder.RECORD)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def refused(tmp_path, capsys):
    def run(*words):
        before = contents_of(tmp_path)
        assert main(["site", *map(str, words)]) == 1
        assert contents_of(tmp_path) == before
        assert not (tmp_path / "new").exists()
        return capsys.readouterr().err

    return run


def test_someone_elses_folder_or_file_is_left_alone(tmp_path, refused):
    (tmp_path / "index.html").write_text("mine")
    assert "did not make it" in refused(tmp_path)
    assert "did not make it" in refused(tmp_path / "new" / "..")
    assert "is a file" in refused(tmp_path / "index.html")


def test_a_missing_model_is_named(tmp_path, refused):
    assert "nothing" in refused(tmp_path / "new", "--model", "nothing")


def test_it_says_how_to_get_the_exporter(tmp_path, refused, monkeypatch):
    monkeypatch.setattr(site, "find_spec", lambda name: None)
    assert "pip install onnx" in refused(tmp_path / "new")


def test_it_says_why_it_could_not_get_the_runtime(tmp_path, refused, monkeypatch):
    def offline(command, **_):
        raise subprocess.CalledProcessError(1, command, stderr=b"npm error ENOTFOUND")

    monkeypatch.setattr(packages, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(subprocess, "run", offline)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert "ENOTFOUND" in refused(tmp_path / "new")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert "Install Node.js" in refused(tmp_path / "new")
    monkeypatch.setattr(packages, "_fetched", lambda package: b"something else")
    assert "not the published" in refused(tmp_path / "new")


def test_a_new_build_replaces_the_old_one_and_keeps_the_users_files(tmp_path):
    write_site(tmp_path, {"1/deep/a.js": b"a", "index.html": b"1"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_site(tmp_path, {"2/a.js": b"b", "index.html": b"2"})
    assert contents_of(tmp_path) == {"2/a.js": b"b", "index.html": b"2", "CNAME": b"mine"}
    assert not (tmp_path / "1").exists()


def test_a_build_that_is_cut_short_leaves_the_old_one_whole_and_is_cleared_later(tmp_path):
    old = {"1/a.js": b"a", "index.html": b"1"}
    write_site(tmp_path, old)
    with pytest.raises(TypeError):
        write_site(tmp_path, {"2/a.js": b"b", "2/b.js": None, "index.html": b"2"})
    assert old.items() < contents_of(tmp_path).items()
    write_site(tmp_path, old)
    assert contents_of(tmp_path) == old


def test_what_a_killed_build_leaves_is_cleared_by_the_next(tmp_path):
    for name in (".lock", f"{folder.RECORD}.0a1b2c3d.partial"):
        (tmp_path / name).touch()
    write_site(tmp_path, {"1/a.js": b"a", "index.html": b"1"})
    (tmp_path / "1/a.js").rename(tmp_path / "1/a.js.0a1b2c3d.partial")
    (tmp_path / "index.html.0a1b2c3d.partial").touch()
    write_site(tmp_path, {"index.html": b"2"})
    assert sorted(path.name for path in tmp_path.iterdir()) == [folder.RECORD, "index.html"]


def test_nothing_is_written_or_removed_through_a_link(tmp_path):
    out, mine = tmp_path / "site", tmp_path / "mine"
    write_site(out, {"pose/index.html": b"1"})
    (out / "pose").rename(mine)
    (out / "pose").symlink_to(mine)
    with pytest.raises(InputError, match="pose is a link"):
        write_site(out, {"index.html": b"2", "pose/index.html": b"2"})
    assert not (out / "index.html").exists()
    write_site(out, {"index.html": b"2"})
    assert contents_of(mine) == {"index.html": b"1"}


def test_the_preview_sends_scripts_as_scripts_whatever_the_system_calls_them(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    write_site(tmp_path, {"a.js": b"a"})
    with StaticServer(tmp_path) as server, urlopen(f"{server.url}a.js") as response:
        assert response.headers["Content-Type"] == "text/javascript"


def test_the_preview_names_a_folder_with_no_site_and_a_port_in_use(tmp_path, capsys):
    assert main(["preview", str(tmp_path)]) == 1
    assert "holds no site" in capsys.readouterr().err
    write_site(tmp_path, {"index.html": b"1"})
    with StaticServer(tmp_path) as server:
        assert main(["preview", str(tmp_path), "--port", server.url.split(":")[-1][:-1]]) == 1
    assert "--port" in capsys.readouterr().err


def test_the_site_has_the_licence_of_all_that_it_ships(built):
    texts = {path.stem: path.read_text("utf-8") for path in (built / "licences").iterdir()}
    for name, holder in {
        "capsule-lab": "Capsule Lab",
        "plotly": "Plotly",
        "onnxruntime": "Microsoft",
        "preact": "Jason Miller",
        "fflate": "Arjun Barrett",
    }.items():
        assert holder in texts[name]
        assert "Permission is hereby granted" in texts[name]
    assert "Open Font License" in texts["source-sans"]
    assert "protobuf" in texts["onnxruntime-third-party-notices"]
