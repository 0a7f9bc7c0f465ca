import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from capsule_core import InputError, read_picture, render_strokes
from capsule_core.data.data_set import DataFolder, is_framed_ink
from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from tests.training.sample_data import bars, write_class_folders, write_idx, write_idx_set


def training_set(folder, warn=pytest.fail, **choices):
    return DataFolder(folder, warn).training_set(**choices)


def scribbles(count):
    strokes = np.random.default_rng(0).random((count, 1, 5, 2))
    return (torch.stack([render_strokes(lines) for lines in strokes]) * 255).byte()


def numbered(labels):
    """Each image is its own index, so that it can be followed through a split."""
    return Labelled(torch.arange(len(labels)), torch.tensor(labels))


def test_idx_labels_become_classes_in_numerical_order(tmp_path):
    data = training_set(write_idx_set(tmp_path, [10, 1, 9], size=12))
    assert data.labels == ("1", "9", "10")
    assert data.train.labels[:3].tolist() == data.test.labels[:3].tolist() == [2, 0, 1]
    assert data.train.pixels.shape == (36, 1, 12, 12)


def test_a_test_split_that_lacks_a_class_keeps_the_training_numbers(tmp_path):
    write_idx(write_idx_set(tmp_path, [1, 2, 3]), "t10k", bars([2], 3), np.uint8([3]))
    assert training_set(tmp_path).test.labels.tolist() == [2]


def test_a_test_class_that_training_lacks_is_named(tmp_path):
    write_idx(write_idx_set(tmp_path, [1, 2]), "t10k", bars([0], 2), np.uint8([7]))
    with pytest.raises(InputError, match="class '7'"):
        training_set(tmp_path)


def test_oblong_idx_images_are_padded_and_any_can_be_resized(tmp_path):
    write_idx(tmp_path, "train", np.full((2, 8, 4), 200, np.uint8), np.uint8([0, 1]))
    assert training_set(tmp_path).train.pixels[0, 0, 0].tolist() == [0, 0, *[200] * 4, 0, 0]
    row = training_set(tmp_path, size=16).train.pixels[0, 0, 0]
    assert (len(row), row[0], row[8]) == (16, 0, 200)


def test_classes_take_their_folders_names_in_natural_order(tmp_path):
    names = ["size 10", "猫", "Size 2", "cafe\u0301"]
    data = training_set(write_class_folders(tmp_path, names, each=2))
    assert data.labels == ("café", "Size 2", "size 10", "猫")
    assert data.train.labels.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert (data.test, data.ink) == (None, False)
    assert data.train.images[6].equal(read_picture(tmp_path / "猫" / "0.png", ink=False))


@pytest.mark.parametrize(("train", "test"), [("train", "test"), ("Training", "val")])
def test_train_and_test_folders_are_splits(tmp_path, train, test):
    write_class_folders(tmp_path / train, "ab", each=3)
    write_class_folders(tmp_path / test, "ab", each=1)
    data = training_set(tmp_path, size=12)
    assert (data.labels, len(data.train), data.test.pixels.shape) == (("a", "b"), 6, (2, 1, 12, 12))


def test_a_test_folder_with_one_class_is_still_a_split(tmp_path):
    write_class_folders(tmp_path / "train", "ab", each=2)
    write_class_folders(tmp_path / "test", "b", each=1)
    assert training_set(tmp_path).test.labels.tolist() == [1]


def test_a_folder_of_pictures_of_trains_is_a_class(tmp_path):
    assert training_set(write_class_folders(tmp_path, ["bus", "train"], 2)).labels[1] == "train"


def test_unreadable_pictures_and_empty_folders_are_named_and_left_out(tmp_path):
    write_class_folders(tmp_path, ["a", "b", ".thumbnails"], each=2)
    (tmp_path / "a" / "broken.jpg").write_text("not a picture")
    (tmp_path / "a" / "notes.txt").write_text("never meant to be one")
    (tmp_path / "c").mkdir()
    warnings = []
    data = training_set(tmp_path, warnings.append)
    assert (data.labels, len(data.train), len(warnings)) == (("a", "b"), 4, 2)
    assert str(tmp_path / "a" / "broken.jpg") in warnings[0]
    assert str(tmp_path / "c") in warnings[1]


def test_a_class_with_no_readable_picture_stops_the_run(tmp_path):
    (write_class_folders(tmp_path, "abc", each=1) / "b" / "0.png").write_bytes(b"")
    with pytest.raises(InputError, match="b cannot be used: none of its pictures"):
        training_set(tmp_path, warn=print)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda _: None, "does not exist"),
        (lambda path: path.touch(), "not a folder"),
        (lambda path: path.mkdir(), "neither IDX files"),
        (lambda path: write_class_folders(path, ["cat"], 2), "only class is 'cat'"),
        (lambda path: write_idx(path, "t10k", bars([0], 2), np.uint8([0])), "test data only"),
    ],
)
def test_a_folder_that_cannot_be_trained_on_says_why(tmp_path, write, cause):
    write(tmp_path / "data")
    with pytest.raises(InputError, match=cause):
        training_set(tmp_path / "data")


def test_only_images_framed_as_mnists_count_as_ink():
    def verdict(pixels):
        return is_framed_ink(Labelled(pixels, torch.zeros(len(pixels))))

    framed = scribbles(12)
    garment = torch.zeros_like(framed)
    garment[..., 6:23] = 180  # centred on black, but as high as the image
    assert verdict(framed)
    assert not any(map(verdict, (255 - framed, framed.roll(3, -1), garment, framed * 0)))


def test_a_choice_of_ink_overrules_what_the_data_shows(tmp_path):
    write_idx(tmp_path, "train", scribbles(4)[:, 0].numpy(), np.uint8([0, 1, 0, 1]))
    assert training_set(tmp_path).ink
    assert not training_set(tmp_path, ink=False).ink


def test_pictures_of_handwriting_are_cleaned_when_asked(tmp_path):
    for name, line in (("one", (20, 10, 22, 60)), ("seven", (10, 10, 40, 10, 20, 60))):
        paper = Image.new("L", (160, 120), 255)
        ImageDraw.Draw(paper).line(line, fill=0, width=4)
        (tmp_path / name).mkdir()
        paper.save(tmp_path / name / "scan.png")
    assert is_framed_ink(training_set(tmp_path, ink=True).train)
    assert not training_set(tmp_path).ink


def test_shuffled_data_gives_up_its_end_for_validation():
    labels = np.random.default_rng(0).integers(0, 10, 60_000).tolist()
    training, validation = hold_out(numbered(labels), 1 / 12)
    assert training.pixels.equal(torch.arange(55_000))
    assert validation.pixels.equal(torch.arange(55_000, 60_000))


def test_sorted_data_gives_up_a_random_share_of_each_class():
    data = numbered([0] * 120 + [1] * 60 + [2] * 2 + [3])
    training, validation = hold_out(data, 1 / 12)
    assert validation.labels.bincount(minlength=4).tolist() == [10, 5, 1, 0]
    assert torch.cat([training.pixels, validation.pixels]).sort().values.equal(data.pixels)
    assert validation.pixels[9] - validation.pixels[0] > 30
    assert hold_out(data, 1 / 12)[1].pixels.equal(validation.pixels)


def test_one_image_of_each_class_is_too_few():
    with pytest.raises(InputError) as refusal:
        hold_out(numbered([0, 1, 2]), 1 / 12)
    assert refusal.value.code == "too_little_data"
