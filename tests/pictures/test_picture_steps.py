import numpy as np
import pytest
import torch
from drawn_pictures import SIX, clean, coverage, encoded, picture
from PIL import Image, ImageOps

from capsule_core import InputError, read_picture, render_strokes
from capsule_core.ink.pictures import find_pictures, picture_steps


def mnist_style():
    return picture(render_strokes(SIX, width=1.5)[0].numpy())


def as_image(grey):
    return torch.tensor(np.array(grey))[None] / 255


@pytest.mark.parametrize("ink", [True, False])
@pytest.mark.parametrize("size", [28, 36, 200])
def test_the_last_preview_is_the_image_that_is_read(size, ink):
    *earlier, last = picture_steps(encoded(clean()), size=size, ink=ink)
    image = read_picture(encoded(clean()), size=size, ink=ink)
    assert (image.shape, image.dtype) == ((1, size, size), torch.float32)
    assert (last.name, last.preview.mode) == ("final", "L")
    assert image.equal(as_image(last.preview))
    assert all(max(step.preview.size) <= 160 for step in earlier)


STEP_NAMES = ("original", "grey", "sheet", "ink", "lines", "digit", "stroke", "final")


def test_a_ruled_sheet_on_a_table_takes_every_step_in_order():
    levels = 1 - coverage()
    levels[20::45] *= 0.6
    steps = picture_steps(encoded(ImageOps.expand(picture(levels), 60, 30)))
    assert tuple(step.name for step in steps) == STEP_NAMES


def test_steps_with_nothing_to_do_are_left_out():
    names = {step.name for step in picture_steps(encoded(clean()))}
    assert set(STEP_NAMES) - names == {"sheet", "lines"}


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_an_mnist_style_image_passes_through_unchanged(mode):
    assert read_picture(encoded(mnist_style().convert(mode))).equal(as_image(mnist_style()))


def test_an_inverted_mnist_style_image_is_only_inverted():
    assert read_picture(encoded(ImageOps.invert(mnist_style()))).equal(as_image(mnist_style()))


def test_an_off_centre_image_of_the_same_size_is_centred():
    image = read_picture(encoded(mnist_style().rotate(0, translate=(4, 0))))
    centre = (image.sum(dim=(0, 1)) * torch.arange(28)).sum() / image.sum()
    assert centre == pytest.approx(14, abs=0.3)


def test_without_ink_a_picture_keeps_its_polarity_and_its_place():
    noise = picture(np.random.default_rng(0).uniform(0.5, 1, (28, 28)))
    assert read_picture(encoded(noise), ink=False).equal(as_image(noise))


def test_without_ink_a_wide_picture_is_cropped_to_its_middle():
    wide = Image.new("L", (300, 100), 200)
    wide.paste(0, (0, 0, 80, 100))
    assert read_picture(encoded(wide), ink=False).unique().tolist() == pytest.approx([200 / 255])


@pytest.mark.parametrize(("colour", "behind"), [("black", 1), ("white", 0)])
def test_without_ink_transparency_contrasts_with_the_subject(colour, behind):
    image = Image.new("RGBA", (28, 28))
    image.paste(colour, (8, 8, 20, 20))
    found = read_picture(encoded(image), ink=False)[0]
    assert (found[0, 0], found[14, 14]) == (behind, 1 - behind)


def test_a_folders_pictures_are_found_in_order_without_the_litter(tmp_path):
    folder = tmp_path / ".hidden parent"
    wanted = [folder / name for name in ("a/2.HEIC", "b.png", "七.jpeg")]
    litter = ["._b.png", ".cache/c.png", "__MACOSX/b.png", "Thumbs.db", "d.png/labels.csv"]
    for path in [*reversed(wanted), *(folder / name for name in litter)]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (folder / "a" / "loop").symlink_to(folder)
    assert find_pictures(folder) == wanted


def test_a_missing_folder_is_not_taken_for_an_empty_one(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        find_pictures(tmp_path / "gone")
