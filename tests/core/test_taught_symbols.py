import pytest
import torch

import capsule_lab as lab
from capsule_core.model.poses.network import MOST_EXAMPLES, MOST_SYMBOLS
from tests.core.drawn_sheets import number, off_by, sheet

HEART, STAR = (sheet((name, 24, 24, 0, 26), height=48, width=48) for name in ("heart", "star"))
MIXED = sheet(("2", 24, 32), ("other heart", 64, 32, 90, 26), ("star", 104, 32, -40, 30))


@pytest.fixture(scope="module")
def net():
    return lab.load_model("poses")


@pytest.fixture(scope="module")
def taught(net):
    return net.teach({"heart": [HEART], "星": [STAR]})


def from_the_left(scene):
    return sorted(scene.wholes, key=lambda whole: whole.x)


def test_a_heart_that_is_taught_once_is_found_on_its_side_among_digits(taught):
    two, heart, star = from_the_left(taught.parse(MIXED))
    assert (two.name, heart.name, star.name) == ("2", "heart", "星")
    assert off_by(heart.angle, 90) < 15
    assert (heart.x, heart.y, heart.size) == pytest.approx((64, 32, 27), abs=5)


@pytest.mark.parametrize("text", ["2735", "4096", "18"])
def test_symbols_do_not_take_the_digits(taught, text):
    scene = taught.parse(sheet(*number(text, 20), height=128))
    assert ([n.text for n in scene.numbers], len(scene.wholes)) == ([text], len(text))


def test_teaching_changes_no_weight_and_leaves_the_teacher_as_it_was(net, taught):
    assert net.class_names == tuple("0123456789")
    assert taught.class_names == (*net.class_names, "heart", "星")
    assert all(map(torch.equal, net.parameters(), taught.parameters()))


def test_without_the_digits_only_symbols_are_found(net):
    scene = net.teach({"7": [HEART]}, keep_digits=False).parse(MIXED)
    assert scene.class_names == ("7",)
    assert (scene.wholes[0].name, round(scene.wholes[0].x / 8)) == ("7", 8)
    assert scene.numbers == ()


def test_teaching_again_adds_examples(taught):
    again = taught.teach({"heart": [HEART.flip(2)]})
    assert {name: len(each) for name, each in again.examples.items()} == {"heart": 2, "星": 1}
    assert [whole.name for whole in from_the_left(again.parse(MIXED))] == ["2", "heart", "星"]


@pytest.mark.parametrize("keep_digits", [True, False])
def test_a_saved_network_keeps_its_symbols(net, tmp_path, keep_digits):
    taught = net.teach({"星": [STAR, STAR], "heart": [HEART]}, keep_digits=keep_digits)
    lab.save_model(taught, tmp_path / "mine.safetensors")
    loaded = lab.load_model(tmp_path / "mine.safetensors")
    assert loaded.class_names == taught.class_names
    assert loaded.parse(MIXED).wholes == taught.parse(MIXED).wholes


@pytest.mark.parametrize(
    ("symbols", "code"),
    [
        ({}, "bad_symbols"),
        ([HEART], "bad_symbols"),
        ({"a": []}, "bad_symbols"),
        ({"a": ["heart.png"]}, "bad_image"),
        ({" ": [HEART]}, "bad_symbol_name"),
        ({"a" * 25: [HEART]}, "bad_symbol_name"),
        ({"7": [HEART]}, "symbol_is_digit"),
        ({"a": [0 * HEART]}, "no_ink"),
        ({"a": [lab.render_sheet([[(9, 9)]], 20, 20)]}, "symbol_too_small"),
        ({"a": [HEART] * (MOST_EXAMPLES + 1)}, "too_many_examples"),
        ({f"s{n}": [HEART] for n in range(MOST_SYMBOLS + 1)}, "too_many_symbols"),
    ],
)
def test_bad_examples_are_refused(net, symbols, code):
    with pytest.raises(lab.InputError) as refusal:
        net.teach(symbols)
    assert refusal.value.code == code
