"""The site's network of poses against Python's."""

import numpy as np
import pytest

from dashboard.models.library import open_model
from scripts.chromium import at_rest
from tests.site.replies import from_python, from_site
from tests.web.sheets import HEART, OTHER_HEART, requests

SYMBOLS = """merged([SYMBOL_CASE.symbol('☆')],
    [heart, other].map((outline) => symbolOf('heart', strokesOf(outline))))"""
PART = "{pose: poseAt([390, 180], 30, 8), name: '☆', guess: 1}"


@pytest.fixture(scope="module")
def page(browser, host):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.goto(f"{host.site}scenes/")
        at_rest(page)
        yield page


def test_the_page_opens_on_its_number(page):
    assert page.get_by_test_id("whole").all_inner_texts() == [*"2754"]
    assert page.get_by_test_id("cnn-answer").inner_text().isdigit()


@pytest.mark.parametrize(
    ("sheet", "symbols", "count"),
    [
        ("CASES.six_or_nine()", "[]", 4),
        (f"{{...SYMBOL_CASE.sheet(), part: {PART}}}", SYMBOLS, 2),
        ("sheetOf([[[500, 250]]])", "[]", 0),
    ],
    ids=["digits", "symbols", "dot"],
)
def test_both_back_ends_find_the_same_wholes_from_the_same_votes(page, sheet, symbols, count):
    (request,) = requests(f"[{sheet}]", symbols, heart=HEART, other=OTHER_HEART)
    site, python = (
        from_site(page, "scene", request),
        from_python(open_model(None), "scene", request),
    )
    assert "error" not in site, site
    assert (site["names"], site["rule"]) == (python["names"], python["rule"])
    assert python["tensors"]["wholes.found"].sum() == count
    assert site["tensors"].keys() == python["tensors"].keys()
    for name, tensor in python["tensors"].items():
        np.testing.assert_allclose(
            site["tensors"][name], tensor, atol=0.02, rtol=1e-3, err_msg=name
        )
