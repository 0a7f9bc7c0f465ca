"""How often a model says "not sure": of real digits, and of things that are no digit."""

import argparse
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from benchmarks.non_digits import non_digits
from benchmarks.pictures import labelled_pictures
from capsule_core import load_model, read_picture, render_strokes
from capsule_core.analysis.doubt import doubt, limits_of
from capsule_core.data.idx import read_split
from capsule_core.data.pen import read_pen_split, rendered
from capsule_core.formats.checkpoint import digits_named, find_model, weights_hash
from capsule_core.formats.survey import load_survey
from capsule_core.ink.padding import with_margin

NON_DIGITS = 300  # of each kind


def image_sets(arguments: argparse.Namespace) -> dict[str, list[Tensor]]:
    sets = defaultdict(list)
    if arguments.mnist:
        sets["MNIST test digits"] = list(read_split(arguments.mnist, "t10k").images)
    if arguments.pen:
        sets["pen digits"] = list(rendered(read_pen_split(arguments.pen).test).images)
    if arguments.folder:
        sets["pictures"] = [read_picture(case.file) for case in labelled_pictures(arguments.folder)]
    for kind, strokes in non_digits(NON_DIGITS, seed=1):  # the limits were chosen with seed 0
        sets[kind].append(render_strokes(strokes))
    return sets


@torch.no_grad()
def report(name: str, sets: dict[str, list[Tensor]]) -> None:
    model, named = load_model(name), digits_named(name)
    limits = limits_of(load_survey(find_model(name), weights_hash(model)))
    print(f"Model {weights_hash(model)}, {limits}")
    for kind, images in sets.items():
        doubted = 0
        for batch in torch.split(with_margin(torch.stack(images), model.config), 100):
            v = model(batch)
            lengths = v.norm(dim=-1)
            decoded = torch.stack([model.decode(v, j) for j in lengths.topk(named).indices.T], 1)
            for reading in zip(lengths, batch, decoded, strict=True):
                doubted += doubt(*reading, limits) is not None
        print(f"{kind:20} not sure of {doubted:5} of {len(images):<5} {doubted / len(images):7.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help="pictures of digits, with a labels.csv")
    add("--mnist", type=Path, metavar="DIR", help="MNIST's IDX files")
    add("--pen", type=Path, metavar="FILE", help="the pen digits, whose test writers are read")
    add("--model", default="mnist", metavar="M")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    report(arguments.model, image_sets(arguments))


if __name__ == "__main__":
    main()
