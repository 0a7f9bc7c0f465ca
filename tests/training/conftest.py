import platformdirs
import pytest

from capsule_core.data import mnist
from dashboard.cli import main


@pytest.fixture(autouse=True)
def no_real_mirror_cache_or_runs(monkeypatch, tmp_path):
    monkeypatch.setattr(mnist, "MIRRORS", ())
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fails(capsys):
    def run(command):
        assert main(command.split()) == 1
        return capsys.readouterr().err

    return run
