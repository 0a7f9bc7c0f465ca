"""Every file of the site, by its path. All but the pages lie in a folder named by its hash."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from importlib import metadata, resources

from dashboard.hosts import sitemap
from dashboard.hosts.html_file import blank_page
from dashboard.hosts.page_setup import WEB, page_setup
from dashboard.hosts.site import pages
from dashboard.hosts.site.contents import contents
from dashboard.hosts.site.packages import vendor_files
from dashboard.models.library import Model
from dashboard.models.wire import pack
from dashboard.text import LANGUAGES

_COPIED_LICENCES = resources.files("dashboard.hosts.site") / "licences"

# A browser stores these files once a page has needed them, and all others at its first visit.
_ON_DEMAND = (
    "*/encoder.onnx",
    "*/decoder.onnx",
    "*/whole.onnx",
    "*/W.bin",
    "*/untrained/*",
    "*/card.bin",
    "poses/*",
    "results/*",
    "vendor/ort.*",
    "plotly.js",
    "saved-page.json",
)


def site_files(offered: Sequence[Model], of_the_claims: Sequence[Model]) -> dict[str, bytes]:
    """Each file comes after all that it refers to."""
    fetched = vendor_files()
    files = {path: content for path, content in fetched.items() if path.startswith("vendor/")}
    licences = {path: content for path, content in fetched.items() if path not in files}
    answers = contents(offered, of_the_claims)
    files |= answers.files | _front_end()
    sizes = {path: len(content) for path, content in sorted(files.items())}
    files["contents.json"], _ = pack(answers.table | {"sizes": sizes})

    return addressed(files) | licences | _licences()


def addressed(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A build's files in their folder, with the pages and the service worker that lead to it."""
    build = _hash(files)
    addresses = [pages.address_of(page) for page in sitemap.PAGES]
    core = [path for path in files if not any(fnmatchcase(path, each) for each in _ON_DEMAND)]
    digests = {path: hashlib.sha256(files[path]).hexdigest()[:16] for path in sorted(files)}
    listed = json.dumps(
        {"build": f"{build}/", "pages": addresses, "files": digests, "core": sorted(core)}
    )
    return {
        **{f"{build}/{path}": content for path, content in files.items()},
        **{f"{pages.address_of(p)}index.html": pages.page_html(p, build) for p in sitemap.PAGES},
        "service-worker.js": f"self.SITE = {listed};\n".encode()
        + files["web/hosts/site/service-worker.js"],
        ".nojekyll": b"",  # or GitHub Pages, publishing from a branch, would run Jekyll over it
    }


def _front_end() -> dict[str, bytes]:
    scripts = sorted(path for path in WEB.rglob("*") if path.suffix in (".js", ".svg"))
    return {
        **{f"web/{path.relative_to(WEB).as_posix()}": path.read_bytes() for path in scripts},
        **{f"text/{language}.json": pack(page_setup(language))[0] for language in LANGUAGES},
        "saved-page.json": pack(blank_page())[0],
        "site.css": pages.styles(),
        "plotly.js": (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes(),
    }


def _licences() -> dict[str, bytes]:
    """Those that npm does not bring. ONNX Runtime's are copied from its wheel of our version."""
    texts = {file.name: file.read_bytes() for file in _COPIED_LICENCES.iterdir()}
    for name in ("capsule-lab", "plotly"):
        installed = metadata.distribution(name)
        (file,) = installed.metadata.get_all("License-File", [])
        (path,) = (path for path in installed.files or () if path.name == file)
        texts[f"{name}.txt"] = path.read_binary()
    return {f"licences/{name}": text for name, text in texts.items()}


def _hash(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(path.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()[:12]
