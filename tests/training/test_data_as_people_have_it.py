"""Each common way of keeping a data set gives what its clean IDX files give."""

import gzip
import io
import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import torch
from PIL import Image

from capsule_core import InputError, load_model
from capsule_core.data import arrays
from capsule_core.data.data_set import DataFolder
from capsule_core.formats.checkpoint import weights_hash
from dashboard.cli import main
from tests.training.sample_data import bars, idx_bytes, write_class_folders, write_idx

LABELS = (np.arange(12) % 3).astype(np.uint8)
PIXELS = bars(LABELS, 3, size=6)
NAMES = ["label", *(f"pixel{n}" for n in range(36))]
ROWS = np.column_stack([LABELS, PIXELS.reshape(12, -1)]).tolist()
TRAIN = "train --conv-channels 4 --primary-types 2 --steps 2 --batch-size 8"


def read(path, warn=pytest.fail, **options):
    return DataFolder(Path(path), warn, **options).training_set()


def assert_clean(data):
    assert data.pixels.tolist() == PIXELS[:, None].tolist()
    assert data.labels.tolist() == LABELS.tolist()


def table(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def idx(folder, pixels=PIXELS, labels=LABELS, prefix=""):
    for split in ("train", "test"):
        write_idx(Path(folder), split, pixels, labels, prefix)
    return folder


def torchvision():
    idx("data/MNIST/raw")
    return "data"


def qmnist():
    wide = np.column_stack([LABELS, np.arange(84).reshape(12, 7)]).astype(np.int32)
    for split in ("train", "test"):
        saved(f"q/qmnist-{split}-images-idx3-ubyte", idx_bytes(PIXELS))
        saved(f"q/qmnist-{split}-labels-idx2-int", idx_bytes(wide))
    return "q"


def emnist():
    return idx("e", PIXELS.mT, prefix="emnist-digits-")


def keras(x=PIXELS, y=LABELS):
    np.savez_compressed("mnist.npz", x_train=x, y_train=y, x_test=x, y_test=y)
    return "mnist.npz"


def kaggle():
    for split in ("train", "test"):
        saved(f"k/mnist_{split}.csv", table([NAMES, *ROWS]))
    return "k"


def counts_in_names():
    for split in ("train", "test"):
        saved(f"c/digits_{split}_12.csv", table(ROWS))
    return "c"


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return {"bytes": file.getvalue(), "path": None}


def parquet(name, **columns):
    pq.write_table(pa.table(columns), saved(name, b""))
    return name


def hub():
    for split in ("train", "test"):
        for n, rows in enumerate((slice(7), slice(7, None))):
            name = f"hub/mnist/{split}-0000{n}-of-00002.parquet"
            parquet(name, image=[*map(png, PIXELS[rows])], label=LABELS[rows])
    return "hub"


@pytest.mark.parametrize(
    "write", [torchvision, qmnist, emnist, keras, kaggle, counts_in_names, hub]
)
def test_training_and_evaluating_end_as_on_the_clean_files(write, capsys):
    reports = []
    for out, data in (("clean", idx("idx")), ("other", write())):
        assert main(f"{TRAIN} --data {data} --out {out}".split()) == 0
        capsys.readouterr()
        assert main(f"evaluate --data {data} --model clean --json".split()) == 0
        reports.append(json.loads(capsys.readouterr().out))
    assert weights_hash(load_model("other")) == weights_hash(load_model("clean"))
    assert reports[0] == reports[1]
    assert reports[0]["test"]["count"] == 12


def test_one_csv_file_is_test_data_unless_the_model_was_trained_on_it(capsys):
    saved("own.csv", table(ROWS))
    saved("new.csv", table(ROWS[:5]))
    assert main(f"{TRAIN} --data own.csv".split()) == 0
    for name, kind, count in (("own", "validation", 3), ("new", "test", 5)):
        capsys.readouterr()
        assert main(f"evaluate --model runs/own --data {name}.csv --json".split()) == 0
        assert json.loads(capsys.readouterr().out)[kind]["count"] == count


def test_several_data_sets_below_a_folder_are_listed():
    idx("data/FashionMNIST/raw")
    with pytest.raises(InputError, match=r"several data sets .*FashionMNIST.*MNIST"):
        read(torchvision())


def test_naming_one_file_chooses_among_the_sets_in_its_folder():
    idx(idx("all", prefix="a-"), 255 - PIXELS, prefix="b-")
    data = read("all/a-train-images-idx3-ubyte.gz")
    assert_clean(data.train)
    assert_clean(data.test)


def test_emnist_is_said_to_be_turned_and_can_be_read_as_stored():
    notes = []
    assert_clean(read(emnist(), notes.append).train)
    assert len(notes) == 1
    assert "transposed" in notes[0]
    assert read("e", emnist=False).train.pixels[:, 0].tolist() == PIXELS.mT.tolist()
    assert_clean(read(idx("renamed", PIXELS.mT), print, emnist=True).train)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_emnists_mapping_names_the_classes(encoding):
    idx("e", PIXELS.mT, LABELS + 1, "emnist-letters-")
    saved("e/emnist-letters-mapping.txt", "1 65 97\r\n2 66 98\r\n\r\n3\t90 122".encode(encoding))
    data = read("e", print)
    assert data.labels == ("A", "B", "Z")
    assert_clean(data.test)


def test_emnist_as_csv_is_turned_and_named_too():
    saved("emnist-balanced-mapping.txt", "0 48\n1 65\n2 97\n")
    rows = np.column_stack([LABELS, PIXELS.mT.reshape(12, -1)])
    data = read(saved("emnist-balanced-train.csv", table(rows)), print)
    assert data.labels == ("0", "A", "a")
    assert_clean(data.train)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ("0 48\n1 49", "no line for the label 2"),
        ("0 48\n1 B", "line 2 is '1 B'"),
        ("0 48\n1 4\n2 50", "line 2 has the code 4"),
        ("0 48\n0 49", "label 0 a second character"),
        ("0 48\n1 48\n2 50", "two labels the same character"),
    ],
)
def test_a_faulty_mapping_is_refused(mapping, cause):
    saved(f"{emnist()}/emnist-digits-mapping.txt", mapping)
    with pytest.raises(InputError, match=cause):
        read("e")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (PIXELS[..., None], LABELS[:, None]),
        (PIXELS / 255, LABELS.astype(float)),
        (np.float32(PIXELS[..., None] / 255), np.eye(3)[LABELS]),
        (np.float16(PIXELS / 255), LABELS),
        (np.float32(PIXELS[:, None]), LABELS.astype(">i8")),
        (PIXELS.reshape(12, 36).astype(np.int64), LABELS),
        (np.asfortranarray(PIXELS.reshape(12, 36)), LABELS),
    ],
)
def test_keras_arrays_of_any_type_and_layout_give_the_same_images(x, y, monkeypatch):
    monkeypatch.setattr(arrays, "PART", 5)
    assert_clean(read(keras(x, y)).train)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"u_hat": PIXELS}, "Its arrays are: u_hat"),
        ({"x_train": PIXELS}, "x_train but no y_train"),
        ({"x": PIXELS, "y": LABELS[:5]}, r"\(12, 6, 6\) and y.npy has shape \(5,\)"),
        ({"x": PIXELS / 128 - 1, "y": LABELS}, "run from -1"),
        ({"x": PIXELS.reshape(12, -1)[:, 1:], "y": LABELS}, "each image has 35 values"),
        ({"x": PIXELS, "y": np.ones((12, 3))}, "not one-hot"),
        ({"x": PIXELS, "y": LABELS.astype(object)}, "type object"),
    ],
)
def test_an_unusable_npz_says_why(members, cause):
    np.savez("data.npz", **members)
    with pytest.raises(InputError, match=cause):
        read("data.npz")


