import io

import numpy as np
import pytest
from drawn_pictures import FIVE, ONE, SEVEN, SIX, clean, coverage, encoded, likeness, picture
from PIL import ExifTags, Image, ImageOps

from capsule_core import read_picture
from capsule_core.ink.pictures import picture_steps


def tinted(colour, alpha):
    image = Image.new("RGB", alpha.size, colour)
    image.putalpha(alpha)
    return image


@pytest.mark.parametrize("other", [FIVE, SIX, SEVEN, ONE])
def test_likeness_tells_digits_apart(other):
    assert likeness(clean(), other) < 0.8


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "HEIF"])
def test_every_format_gives_the_same_digit(kind):
    assert likeness(encoded(clean().convert("RGB"), kind)) > 0.95


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        *((mode, "PNG") for mode in ("1", "P", "LA", "RGBA")),
        *((mode, "TIFF") for mode in ("1", "CMYK", "LAB", "YCbCr", "I", "F")),
        ("CMYK", "JPEG"),
    ],
)
def test_every_colour_mode_gives_the_same_digit(mode, kind):
    assert likeness(encoded(clean().convert("RGB").convert(mode), kind)) > 0.95


@pytest.mark.parametrize(
    ("white", "dtype", "kind"),
    [(65535, "<u2", "PNG"), (4095, "<u2", "PNG"), (65535, ">u2", "TIFF"), (1, "<f4", "TIFF")],
)
def test_deep_pictures_are_scaled_and_not_clipped(white, dtype, kind):
    levels = (0.9 - 0.6 * coverage()) * white
    assert likeness(encoded(Image.fromarray(levels.astype(dtype)), kind)) > 0.95


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientation_is_applied_once(kind, orientation):
    # What a camera stores is the upright picture under the inverse turn.
    inverse = clean()
    inverse.getexif()[ExifTags.Base.Orientation] = {6: 8, 8: 6}.get(orientation, orientation)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert likeness(encoded(ImageOps.exif_transpose(inverse), kind, exif=exif)) > 0.95


def test_heic_from_a_phone_held_upright_is_turned_once():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = clean().rotate(90, expand=True)
    assert likeness(encoded(stored, "HEIF", exif=exif.tobytes())) > 0.95


def test_damaged_exif_does_not_cost_the_picture():
    assert likeness(encoded(clean(), exif=b"Exif\0\0rubbish, not a directory")) > 0.95


def test_previews_carry_no_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Ada"
    steps = picture_steps(encoded(clean(), "JPEG", exif=exif))
    assert not any(step.preview.info for step in steps)


@pytest.mark.parametrize("colour", ["black", "white", "grey", "yellow"])
def test_ink_of_any_colour_shows_on_a_transparent_canvas(colour):
    assert likeness(tinted(colour, picture(coverage()))) > 0.95


def test_a_solid_bar_on_a_transparent_canvas_is_a_one():
    assert likeness(tinted("black", picture(coverage(ONE, pen=14))), ONE) > 0.95


def test_a_transparent_palette_entry_is_paper():
    image = Image.fromarray((coverage() > 0.5).astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 0, 0])
    assert likeness(encoded(image, transparency=0)) > 0.95


def test_transparent_margins_around_a_sheet_are_not_ink():
    assert likeness(ImageOps.expand(clean().convert("RGBA"), 30, (0, 0, 0, 0))) > 0.95


def test_white_eraser_marks_on_a_transparent_canvas_are_not_ink():
    erased = tinted("white", picture(coverage(SIX, pen=14)))
    assert likeness(Image.alpha_composite(erased, tinted("black", picture(coverage())))) > 0.95


@pytest.mark.parametrize(
    ("ink", "paper"),
    [("white", "black"), ("yellow", "white"), ("#ff0000", "#008200"), ("#f4f4f4", "white")],
)
def test_any_ink_on_any_paper_gives_the_same_digit(ink, paper):
    page = Image.new("RGB", (240, 200), paper)
    page.paste(ink, mask=picture(coverage()))
    assert likeness(page) > 0.95


def test_an_animation_is_read_at_its_first_frame():
    file = encoded(clean(), "GIF", save_all=True, append_images=[clean(strokes=SIX)])
    assert likeness(file) > 0.95


def test_the_content_decides_the_format_and_the_name_does_not(tmp_path):
    path = tmp_path / "二 اثنان.jpg"
    clean().save(path, "PNG")
    assert likeness(path) > 0.95
    assert read_picture(str(path)).equal(read_picture(path))


def test_a_stream_that_cannot_seek_is_read_and_left_open():
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

        def seek(self, *_):
            raise io.UnsupportedOperation

    pipe = Pipe(encoded(clean()).read())
    assert likeness(pipe) > 0.95
    assert not pipe.closed
