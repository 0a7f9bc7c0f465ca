import io
import os
import struct
import zlib

import pytest
from drawn_pictures import clean, encoded, likeness
from PIL import Image

from capsule_core import InputError, read_picture
from capsule_core.ink.image_files import MAX_BYTES, MAX_PIXELS


def refusal(file, **options):
    with pytest.raises(InputError) as caught:
        read_picture(io.BytesIO(file) if isinstance(file, bytes) else file, **options)
    return caught.value


def png_claiming(width, height):
    content = encoded(clean()).read()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_an_empty_file_is_called_empty():
    assert refusal(b"").code == "empty_file"


@pytest.mark.parametrize(
    "content", [b"BMW, Audi and Opel\n", b"%PDF-1.7", b"%!PS", b"<svg/>", b"x"]
)
def test_other_files_are_not_pictures(content):
    assert refusal(content).code == "not_a_picture"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "HEIF"])
def test_a_picture_cut_off_in_its_header_or_its_pixels_is_damaged(kind):
    content = encoded(clean(), kind).read()
    for length in (20, len(content) * 3 // 4):
        error = refusal(content[:length])
        assert (error.code, error.details) == ("damaged_picture", {"format": kind})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("height", [MAX_PIXELS // 8000 + 1, 15_000, 2**31 - 1])
def test_too_many_pixels_are_refused_from_the_header_alone(height):
    error = refusal(png_claiming(8000, height)[:60])
    assert (error.code, error.details) == ("too_many_pixels", {"megapixels": MAX_PIXELS // 10**6})


def test_a_fifty_megapixel_camera_is_within_the_limit():
    page = Image.new("L", (8160, 6144), 255)
    page.paste(clean().resize((1200, 1000)), (500, 500))
    assert likeness(encoded(page, "JPEG")) > 0.95


@pytest.mark.parametrize("size", [(9248, 6936), (16320, 12240)], ids=["64 MP", "200 MP"])
def test_a_phones_largest_photos_are_within_the_limit(size):
    page = Image.new("L", size, 255)
    page.paste(clean().resize((2400, 2000)), (500, 500))
    assert likeness(encoded(page, "JPEG")) > 0.95


def test_64_megapixels_are_within_the_limit_for_formats_that_are_decoded_whole():
    assert refusal(png_claiming(9280, 6944)[:60]).code == "damaged_picture"


def test_a_progressive_jpeg_is_decoded_whole_and_has_that_limit():
    content = encoded(clean(), "JPEG", progressive=True).read()
    larger = content.replace(struct.pack(">HH", 200, 240), struct.pack(">HH", 9000, 12000), 1)
    assert refusal(larger).details == {"megapixels": MAX_PIXELS // 10**6}


def test_a_webp_whose_decoding_would_take_a_gigabyte_is_refused():
    content = encoded(clean(), "WEBP").read()
    larger = content.replace(struct.pack("<HH", 240, 200), struct.pack("<HH", 8000, 8000), 1)
    error = refusal(larger)
    assert (error.code, error.details) == ("too_many_pixels", {"megapixels": 25})


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "large.png"
    clean().save(path)
    os.truncate(path, MAX_BYTES + 1)
    assert refusal(path).code == "file_too_large"


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    missing = refusal(tmp_path / "gone.png")
    assert (missing.code, missing.details) == ("no_file", {"name": "gone.png"})
    assert refusal(tmp_path).code == "not_a_file"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_refused_without_waiting_for_a_writer(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    assert refusal(tmp_path / "pipe.png").code == "not_a_file"


def test_a_link_to_itself_is_unreadable(tmp_path):
    (tmp_path / "loop.png").symlink_to("loop.png")
    assert refusal(tmp_path / "loop.png").code == "unreadable_file"


@pytest.mark.parametrize("size", [0, 2.5])
def test_a_size_must_be_a_positive_integer(size):
    assert refusal(encoded(clean()), size=size).code == "bad_size"
