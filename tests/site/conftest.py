import pytest

from dashboard.hosts.site import recorded_run


@pytest.fixture(autouse=True)
def the_recorded_run_is_short(monkeypatch):
    monkeypatch.setattr(recorded_run, "FRAMES", recorded_run.FRAMES[:3])