def test_an_npz_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match=r"not a whole \.npz"):
        read(saved("cut.npz", Path(keras()).read_bytes()[:-30]))


def test_colour_arrays_become_grey_as_pictures_do_and_it_is_said_once():
    colour, notes = np.random.default_rng(0).integers(0, 256, (12, 6, 6, 3), np.uint8), []
    grey = np.stack([Image.fromarray(image).convert("L") for image in colour])
    for x in (colour, colour.transpose(0, 3, 1, 2)):
        pixels = read(keras(x), notes.append).train.pixels[:, 0].numpy()
        np.testing.assert_allclose(pixels.astype(int), grey, atol=1)
    assert notes == 2 * ["The colour pictures in mnist.npz are converted to grey."]


def test_colour_pictures_in_folders_are_said_to_become_grey():
    folder, notes = write_class_folders(Path("pets"), "ab", each=2), []
    Image.new("RGB", (9, 9), "grey").save(folder / "a" / "grey.png")
    read(folder)
    Image.new("RGB", (9, 9), "red").save(folder / "a" / "red.png")
    read(folder, notes.append)
    assert notes == ["The colour pictures in pets are converted to grey."]


CSV = table([NAMES, *ROWS])
FRACTIONS = [[label, *(value / 255 for value in row)] for label, *row in ROWS]
BY_NAME = np.argsort(NAMES)  # label, pixel0, pixel1, pixel10, …
SAVED_AS = {
    "no header": table(ROWS),
    "Excel's UTF-8": "\ufeff" + table(ROWS).replace("\n", "\r\n"),
    "Excel's Unicode text": table([NAMES, *ROWS], "\t").encode("utf-16"),
    "a legacy code page": CSV.replace("label", "étiquette").encode("cp1252"),
    "old Mac lines": CSV.replace("\n", "\r"),
    "semicolons and decimal commas": "sep=;\n" + table([NAMES, *FRACTIONS], ";").replace(".", ","),
    "quotes": table([[f'"{cell}"' for cell in row] for row in [NAMES, *ROWS]]),
    "a title and empty cells": f"Digits,2024{',' * 36}\n\n{CSV}{',' * 36}".replace("\n", ",\n"),
    "row numbers": table([["", *NAMES], *([n, *row] for n, row in enumerate(ROWS))]),
    "remarks": table([[*NAMES, "Remarks"], [*ROWS[0], '"faint, torn"'], *ROWS[1:]]),
    "numbered columns": table([range(37), *ROWS]),
    "the label last": table([[*row[1:], row[0]] for row in [["class", *NAMES[1:]], *ROWS]]),
    "sorted columns": table([[row[n] for n in BY_NAME] for row in [NAMES, *ROWS]]),
    "ids that are sometimes blank": table(
        [["id", *NAMES, "writer"], *([n if n % 3 else "", *row, 5] for n, row in enumerate(ROWS))]
    ),
    "pixels numbered from 1": table([["label", *range(1, 37)], *ROWS]),
    "saved twice by pandas, with a fold": table(
        [["Unnamed: 0.1", "Unnamed: 0", "category", *NAMES[1:], "fold1"]]
        + [[n, n, *row, n % 2] for n, row in enumerate(ROWS)]
    ),
    "R's row names": table([NAMES, *([n + 1, *row] for n, row in enumerate(ROWS))]),
    "an empty first column": table([["", *row] for row in ROWS]),
    "gzip": gzip.compress(CSV.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_csv_file_gives_the_same_images_however_it_was_saved(form, monkeypatch):
    monkeypatch.setattr(arrays, "PART", 5)
    assert_clean(read(saved("train.csv", SAVED_AS[form])).train)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows of numbers"),
        (table([NAMES]), "no rows of numbers"),
        (table([row[1:] for row in ROWS]), "36 pixels in each row and no label"),
        (table([row[1:] for row in [NAMES, *ROWS]]), "36 pixels in each row and no label"),
        (table([[0, *row[2:], row[0]] for row in ROWS]), "labels may be in the last"),
        (table([NAMES, *ROWS, ROWS[0][:20]]), "line 14 has 20 values, not 37"),
        (table([*ROWS, [0, *ROWS[0]]]), "line 13 has 38 values, not 37"),
        (table([ROWS[0][:9], *ROWS]), "line 1 has 9 values, not 37"),
        (table([*ROWS, ["Total", *ROWS[0][1:]]]), "line 13 has 'Total' as value 1"),
        (table([["7?", *ROWS[0][1:]], *ROWS]), "line 1 has '7\\?'"),
        (table([*ROWS, [1, 2, "", *ROWS[0][3:]]]), "line 13 has '' as value 3"),
        (table([*ROWS, [1, 256, *ROWS[0][2:]]]), "from 0 to 256"),
        (table([*ROWS, [1.5, *ROWS[0][1:]]]), "not whole numbers"),
        (table([NAMES, *([*row, 5] for row in ROWS)]), "line 2 has 38 values, not 37"),
        (table([NAMES, *ROWS, ["", *ROWS[0][1:]]]), "line 14 has '' as value 1"),
    ],
)
def test_an_unusable_csv_file_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved("train.csv", content))


