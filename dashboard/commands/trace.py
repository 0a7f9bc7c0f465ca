"""``capsule-lab trace``."""

from argparse import Namespace

from capsule_core import load_model
from capsule_core.analysis import single
from capsule_core.checkpoint import weights_hash
from capsule_core.files import write_atomically
from capsule_core.ink.padding import read_input
from capsule_core.trace_file import trace_bytes


def run(arguments: Namespace) -> int:
    model = load_model(arguments.model)
    config = model.config
    image = read_input(arguments.file, config)
    trace = model.trace(image[None], arguments.iterations)
    content = trace_bytes(
        single(trace), config.class_names, model=weights_hash(model), image=image, u=trace.u[0]
    )
    write_atomically(arguments.out, content)
    print(f"Wrote {arguments.out}")
    return 0
