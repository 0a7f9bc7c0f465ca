import pytest
from pydantic import ValidationError

import capsule_lab as lab
from capsule_core.ink.strokes import render_sheet
from dashboard.calls.scene import SceneCall
from dashboard.calls.transform import TransformCall
from dashboard.models.wire import as_source
from tests.app.frames import answer

TRIANGLE = render_sheet([[(20, 8), (31, 30), (9, 30), (20, 8)]], 40, 40)
IMAGE = {"width": 40, "pixels": as_source(TRIANGLE)}


def test_one_visitors_symbols_are_unknown_to_the_next():
    taught = answer("scene", image=IMAGE, symbols=[{"name": "△", "examples": [IMAGE]}])
    assert taught["names"][int(taught["tensors"]["numbers.kind"][0])] == "△"
    assert answer("scene", image=IMAGE)["names"] == [*"0123456789"]


@pytest.mark.parametrize(
    "image", [IMAGE | {"width": 33}, IMAGE | {"width": 2}, IMAGE | {"pixels": ""}]
)
def test_an_image_must_have_whole_rows_and_not_too_many(image):
    with pytest.raises(ValidationError, match="rows"):
        SceneCall.model_validate({"image": image})


def test_a_notebook_shows_the_users_own_network_with_its_symbols_and_the_cnn():
    net = lab.load_model("poses").teach({"△": [TRIANGLE]}, keep_digits=False)
    widget = lab.show(net)
    assert "pages/scenes/page.js" in widget._esm
    assert widget._answer(SceneCall(image=IMAGE))["names"] == [*[None] * 10, "△"]
    cnn = TransformCall(model="claims/cnn", source={"strokes": [[(0, 0), (0, 9)]]})
    assert widget._answer(cnn)["v"].shape[:2] == [1, 10]