def test_kaggles_test_file_is_left_out_for_its_lack_of_labels():
    saved("k/train.csv", CSV)
    saved("k/test.csv", table([row[1:] for row in [NAMES, *ROWS]]))
    saved("k/sample_submission.csv", "ImageId,Label\n1,0\n")
    notes = []
    data = read("k", notes.append)
    assert_clean(data.train)
    assert (data.test, notes) == (None, [f"Left out {Path('k/test.csv')}: it has no labels."])


@pytest.mark.parametrize("given", ["z", "z/train-images-idx3-ubyte.Z", "z/pendigits-orig.tra.Z"])
def test_a_file_packed_by_compress_is_named(given):
    for name in ("train-images-idx3-ubyte", "train-labels-idx1-ubyte", "pendigits-orig.tra"):
        saved(f"z/{name}.Z", b"\x1f\x9d\x90\x00\x00")
    with pytest.raises(InputError, match=r"\.Z cannot be used: it is a \.Z file.*gzip -d"):
        read(given)


def test_a_file_packed_by_compress_is_ignored_once_unpacked():
    saved(f"{idx('z')}/train-images-idx3-ubyte.Z", b"\x1f\x9d\x90")
    assert_clean(read("z").train)


@pytest.mark.parametrize("name", ["floats.npz", "table.csv"])
def test_a_file_is_never_in_memory_whole(name, monkeypatch):
    monkeypatch.setattr(arrays, "PART", 64)
    pixels, labels = np.tile(PIXELS[:, :1, :1], (500, 28, 28)), np.tile(LABELS, 500)
    if name == "floats.npz":
        np.savez(name, x=pixels / 255, y=labels)
    else:
        saved(name, 500 * table(np.column_stack([LABELS, pixels[:12].reshape(12, -1)])))
    tracemalloc.start()  # sees NumPy's arrays and Python's text, and not the tensor being filled
    data = read(name).train
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert data.pixels[:, 0].equal(torch.from_numpy(pixels))
    assert peak < pixels.nbytes


