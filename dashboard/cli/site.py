"""``capsule-lab site``."""

import os
import shlex
import subprocess
from argparse import Namespace
from importlib.util import find_spec

from capsule_core import InputError
from capsule_core.formats.checkpoint import shipped_models
from dashboard.hosts.site.folder import refuse_foreign, write_site
from dashboard.models import library


def run(arguments: Namespace) -> int:
    folder = arguments.out.resolve()
    refuse_foreign(folder)
    # The models in ./runs are not published, unless one of them is asked for.
    served = dict([library.named(arguments.model)])
    offered = [library.open_file(*each) for each in (served | shipped_models() | served).items()]
    if not find_spec("onnx"):
        raise InputError(
            "no_onnx",
            "The site needs the package onnx, from the extra capsule-lab[site]. "
            "Run `pip install onnx`, and then this command again.",
        )
    from dashboard.hosts.site.assembly import site_files

    of_the_claims = [library.open_file(*each) for each in sorted(library.of_the_claims().items())]
    files = site_files(offered, of_the_claims)
    write_site(folder, files)
    print(f"Wrote {len(files)} files, {sum(map(len, files.values())) / 10**6:.0f} MB, to {folder}.")
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    print(f"To see it: {quoted(['capsule-lab', 'preview', str(folder)])}")
    return 0
