import gzip

import pytest

from capsule_core import InputError
from capsule_core.data.pen import PenDigit, read_pen_digits, read_pen_split, rendered
from tests.training.sample_data import unipen

FOUR = """\
.COMMENT made up for this test
.LEXICON "4"

.SEGMENT DIGIT  0-1 ? "4"
.COMMENT 4 12  224
.PEN_DOWN
 100  400
  50  200
.PEN_UP
 120  300
.DT 100
.PEN_DOWN
 150  350
.PEN_UP
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pen.txt"


@pytest.mark.parametrize(
    "content",
    [
        FOUR.encode(),
        FOUR.encode("utf-8-sig"),
        FOUR.replace("\n", " \r\n").encode(),
        FOUR.replace("\n", "\r").replace(" ", "\t").strip().encode(),
        gzip.compress(FOUR.encode()),
    ],
    ids=["plain", "byte-order mark", "Windows", "tabs and old Mac", "gzip"],
)
def test_a_digit_has_its_writer_and_its_pen_down_points_with_y_flipped(path, content):
    path.write_bytes(content)
    assert read_pen_digits(path) == [PenDigit(4, 12, [[(100, -400), (50, -200)], [(150, -350)]])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no .SEGMENT"),
        (".PEN_DOWN\n1 2", "line 1"),
        (FOUR.replace('? "4"', '? "A"'), "line 4"),
        (FOUR.replace("  50  200", "  50"), "line 8"),
        (FOUR.replace("  50  200", "  50,5  200"), "line 8"),
        (FOUR.replace(".PEN_DOWN\n 150", ".PEN_DOWN 150"), "line 12"),
        (FOUR.replace(".COMMENT 4 12  224", ""), "digit 1 lacks its writer"),
        (FOUR.removesuffix(".PEN_UP\n"), "middle of a stroke"),
        ("\xff", "not UTF-8"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(path, text, cause):
    path.write_text(text, encoding="latin-1")
    with pytest.raises(InputError, match=f"pen.txt cannot be used: .*{cause}"):
        read_pen_digits(path)


def test_whole_writers_are_held_out(path):
    path.write_text(unipen(range(12, 0, -1)))
    writers = {
        name: {digit.writer for digit in digits}
        for name, digits in vars(read_pen_split(path)).items()
    }
    assert writers == {"test": {1, 11}, "validation": {2, 12}, "train": set(range(3, 11))}


def test_two_writers_are_too_few_to_split(path):
    path.write_text(unipen([1, 2]))
    with pytest.raises(InputError, match="a writer each"):
        read_pen_split(path)


def test_a_tablets_seven_is_rendered_with_its_bar_on_top(path):
    path.write_text(unipen([1]))
    data = rendered(read_pen_digits(path))
    assert data.labels.tolist() == [1, 7]
    assert data.images[1, 0].sum(dim=1).argmax() < 10