def test_a_label_in_the_last_column_is_asked_about_even_if_the_first_pixel_varies():
    rows = np.column_stack([np.pad(PIXELS, ((0, 0), (2, 2), (2, 2))).reshape(12, -1), LABELS])
    rows[:2, 0] = 1
    with pytest.raises(InputError, match="--label last or --label first"):
        read(saved("last.csv", table(rows)))
    data = read("last.csv", label="last").train
    assert data.labels.tolist() == LABELS.tolist()
    assert data.pixels.flatten(1).tolist() == rows[:, :-1].tolist()


def test_the_user_chooses_among_columns_that_could_be_the_label():
    saved("two.csv", table([["Writer", "Shape", *NAMES[1:]], *([5, *row] for row in ROWS)]))
    with pytest.raises(InputError, match=r"any of 'Writer', 'Shape'\. Name it with --label"):
        read("two.csv")
    with pytest.raises(InputError, match=r"no column 'form'\. --label can be 'Writer', 'Shape'"):
        read("two.csv", label="form")
    assert_clean(read("two.csv", label="shape").train)
    with pytest.raises(InputError, match="--label names a column"):
        read(keras(), label="y")


def test_one_line_says_how_a_file_was_read(capsys):
    levels = [[label, *(round(value * 16 / 255) for value in row)] for label, *row in ROWS]
    saved("a.csv", table([["shape", *NAMES[1:], "fold"], *([*row, 1] for row in levels)]))
    assert main(f"{TRAIN} --data a.csv --label shape".split()) == 0
    assert main(["evaluate", "--model", "runs/a", "--data", "a.csv", "--label", "first"]) == 0
    assert [line for line in capsys.readouterr().err.splitlines() if "Read" in line] == 2 * [
        "Read a.csv: 12 images of 6×6, with pixels from 0 to 16 (white is 16) and labels from "
        "column 'shape'; 3 classes (0, 1, 2)."
    ]
    pixels = read("a.csv", label="shape").train.pixels[:, 0].numpy()
    np.testing.assert_allclose(pixels.astype(int), PIXELS, atol=8)


