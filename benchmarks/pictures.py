"""How well and how fast pictures are read."""

import argparse
import csv
import io
import statistics
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pillow_heif
import torch
from PIL import Image, ImageDraw, ImageFilter

from benchmarks import scenes
from benchmarks.printed import printed_digits
from capsule_core import CapsNet, InputError, load_model, read_picture
from capsule_core.data.idx import read_split
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.ink.image_files import PictureFile
from capsule_core.ink.levels import to_picture
from capsule_core.ink.pictures import picture_steps


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    label: str
    file: PictureFile


def labelled_pictures(folder: Path) -> Iterator[Case]:
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as table:
        for row in csv.DictReader(table):
            yield Case(row["file"], row.get("kind", "pictures"), row["label"], folder / row["file"])


def imitation_usps(mnist: Path, count: int = 2000) -> Iterator[Case]:
    """MNIST test digits made bolder and wider, and scaled until they touch the edges of 16×16."""
    data, random = read_split(mnist, "t10k"), np.random.default_rng(0)
    for number, (image, label) in enumerate(zip(data.images[:count], data.labels, strict=False)):
        large = to_picture(image[0].numpy()).resize((112, 112))
        bold = large.filter(ImageFilter.MaxFilter(int(random.choice([3, 5, 7]))))
        bold = bold.point(lambda level: 255 * (level > 127))
        digit = bold.crop(bold.getbbox())
        width = min(16, max(2, round(16 * digit.width / digit.height * random.uniform(1, 1.3))))
        small = Image.new("L", (16, 16))
        small.paste(digit.resize((width, 16), Image.Resampling.BILINEAR), ((16 - width) // 2, 0))
        yield Case(str(number), "imitation of USPS", str(int(label)), encoded(small, "PNG"))


def digits_of(mnist: Path, count: int) -> list[tuple[Image.Image, str]]:
    data = read_split(mnist, "t10k")[:count]
    pictures = (to_picture(image[0].numpy()) for image in data.images)
    return list(zip(pictures, map(str, data.labels.tolist()), strict=True))


def in_scenes(mnist: Path, count: int = 200) -> Iterator[Case]:
    random = np.random.default_rng(1)
    for kind, scene in (("in a cell", scenes.in_a_cell), ("on ruled paper", scenes.on_ruled_paper)):
        for number, (digit, label) in enumerate(digits_of(mnist, count)):
            yield Case(str(number), kind, label, encoded(scene(digit, random), "JPEG"))


def in_print(fonts: Path) -> Iterator[Case]:
    for name, kind, digit, picture in printed_digits(fonts):
        yield Case(name, kind, str(digit), encoded(picture, "PNG"))


def report_warnings(mnist: Path, count: int = 400) -> None:
    digits, random = [digit for digit, _ in digits_of(mnist, count)], np.random.default_rng(1)
    for across in (1, 2):
        rows = [digits[start : start + across] for start in range(0, len(digits) - 1, across)]
        files = (encoded(scenes.in_a_row(row, random), "PNG") for row in rows)
        warned = sum(any(step.warnings for step in picture_steps(file)) for file in files)
        print(f"{across} in a row: {warned} of {len(rows)} warned of several marks")


def encoded(picture: Image.Image, kind: str) -> io.BytesIO:
    file = io.BytesIO()
    if kind == "HEIC":
        # In tiles, and at a few megabytes, as a phone writes it.
        heic = pillow_heif.from_pillow(picture)
        heic.save(file, quality=45, tile_size=512, enc_params={"preset": "ultrafast"})
    else:
        picture.save(file, kind, **({"quality": 90} if kind in ("JPEG", "WEBP") else {}))
    return file


def answer(model: CapsNet, file: PictureFile) -> str:
    try:
        image = read_picture(file, size=model.config.image_size, ink=model.config.ink)
    except InputError as error:
        return error.code
    with torch.no_grad():
        return model.config.class_names[int(model(image[None])[0].norm(dim=-1).argmax())]


def report_accuracy(model: CapsNet, cases: Iterable[Case], *, list_mistakes: bool) -> None:
    results: dict[str, list[bool]] = defaultdict(list)
    for case in cases:
        found = answer(model, case.file)
        results[case.kind].append(found == case.label)
        if list_mistakes and found != case.label:
            print(f"{case.name}: {found}, not {case.label}")
    if len(results) > 1:
        results["all"] = [right for kind in results.values() for right in kind]
    for kind, rights in results.items():
        print(f"{kind:20} {sum(rights):5} of {len(rights):<5} {statistics.mean(rights):7.1%}")


def large_photo() -> Image.Image:
    """Twelve megapixels of grainy, unevenly lit ruled paper, with a 7 in one corner."""
    page = Image.new("L", (4000, 3000), 235)
    pen = ImageDraw.Draw(page)
    for y in range(100, 3000, 180):
        pen.line([(0, y), (4000, y + 60)], fill=170, width=4)
    pen.line([(3500, 2450), (3720, 2440), (3580, 2800)], fill=50, width=12)
    grain = np.random.default_rng(0).normal(0, 3, (3000, 4000))
    levels = np.asarray(page) * np.linspace(1, 0.6, 4000) + grain
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8)).convert("RGB")


def median_seconds(file: io.BytesIO) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        with suppress(InputError):
            read_picture(file)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report_speed(model: CapsNet) -> None:
    photo = large_photo()
    print("12 megapixels    MB  read (s)  truncated (s)  answer")
    for kind in ("JPEG", "PNG", "WEBP", "TIFF", "HEIC"):
        file = encoded(photo, kind)
        content = file.getvalue()
        whole, cut = median_seconds(file), median_seconds(io.BytesIO(content[: -len(content) // 9]))
        megabytes = len(content) / 1e6
        print(f"{kind:13} {megabytes:5.1f} {whole:9.2f} {cut:14.2f}  {answer(model, file)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help="pictures, with a labels.csv of file, label[, kind]")
    add("--mnist", type=Path, metavar="DIR", help="MNIST's IDX files, to make pictures from")
    add("--fonts", type=Path, metavar="DIR", help="font files, to print digits in")
    add("--model", default="mnist", metavar="M")
    add("--no-speed", action="store_true", help="measure accuracy only")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    model = load_model(arguments.model)
    print(f"Model {weights_hash(model)}")
    if arguments.folder:
        report_accuracy(model, labelled_pictures(arguments.folder), list_mistakes=True)
    if arguments.mnist:
        report_accuracy(model, imitation_usps(arguments.mnist), list_mistakes=False)
        report_accuracy(model, in_scenes(arguments.mnist), list_mistakes=False)
        report_warnings(arguments.mnist)
    if arguments.fonts:
        report_accuracy(model, in_print(arguments.fonts), list_mistakes=True)
    if not arguments.no_speed:
        report_speed(model)


if __name__ == "__main__":
    main()
