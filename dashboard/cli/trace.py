"""``capsule-lab trace``."""

from argparse import Namespace
from dataclasses import replace

from capsule_core import load_model
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.formats.trace_file import save_trace
from capsule_core.ink.padding import read_input
from dashboard.hosts.html_file import save_html


def run(arguments: Namespace) -> int:
    model = load_model(arguments.model)
    config = model.config
    image = read_input(arguments.file, config)
    trace = model.trace(image[None], arguments.iterations)
    save = save_html if arguments.out.suffix.lower() in (".html", ".htm") else save_trace
    save(replace(trace, model=weights_hash(model)), arguments.out)
    print(f"Wrote {arguments.out}")
    return 0
