"""The pages and their back end without Streamlit, whose own scripts take seconds to load.

``python -m scripts.bare_host PORT`` serves them on loopback. Most browser tests use it.
"""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import resources
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

from dashboard.charts.palette import PALETTES
from dashboard.hosts.page_setup import page_setup
from dashboard.hosts.streamlit import loading
from dashboard.hosts.streamlit.routes import routes
from dashboard.text import catalogue, choose_language

COMMAND = (sys.executable, str(Path(__file__).resolve()))

# The margins are those of the app, and the empty header is as tall as its bar.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Capsule Lab</title>
<link rel="icon" href="/lab/web/icon.svg">
<style>
  @font-face { font-family: "Source Sans"; font-weight: 200 900; src: url("/font/Upright") }
  @font-face {
    font-family: "Source Sans"; font-weight: 200 900; font-style: italic; src: url("/font/Italic")
  }
  *, ::before, ::after { box-sizing: border-box }
  body { margin: 0; font-family: "Source Sans", sans-serif }
  :where(button, input, select) { margin: 0; font-family: inherit }
  main { max-width: 1680px; margin: auto; padding: 60px 20px 12px }
  @media (max-width: 640px) { main { padding-inline: 8px } }
</style>
<link rel="stylesheet" href="/lab/styles.css">
<main></main>
<script type="module">
  import { socketTransport } from "/lab/web/backends/socket.js";
  import { createSession } from "/lab/web/hosts/session.js";

  const { setup, grounds } = GIVEN;
  const theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.body.style.background = grounds[theme];
  const routes = new URL("/lab/", location);
  const addressOf = (page) => `${location.origin}/${page === "home" ? "" : page}`;
  const [parent, page] = [document.querySelector("main"), () => location.pathname.slice(1)];
  const show = () => session.open({ parent, page: page() || "home", setup, theme });
  function go(next) {
    history.pushState({}, "", addressOf(next) + location.search);
    show();
  }
  const session = createSession((tell) => socketTransport(routes, tell), {
    routes,
    addressOf,
    go,
    setLanguage: (lang) => location.assign(`?lang=${lang}`),
  });
  addEventListener("popstate", ({ state }) => state && show());
  history.replaceState({}, "");
  window.capsuleLab = { session, go };
  await document.fonts.load("15px 'Source Sans'");
  show();
</script>
"""


def _page(request: Request) -> Response:
    catalogue.cache_clear()  # so that an edit of the words shows at the next reload
    wishes = request.query_params.get("lang"), request.headers.get("Accept-Language", "")[:2]
    given = {
        "setup": page_setup(choose_language(*wishes)),
        "grounds": {theme: palette.page for theme, palette in PALETTES.items()},
    }
    return HTMLResponse(_PAGE.replace("GIVEN", json.dumps(given).replace("<", r"\u003c")))


def _font(request: Request) -> Response:
    media = Path(str(resources.files("streamlit"))) / "static" / "static" / "media"
    style = "Italic" if request.path_params["style"] == "Italic" else "Upright"
    return FileResponse(next(media.glob(f"SourceSansVF-{style}*")))


@asynccontextmanager
async def _lifespan(_: Starlette) -> AsyncIterator[None]:
    await loading.finished()
    yield


if __name__ == "__main__":
    own = [Route("/font/{style}", _font), Route("/{page:path}", _page)]
    app = Starlette(routes=[*routes(), *own], lifespan=_lifespan)
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
