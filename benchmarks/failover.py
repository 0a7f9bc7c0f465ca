"""Run the nginx configuration of docs/deploy.md on loopback, and stop a copy while users draw."""

import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Page, expect

from scripts.chromium import SEVEN, at_rest, chromium, draw
from scripts.server import Server, free_port

USERS = 4
_WRAPPER = """daemon off; pid nginx.pid; error_log error.log; events {{}}
http {{ access_log off; {folders} {site} }}"""


def start_nginx(folder: Path, port: int, copies: list[Server]) -> subprocess.Popen[bytes]:
    guide = (Path(__file__).parents[1] / "docs/deploy.md").read_text(encoding="utf-8")
    site = re.findall(r"```nginx\n(.*?)```", guide, re.DOTALL)[0]
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    for documented, copy in zip((8501, 8502), copies, strict=True):
        site = site.replace(f":{documented} ", f":{copy.port} ")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(_WRAPPER.format(folders=folders, site=site))
    folder.chmod(0o755)  # nginx's workers give up root
    return subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"])


def finish_the_seven(page: Page) -> None:
    """The top bar makes a 7 only if the stem is still on the canvas."""
    draw(page, SEVEN[:2])
    expect(page.get_by_test_id("prediction")).to_have_text("7", timeout=30_000)


def main() -> None:
    with ExitStack() as stack:
        copies = [stack.enter_context(Server(base_path="capsules")) for _ in range(2)]
        port, folder = free_port(), Path(stack.enter_context(tempfile.TemporaryDirectory()))
        nginx = stack.enter_context(start_nginx(folder, port, copies))
        stack.callback(nginx.terminate)
        browser = stack.enter_context(chromium())

        pages, sockets = [], []
        for _ in range(USERS):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.on("websocket", lambda socket: sockets.append(socket))
            page.goto(f"http://127.0.0.1:{port}/capsules")
            at_rest(page)
            draw(page, SEVEN[1:])
            expect(page.get_by_test_id("prediction")).to_have_text("1")
            pages.append(page)

        # Stopping each copy in turn is sure to cut off every user at least once.
        for copy in copies:
            live = [each for each in sockets if each.url.endswith("/live") and not each.is_closed()]
            copy.stop()
            start = time.perf_counter()
            for page in pages:
                finish_the_seven(page)
            seconds, cut_off = time.perf_counter() - start, sum(each.is_closed() for each in live)
            print(
                f"Stopped a copy with {cut_off} of {USERS} users on it. "
                f"All had finished their drawings {seconds:.1f} s later."
            )
            copy.start()
            for page in pages:
                page.get_by_test_id("undo").click()
                expect(page.get_by_test_id("prediction")).to_have_text("1")
        for page in pages:
            page.get_by_test_id("stTopNavLink").filter(has_text="Routing").first.click()
            page.wait_for_selector('[data-testid="votes-winner"] .series')
            expect(page.get_by_test_id("prediction")).to_have_text("1")
        print("All of them then took their drawings to the routing page.")


if __name__ == "__main__":
    main()
