"""Set up a virtual environment with the app in it: ``python -m scripts.install``.

It runs before anything is installed, so it uses the standard library alone, and only syntax that an
old Python 3 can read far enough to be told that it is too old.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "Capsule Lab needs Python 3.11 or later, and this is Python "
        + sys.version.split()[0]
        + ". Name a newer one, as in: make run PYTHON=python3.12"
    )

import argparse
import platform
import re
import subprocess
import sysconfig
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def pinned(file: str) -> list[str]:
    """The exact versions in a requirements file."""
    text = (ROOT / file).read_text(encoding="utf-8")
    return re.findall(r"^[\w.-]+==\S+", text, re.MULTILINE)


def lowest() -> list[str]:
    """Each dependency at the lowest version that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ranges = project["dependencies"]
    return [re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", each) for each in ranges]


def install_torch(python: str, torch: str, cpu_index: str) -> None:
    """Before all else, since it is by far the largest and has wheels for the fewest machines."""
    options = ["--no-deps", "--only-binary=:all:"]
    # Only on Linux does PyPI's torch come with CUDA.
    if cpu_index and platform.system() == "Linux":
        _say(f"Installing PyTorch's CPU build from {cpu_index}")
        patience = ["--retries=0", "--timeout=15"]
        if _pip(python, *options, *patience, f"--index-url={cpu_index}", f"{torch}+cpu"):
            return
        _say(
            "That index did not supply it, so PyTorch comes from pip's usual one. That build may "
            "bring several gigabytes of CUDA, which the app does not need."
        )
    if not _pip(python, *options, torch):
        sys.exit(
            f"pip could not install {torch}. Unless it reports a fault of the network or the disk "
            f"above, PyTorch has no wheel for Python {platform.python_version()} on "
            f"{sysconfig.get_platform()}. It has none for Intel Macs, 32-bit systems or Alpine "
            "Linux, and a new Python has to wait for one."
        )


def _pip(python: str, *arguments: str) -> bool:
    command = [python, "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, cwd=ROOT).returncode == 0


def _say(text: str) -> None:
    print(f"\n==> {text}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Install Capsule Lab in a virtual environment.")
    parser.add_argument("--venv", type=Path, default=ROOT / ".venv", help="default: .venv")
    parser.add_argument(
        "--torch-index", default=CPU_INDEX, help="of the CPU build; leave it empty to get CUDA"
    )
    parser.add_argument(
        "--lowest", action="store_true", help="the lowest allowed versions, and the test tools"
    )
    arguments = parser.parse_args()

    folder = arguments.venv.absolute()
    if subprocess.run([sys.executable, "-m", "venv", folder]).returncode:
        sys.exit(1)  # venv has said why, and on Debian which package it lacks
    python = str(folder / ("Scripts" if sys.platform == "win32" else "bin") / "python")

    versions = lowest() if arguments.lowest else pinned("requirements.txt")
    (torch,) = (each for each in versions if each.startswith("torch=="))
    install_torch(python, torch, arguments.torch_index)
    _say("Installing the other libraries")
    rest = ["-r", "requirements.txt"]
    if arguments.lowest:
        rest = [*versions, *pinned("requirements-dev.txt"), "-e", "."]
    if not _pip(python, *rest):
        sys.exit(1)


if __name__ == "__main__":
    main()
