"""Starting Firefox and WebKitGTK under Selenium. Run as a module, it installs what is missing.

Playwright is built around its own patched copies of both. These are the ones that Debian ships.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from selenium.webdriver import (
    Firefox,
    FirefoxOptions,
    FirefoxService,
    WebKitGTK,
    WebKitGTKOptions,
    WebKitGTKService,
)

_DEBIAN_PACKAGES = {
    "firefox-esr": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
}
# Debian 12 has no geckodriver, so conda-forge's goes into the virtual environment.
_GECKODRIVER_PREFIX = Path(sys.prefix) / "geckodriver"

# The tests use 127.0.0.1 alone, so Firefox needs no names, updates or checks of the network.
_NO_BACKGROUND_REQUESTS = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def _find(program: str) -> str | None:
    return shutil.which(program) or shutil.which(program, path=_GECKODRIVER_PREFIX / "bin")


def _path_of(program: str) -> str:
    """Without a driver's path, Selenium would download a driver and a browser of its own."""
    if path := _find(program):
        return path
    raise FileNotFoundError(f"{program} is missing. `make test-browsers` installs it.")


def firefox() -> Firefox:
    options = FirefoxOptions()
    options.binary_location = _path_of("firefox-esr")
    for name, value in _NO_BACKGROUND_REQUESTS.items():
        options.set_preference(name, value)
    return Firefox(options, FirefoxService(_path_of("geckodriver")))


def webkit() -> WebKitGTK:
    """The driver opens WebKitGTK's own MiniBrowser, which makes no requests of its own."""
    return WebKitGTK(WebKitGTKOptions(), WebKitGTKService(_path_of("WebKitWebDriver")))


def install() -> None:
    if packages := [name for program, name in _DEBIAN_PACKAGES.items() if not _find(program)]:
        if not shutil.which("apt-get") or os.geteuid() != 0:
            sys.exit(f"Install these first. On Debian: sudo apt-get install {' '.join(packages)}")
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(
            ["apt-get", "install", "-qqy", "--no-install-recommends", *packages], check=True
        )
    if not _find("geckodriver"):
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if not conda:
            sys.exit("Put geckodriver on your PATH, or install micromamba, which can fetch it.")
        source = ["--override-channels", "-c", "conda-forge", "geckodriver=0.37.1"]
        subprocess.run([conda, "create", "-qy", "-p", _GECKODRIVER_PREFIX, *source], check=True)


if __name__ == "__main__":
    install()
