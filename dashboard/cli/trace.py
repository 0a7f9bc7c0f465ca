"""``capsule-lab trace``."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from capsule_core.formats.checkpoint import digits_named, load_capsnet, weights_hash
from capsule_core.formats.trace_file import save_trace
from capsule_core.ink.padding import read_input
from dashboard.hosts.html_file import save_html


def run(arguments: Namespace) -> int:
    model = load_capsnet(arguments.model)
    config = model.config
    image = read_input(arguments.file, config)
    trace = model.trace(image[None], arguments.iterations)
    trace = replace(trace, model=weights_hash(model), answers=digits_named(arguments.model))
    if arguments.out.suffix.lower() in (".html", ".htm"):
        origin = " · ".join(Path(each).name for each in (arguments.model, arguments.file))
        save_html(trace, arguments.out, origin=origin)
    else:
        save_trace(trace, arguments.out)
    print(f"Wrote {arguments.out}")
    return 0
