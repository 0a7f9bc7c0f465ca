import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit import net_util
from streamlit.testing.v1.util import patch_config_options

from dashboard.hosts.streamlit.patches import forbid_outside_lookup
from dashboard.hosts.streamlit.routes import routes

LISTED = {"server.corsAllowedOrigins": ["https://class.example"]}
HOSTS = {"server.allowedHosts": ["*.school.example"]}


@pytest.fixture(autouse=True)
def no_lookups(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    monkeypatch.setattr(net_util, "get_external_ip", lambda: pytest.fail("asked outside"))
    forbid_outside_lookup()


@pytest.mark.parametrize(
    ("origin", "host", "settings", "is_allowed"),
    [
        ("http://lab.example:8080", "lab.example:8080", {}, True),
        ("http://localhost:8080", "localhost", {}, True),
        ("http://192.0.2.7:8080", "192.0.2.7", {}, True),
        ("https://class.example:8443", "backend", LISTED, True),
        ("http://example.com", "lab.example", {"server.enableCORS": False}, True),
        ("http://a.school.example", "a.school.example", HOSTS, True),
        ("http://rebound.example", "rebound.example", HOSTS, False),
        (None, "rebound.example", HOSTS, False),
        ("http://example.com", "127.0.0.1:8501", LISTED, False),
        ("null", "127.0.0.1:8501", {}, False),
        ("http://[", "127.0.0.1:8501", {}, False),
    ],
)
def test_our_routes_accept_the_origins_and_hosts_that_streamlit_does(
    origin, host, settings, is_allowed
):
    client = TestClient(Starlette(routes=routes()))  # in this process, with no socket
    headers = {"host": host} | ({"origin": origin} if origin else {})
    with patch_config_options(settings):
        upload = client.post("/lab/picture", headers=headers)
        try:
            with client.websocket_connect("/lab/live", headers=headers):
                connected = True
        except WebSocketDisconnect:
            connected = False
    assert (connected, upload.status_code) == ((True, 422) if is_allowed else (False, 403))
