"""What a user does to a page, and what can be read back from it."""

import numpy as np
import torch

from capsule_core import render_strokes
from dashboard.hosts import sitemap
from scripts.chromium import SEVEN, at_rest, draw


def click(page, *testids):
    for testid in testids:
        page.get_by_test_id(testid).click()
        at_rest(page)


def slide(page, testid, value):
    page.get_by_test_id(testid).fill(str(value))
    at_rest(page)


def choose(page, testid, name, content):
    """Give a file input these bytes."""
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_test_id(testid).set_input_files(file)


def drag(page, testid, right, down=0, *, lift=True):
    """From the middle of an element, by this many pixels."""
    page.get_by_test_id(testid).hover()
    box = page.get_by_test_id(testid).bounding_box()
    page.mouse.down()
    page.mouse.move(
        box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=4
    )
    if lift:
        page.mouse.up()
    at_rest(page)


def go_to(page, name):
    """By the app's bar. The bare host has none, so there the address changes in place."""
    if page.get_by_test_id("stHeader").count():
        if name.lower() in sitemap.IN_MENU:
            page.get_by_test_id("stTopNavSection").click()
        page.locator('a[data-testid^="stTopNav"]:visible').filter(has_text=name).first.click()
    else:
        page.evaluate("page => capsuleLab.go(page)", name.lower())
    page.wait_for_selector(f'.lab[data-page="{name.lower()}"]')
    at_rest(page)


def choose_model(page, name):
    """The page opens anew for another model."""
    before = page.locator(".lab").element_handle()
    page.get_by_test_id("model").select_option(name)
    before.wait_for_element_state("hidden")
    at_rest(page)


def stored_view(page):
    return page.evaluate("({...capsuleLab.session.store.view})")


def draw_seven(page):
    """Draw a 7, and return the batch of one image that the core makes of the same strokes."""
    draw(page, SEVEN)
    at_rest(page)
    return render_strokes(stored_view(page)["source"]["strokes"])[None]


def fits_the_window(page):
    """Whether the whole page shows with no scrolling."""
    return page.locator(".lab").evaluate("lab => lab.getBoundingClientRect().bottom <= innerHeight")


def text(page, testid):
    return page.get_by_test_id(testid).inner_text()


def number(page, testid):
    return float(text(page, testid).replace("−", "-"))


def numbers(locator):
    return [float(each.replace("−", "-")) for each in locator.all_inner_texts()]


def pixels(page, testid):
    """A canvas's red channel, from 0 to 1."""
    read = "c => [c.height, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]"
    height, data = page.get_by_test_id(testid).evaluate(read)
    return torch.tensor(data[::4]).view(height, -1) / 255


def plotted(page, testid, field, series=0):
    """The x or the y of one series in a plot of ours."""
    values = (
        page.get_by_test_id(testid).locator(".series").nth(series).get_attribute(f"data-{field}")
    )
    return np.array(values.split(), dtype=float)


def charted(page, testid, field, trace=0):
    """A field of one trace in a Plotly chart."""
    page.get_by_test_id(testid).locator("svg").first.wait_for()
    return np.array(page.get_by_test_id(testid).evaluate(f"plot => plot.data[{trace}].{field}"))


def click_in_plot(page, testid, x, y):
    """At a point given in the chart's own units."""
    plot = page.get_by_test_id(testid)
    plot.locator("svg").first.wait_for()
    left, top = plot.evaluate(
        """(plot, [x, y]) => {
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
        }""",
        [float(x), float(y)],
    )
    page.mouse.move(left, top)
    plot.locator(".hovertext").wait_for()
    page.mouse.click(left, top)
    at_rest(page)


def downloaded(page, testid):
    with page.expect_download() as download:
        page.get_by_test_id(testid).click()
    return download.value.path()


def saved(page, panel, kind):
    """The file that the Teach menu makes of a panel."""
    page.get_by_test_id("teach").click()
    return downloaded(page, f"{kind}-{panel}")
