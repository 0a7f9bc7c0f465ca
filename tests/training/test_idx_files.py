import gzip

import numpy as np
import pytest

from capsule_core import InputError
from capsule_core.data.arrays import PART
from capsule_core.data.idx import open_idx, read_idx, read_split
from tests.training.sample_data import idx_bytes, write_idx

PIXELS = np.arange(18, dtype=np.uint8).reshape(2, 3, 3) * 15
LABELS = np.array([4, 1], np.uint8)
WHOLE = idx_bytes(PIXELS)


def test_a_file_written_out_by_hand_is_read_row_by_row(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(bytes.fromhex("00000803 00000001 00000002 00000003 0102030405ff"))
    assert read_idx(path, 3).tolist() == [[[1, 2, 3], [4, 5, 255]]]


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize(
    ("split", "name"),
    [
        ("train", "train-{}-idx{}-ubyte"),
        ("train", "train-{}.idx{}-ubyte"),
        ("train", "emnist-letters-train-{}-idx{}-ubyte.gz"),
        ("train", "Shapes_Training_{}.idx{}"),
        ("train", "shapes-{}-idx{}-ubyte"),
        ("t10k", "t10k-{}-idx{}-ubyte.gz"),
        ("t10k", "emnist-letters-test-{}-idx{}-ubyte"),
    ],
)
def test_files_are_found_by_their_usual_names_packed_or_not(tmp_path, split, name, packed):
    for part, array in (("images", PIXELS), ("labels", LABELS)):
        path = tmp_path / name.format(part, array.ndim)
        path.write_bytes(gzip.compress(idx_bytes(array)) if packed else idx_bytes(array))
        path.with_name(f"._{path.name}").write_bytes(b"left by macOS")
    data = read_split(tmp_path, split)
    assert data.pixels.tolist() == PIXELS[:, None].tolist()
    assert data.labels.tolist() == [4, 1]
    assert data.images.max() == 1


@pytest.mark.parametrize(
    "pixels", [PIXELS.astype(np.int16), PIXELS.astype(np.float32), PIXELS / np.float32(255)]
)
def test_wider_types_give_the_same_images(tmp_path, pixels):
    data = read_split(write_idx(tmp_path, "train", pixels, np.int32([300, -1])), "train")
    assert data.pixels.tolist() == PIXELS[:, None].tolist()
    assert data.labels.tolist() == [300, -1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an IDX file"),
        (b"<html>Not found</html>", "not an IDX file"),
        (idx_bytes(LABELS), "1 dimensions, not 3"),
        (WHOLE[:9], "no values"),
        (idx_bytes(PIXELS[:0]), "no values"),
        (WHOLE[:-1], "promises 18 bytes and it holds 17"),
        (WHOLE + b"\0", "promises 18 bytes and it holds 19"),
        (WHOLE[:4] + b"\xff" * 12 + b"\0", "promises"),
        (gzip.compress(WHOLE, mtime=0)[:-9], "not a whole gzip file"),
    ],
)
def test_a_broken_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "broken").write_bytes(content)
    with pytest.raises(InputError, match=f"broken cannot be used: .*{cause}"):
        read_idx(tmp_path / "broken", 3)


@pytest.mark.parametrize(
    ("pixels", "labels", "cause"),
    [
        (PIXELS, LABELS[:1], "2 train images and 1 labels"),
        (PIXELS, np.float32([0.5, 1]), "not whole numbers"),
        (PIXELS.astype(np.float32) - 1, LABELS, "from -1 to 254"),
        (PIXELS * np.float32("nan"), LABELS, "from nan"),
    ],
)
def test_unusable_values_are_refused(tmp_path, pixels, labels, cause):
    with pytest.raises(InputError, match=cause):
        read_split(write_idx(tmp_path, "train", pixels, labels), "train")


def test_parts_share_one_scale_and_keep_their_labels(tmp_path):
    pixels = np.ones((PART + 1, 2, 2), np.float32)
    pixels[-1] = 200  # only the second part shows that these are not fractions
    files = open_idx(
        write_idx(tmp_path, "train", pixels, np.arange(PART + 1, dtype=np.int32)), "train"
    )
    first, second = files.parts()
    assert (first.pixels.max(), first.labels[-1]) == (1, PART - 1)
    assert (second.pixels.unique().tolist(), second.labels.tolist()) == ([200], [PART])


def test_a_missing_file_is_named(tmp_path):
    (write_idx(tmp_path, "train", PIXELS, LABELS) / "train-labels-idx1-ubyte.gz").unlink()
    with pytest.raises(InputError, match="train-labels-idx1-ubyte"):
        read_split(tmp_path, "train")


def test_two_data_sets_in_one_folder_are_not_mixed(tmp_path):
    for prefix in ("digits-", "letters-"):
        write_idx(tmp_path, "train", PIXELS, LABELS, prefix)
    with pytest.raises(InputError, match="digits-…, letters-…"):
        read_split(tmp_path, "train")