def test_labels_may_be_text():
    flat, words = PIXELS.reshape(12, -1), np.array(["ant", "bee", "cat"])[LABELS]
    np.savez("sklearn.npz", data=flat, target=LABELS)
    np.savez("openml.npz", X=flat, y=(LABELS * 5).astype(str))
    np.savez("words.npz", x=flat, y=words.astype(bytes))
    saved("words.csv", table([word, *row] for word, row in zip(words, flat, strict=True)))
    parquet("lists.parquet", image=flat.tolist(), label=words)
    parquet("wide.parquet", **dict(zip(NAMES, [words, *flat.T], strict=True)))
    numbers = {"sklearn.npz": ("0", "1", "2"), "openml.npz": ("0", "5", "10")}
    for name in (*numbers, "words.npz", "words.csv", "lists.parquet", "wide.parquet"):
        data = read(name)
        assert_clean(data.train)
        assert data.labels == numbers.get(name, ("ant", "bee", "cat"))


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        ([png(PIXELS[0]), png(PIXELS[1, :4])], [0, 1], "of one size"),
        ([png(PIXELS[0]), {"bytes": b"?", "path": None}], [0, 1], "a picture in it cannot be read"),
        ([png(PIXELS[0]), png(PIXELS[1])], [0, None], "'label' has empty cells"),
        (["a.png", "b.png"], [0, 1], "no columns of pixels"),
    ],
)
def test_an_unusable_parquet_file_names_the_cause(images, labels, cause):
    with pytest.raises(InputError, match=cause):
        read(parquet("a.parquet", image=images, label=labels))
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read(saved("cut.parquet", Path("a.parquet").read_bytes()[:-9]))


def test_excerpts_give_way_to_the_whole_and_rival_excerpts_are_listed():
    saved(f"{counts_in_names()}/digits_train_5.csv", table(ROWS[:5]))
    with pytest.raises(InputError, match=r"several data sets .*train_12.*train_5"):
        read("c")
    saved("c/digits_train.csv", table(2 * ROWS))
    assert len(read("c").train) == 24


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_other_formats_are_named_with_the_way_to_an_npz_and_no_pickle_is_opened():
    scipy.io.savemat(saved("mat/digits.mat", b""), {"x": PIXELS})
    torch.save(Touches(), "training.pt")
    for name, kind in {
        "mat": "MATLAB file.*loadmat",
        "mat/digits.mat": "MATLAB file.*loadmat",
        saved("mnist_784.arff", "% MNIST\n\n@RELATION mnist\n"): "ARFF file.*loadarff",
        saved("smallnorb-dat.mat.gz", gzip.compress(b"UL=\x1e\4\0\0\0")): "smallNORB",
        saved("mnist.pkl.gz", gzip.compress(pickle.dumps(Touches()))): "pickle",
        saved("renamed.npz", pickle.dumps(Touches())): "pickle",
        "training.pt": "pickle",
    }.items():
        with pytest.raises(InputError, match=f"{kind}.*numpy.savez"):
            read(name)
    assert not Path("unpickled").exists()
