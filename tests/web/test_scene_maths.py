"""The sheet's arithmetic and the symbols' file. None of this needs the network."""

import json

import numpy as np
import pytest
import torch

from capsule_core.ink.strokes import SHEET_PEN, render_sheet
from capsule_core.model.poses import geometry
from tests.web.node import in_node
from tests.web.sheets import MODULES

ONE, OTHER = [3.0, -2.0, 0.6, 0.9], [1.5, 4.0, -1.1, 0.3]
STROKE = [[[0, 0], [50, 10], [20, 60]]]


def run(body, **values):
    return in_node(f"{MODULES} views/scene/equation.js state/view.js", body, **values)


def test_poses_multiply_and_compare_as_in_python():
    body = "return [compose(p, q), inverse(p), angleOf(p), closeness(p, q), SIZE]"
    p, q = torch.tensor([ONE, OTHER])
    near = geometry.closeness(geometry.squared_distance(p, q))
    python = (geometry.compose(p, q), geometry.inverse(p), geometry.angle(p), near, geometry.SIZE)
    for page, wanted in zip(run(body, p=ONE, q=OTHER), python, strict=True):
        np.testing.assert_allclose(page, wanted, atol=1e-5)


def test_the_shown_matrices_multiply_out_and_turn_as_the_lectures_do():
    body = """const part = poseAt([600, 150], 30, 5);
        return matricesOf({part, W, pose: compose(part, W)})"""
    shown = run(body, W=OTHER)
    np.testing.assert_allclose(np.array(shown["part"]) @ shown["w"], shown["vote"], atol=1e-9)
    np.testing.assert_allclose(
        shown["part"], [[0.866, -0.5, 1], [0.5, 0.866, 1], [0, 0, 1]], atol=1e-3
    )


def test_the_camera_draws_with_the_pen_that_python_uses():
    body = "const {image, camera} = photograph(ink, 3); return [image, moved(ink, inverse(camera))]"
    image, strokes = run(body, ink=STROKE)
    page = np.reshape(image["data"], (image["height"], image["width"])) / 255
    python = render_sheet(strokes, *page.shape, pen=SHEET_PEN)[0].numpy()
    assert np.abs(page - python).sum() < 0.15 * python.sum()


def test_the_zoom_follows_the_size_of_the_writing_and_not_its_angle_or_its_length():
    sheets = [("4", 0, 100), ("4", 77, 100), ("4545", 30, 100), ("4", 0, 300)]
    body = "return sheets.map(([text, angle, size]) => zoomFor(written(text, MIDDLE, angle, size)))"
    plain, turned, long, large = run(body, sheets=sheets)
    assert turned == pytest.approx(plain, rel=0.03)
    assert long == pytest.approx(plain, rel=0.25)
    assert large == pytest.approx(3 * plain, rel=0.03)


def test_no_move_takes_ink_off_the_sheet_or_moves_what_is_not_held():
    body = """const sheet = sheetOf(
            [...written('1', [50, 90], 0, 99), ...written('2737', MIDDLE, 0, 220)],
            {held: [1, 2, 3, 4]});
        return moves.map((move) => {
            const {strokes} = asMoved({...sheet, move: {...STILL, ...move}});
            return [boundsOf(strokes), strokes[0] === sheet.strokes[0]];
        })"""
    for bounds, stayed in run(body, moves=[{"turn": 90}, {"x": 900, "y": -400}, {"size": 2.5}]):
        assert stayed
        assert min(bounds["low"]) >= 0
        assert (np.array(bounds["high"]) <= [1000, 500]).all()


def opened(*files):
    """Each file's symbols, or the code with which it is refused."""
    body = "return Promise.all(files.map((f) => readSymbols(new Blob([f])).catch((e) => e.code)))"
    return run(body, files=files)


def file_of(symbols, **more):
    return json.dumps(
        {"format": "capsule-lab symbols", "version": 1, "symbols": symbols} | more, indent=2
    )


def test_a_saved_file_opens_also_with_a_byte_order_mark_and_windows_line_ends():
    symbols = [{"name": "心 <b>", "examples": [STROKE]}]
    saved = run("return textOf(symbols)", symbols=symbols)
    assert opened(saved, "\ufeff" + file_of(symbols).replace("\n", "\r\n")) == [symbols] * 2


def test_a_bad_file_is_refused_by_its_cause():
    def named(name, examples=(STROKE,)):
        return {"name": name, "examples": examples}

    files = {
        "": "damaged_symbols",
        "null": "damaged_symbols",
        file_of([named("a")])[:-20]: "damaged_symbols",
        file_of([named("7")]): "damaged_symbols",
        file_of([named("a", [[[]]])]): "damaged_symbols",
        file_of([named("a", [[[[0, "1"]]]])]): "damaged_symbols",
        file_of([], version=2): "newer_symbols",
        file_of([named(f"s{n}") for n in range(13)]): "symbols_full",
        file_of([named("a", [[[[0, 0], [n, 50]]] for n in range(6)])]): "symbol_examples",
        " " * 4_000_001: "file_too_large",
    }
    assert opened(*files) == [*files.values()]


def test_teaching_a_name_again_adds_an_example_unless_it_is_the_same_one():
    body = """const [a, b] = [ink, moved(ink, HALF_TURN)].map((each) => symbolOf(' star ', each));
        return merged([a], [b, a]).map(({name, examples}) => [name, examples.length])"""
    assert run(body, ink=STROKE) == [["star", 2]]


def test_a_symbol_needs_a_name_and_more_than_a_dot():
    body = """return lessons.map(([name, ink]) => {
        try { return symbolOf(name, ink).name } catch ({code}) { return code } })"""
    lessons = [(name, STROKE) for name in (" ", "7", "x" * 25, "😀" * 24, "10")]
    answers = run(body, lessons=[*lessons, ("dot", [[[5, 5]]]), ("none", [])])
    assert answers == [*["symbol_name"] * 3, "😀" * 24, "10", *["symbol_not_drawn"] * 2]
