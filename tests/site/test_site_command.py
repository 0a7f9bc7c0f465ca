import shutil
import subprocess

import pytest

from dashboard.cli import main, site
from dashboard.hosts.site import folder, packages
from dashboard.hosts.site.folder import write_site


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
