"""``capsule-lab diagnose``."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from torch import Tensor, nn

from capsule_core.data.data_set import DataFolder
from capsule_core.data.files import Split
from capsule_core.data.mnist import mnist_folder
from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.formats.checkpoint import find_model, load_capsnet, read_notes
from capsule_core.ink.padding import with_margin
from capsule_core.own_network.batches import small_batches
from capsule_core.own_network.capturing.network import from_factory
from capsule_core.own_network.copying import unwrapped
from capsule_core.own_network.diagnosing import diagnose
from capsule_core.own_network.importing import names_code
from capsule_core.training.devices import checked_device
from dashboard.cli.evaluate import default_data
from dashboard.hosts.html_file import save_html

Subject = tuple[nn.Module, Iterable[object], Iterable[object] | None]  # with batches and names


def run(arguments: Namespace) -> int:
    reuse_large_blocks()
    is_own = names_code(arguments.model)
    module, batches, names = _own(arguments) if is_own else _checkpoint(arguments)
    module = module.to(checked_device(arguments.device))
    first = small_batches(unwrapped(module), batches, arguments.limit)
    report = diagnose(module, first, class_names=names)
    report = report if is_own else replace(report, name=Path(arguments.model).name)
    print(report)
    if arguments.out:
        save_html(report, arguments.out)
    return 0


def _checkpoint(arguments: Namespace) -> Subject:
    path = find_model(arguments.model)
    model = load_capsnet(path)
    config = model.config
    labels = read_notes(path).labels or tuple(map(str, range(config.classes)))
    folder, split = _folder(arguments, arguments.data or default_data(config, labels))
    parts = folder.parts(split, config.frame_size, config.ink, labels)
    framed = (replace(part, pixels=with_margin(part.pixels, config)) for part in parts)
    return model, ((each.images, each.labels) for each in framed), config.class_names


def _own(arguments: Namespace) -> Subject:
    network, batches = from_factory(arguments.model)

    def grey_images() -> Iterator[tuple[Tensor, Tensor]]:
        folder, split = _folder(arguments, arguments.data or mnist_folder())
        labels = folder.labels("train" if "train" in folder.splits else split)
        for part in folder.parts(split, network.image_size, False, labels):
            yield network.prepared(part.images), part.labels

    if batches is not None and not arguments.data:
        return network.module, batches, network.names
    try:
        _ = network.sample
    except InputError as error:
        if error.code != "forward_failed":
            raise
        advice = "Data files are read as grey images. For any other input, let the factory return"
        raise InputError(error.code, f"{error} {advice} (module, batches).") from error
    return network.module, grey_images(), network.names


def _folder(arguments: Namespace, path: Path) -> tuple[DataFolder, Split]:
    def tell(text: str) -> None:
        print(text, file=sys.stderr)

    folder = DataFolder(path, tell, arguments.emnist, arguments.label, tell=tell)
    return folder, "t10k" if "t10k" in folder.splits else "train"
