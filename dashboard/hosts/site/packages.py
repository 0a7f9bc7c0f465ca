"""What the site takes from npm: the runtime, a zip library and the font."""

import base64
import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from capsule_core.errors import InputError
from capsule_core.files import write_atomically

CACHE = platformdirs.user_cache_path("capsule-lab") / "npm"
_PATIENCE = 600  # seconds


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    sha512: str  # of its archive, as `npm view NAME dist.integrity` gives it
    files: dict[str, str]  # from the site's path to its own. Some hosts know no type for ".mjs"


PACKAGES = (
    Package(  # with a new version, copy its notices to licences/, since npm's archive has none
        "onnxruntime-web",
        "1.31.1",
        "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw==",
        {
            "vendor/ort.js": "dist/ort.wasm.bundle.min.mjs",
            "vendor/ort.wasm": "dist/ort-wasm-simd-threaded.wasm",
        },
    ),
    Package(
        "fflate",
        "0.8.4",
        "31zLjOeUJqsPvFbeH42HtJbWsD1yuoqmx8qkBr34rC7FbWbN8R8wdFydoXLcT2zM+LjOdXZxUQ6e7lcub5vuoQ==",
        {"vendor/fflate.js": "esm/browser.js", "licences/fflate.txt": "LICENSE"},
    ),
    Package(
        "@fontsource-variable/source-sans-3",
        "5.3.1",
        "u0p5Z/PM2e1uxYOMiodLM6NVzxHwULcB6Oi7QSr2WU/sdoLBFP/BeOZ3YYHeJ6rHsjPZA1nZweZVaV7sf2MAyQ==",
        {
            "vendor/source-sans.woff2": "files/source-sans-3-latin-wght-normal.woff2",
            "vendor/source-sans-italic.woff2": "files/source-sans-3-latin-wght-italic.woff2",
            "licences/source-sans.txt": "LICENSE",
        },
    ),
)


def vendor_files() -> dict[str, bytes]:
    """Each package is fetched once, and its files are kept in the user's cache."""
    found: dict[str, bytes] = {}
    for package in PACKAGES:
        paths = {name: CACHE / package.name / package.version / name for name in package.files}
        if not all(path.is_file() for path in paths.values()):
            for name, content in _unpacked(package, _fetched(package)).items():
                write_atomically(paths[name], content)
        found |= {name: path.read_bytes() for name, path in paths.items()}
    return found


def _fetched(package: Package) -> bytes:
    """By npm itself, which knows the user's registry and proxy. It runs none of the package."""
    wanted = f"{package.name}@{package.version}"
    if not (npm := shutil.which("npm")):
        raise InputError(
            "no_npm",
            f"The site needs {wanted}, and npm to fetch it. Install Node.js, which includes npm, "
            "from https://nodejs.org or your system's packages.",
        )
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", wanted, "--ignore-scripts", "--loglevel=error"]
        try:
            subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=_PATIENCE)
        except subprocess.SubprocessError as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace").splitlines()
            cause = " ".join(said[:3]) or "it gave no answer"
            message = f"npm could not fetch {wanted}, which the first build needs: {cause}"
            raise InputError("npm_failed", message) from error
        return next(Path(folder).glob("*.tgz")).read_bytes()


def _unpacked(package: Package, content: bytes) -> dict[str, bytes]:
    if hashlib.sha512(content).digest() != base64.b64decode(package.sha512):
        raise InputError(
            "npm_failed", f"What npm fetched is not the published {package.name} {package.version}."
        )
    names = {f"package/{own}": ours for ours, own in package.files.items()}
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        return {
            names[member.name]: file.read()
            for member in archive
            if member.name in names and (file := archive.extractfile(member))
        }
