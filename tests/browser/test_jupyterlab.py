import shutil

import pytest
from playwright.sync_api import expect

from scripts.chromium import draw
from scripts.jupyter import jupyterlab
from tests.browser.actions import pixels
from tests.docs.manual import ROOT, blocks
from tests.own_network.test_manual_and_exercise import SOLUTION, exercise_code

NETWORKS = (ROOT / "tests/own_network/networks.py").read_text(encoding="utf-8")
ONE = ((0.5, 0.2), (0.5, 0.8))


def command(page, name, **arguments):
    page.evaluate(
        "([name, given]) => void jupyterapp.commands.execute(name, given)", [name, arguments]
    )


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    """The example notebook after Run All, in a cell about 900 pixels wide."""
    path = tmp_path_factory.mktemp("jupyter") / "show.ipynb"
    shutil.copy(ROOT / "examples/show.ipynb", path)
    with jupyterlab(path) as address:
        page = browser.new_page(viewport={"width": 1400, "height": 1100}, locale="en-GB")
        faults = []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(address)
        kernel = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"window.jupyterapp && {kernel}?.status === 'idle'", timeout=120_000)
        command(page, "notebook:run-all-cells")
        expect(page.get_by_test_id("prediction")).to_have_count(2, timeout=120_000)
        expect(page.get_by_test_id("prediction").nth(1)).not_to_be_empty()
        yield page, path.parent
        page.close()
    assert [fault for fault in faults if "capsule-lab/" in fault] == []


def test_the_example_shows_its_trace_and_writes_its_file(notebook):
    page, folder = notebook
    expect(page.get_by_test_id("prediction").first).to_have_text("7")
    assert (folder / "seven.html").is_file()
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)


def test_keys_step_the_widget_that_was_clicked_and_nothing_else(notebook):
    page, _ = notebook
    recorded, live = (page.locator(".lab").nth(n) for n in range(2))
    recorded.locator(".masthead h2").click()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "m", "d", "d"):
        page.keyboard.press(key)
    expect(recorded.get_by_test_id("line-5")).to_have_attribute("aria-current", "step")
    expect(live.get_by_test_id("line-2")).to_have_attribute("aria-current", "step")
    recorded.get_by_test_id("voter").click(click_count=3)
    page.keyboard.type("12")
    page.keyboard.press("ArrowUp")
    expect(recorded.get_by_test_id("voter")).to_have_value("13")
    expect(live.get_by_test_id("voter")).not_to_have_value("13")
    expect(page.locator(".jp-CodeCell")).to_have_count(3)


def test_the_kernel_reads_a_drawing_and_decodes_a_slider(notebook):
    page, _ = notebook
    recorded, live = (page.locator(".lab").nth(n) for n in range(2))
    live.get_by_test_id("draw-canvas").hover()
    draw(page, ONE)
    expect(live.get_by_test_id("prediction")).to_have_text("1")
    expect(live).to_have_attribute("aria-busy", "false")
    before = pixels(live, "reconstruction")
    live.get_by_test_id("pose-slider-3").fill("0.4")
    expect(live).to_have_attribute("aria-busy", "false")
    assert (pixels(live, "reconstruction") - before).abs().max() > 0.2
    expect(recorded.get_by_test_id("prediction")).to_have_text("7")


def test_a_tooltip_lies_beside_the_pointer(notebook):
    page, _ = notebook
    recorded = page.locator(".lab").first
    figure = recorded.locator(".maps .plot-frame").first
    figure.scroll_into_view_if_needed()  # first, since a scroll hides tooltips
    figure.hover(position={"x": 60, "y": 20})
    figure.hover()
    cells, tooltip = figure.bounding_box(), recorded.get_by_test_id("tooltip").bounding_box()
    assert tooltip["y"] - (cells["y"] + cells["height"] / 2) == pytest.approx(14, abs=2)


def test_styles_stay_on_their_own_side_and_the_theme_is_followed(notebook):
    page, _ = notebook
    recorded = page.locator(".lab").first
    spaced = page.add_style_tag(content="button, div { letter-spacing: 9px !important }")
    expect(recorded.get_by_test_id("routing-next")).to_have_css("letter-spacing", "normal")
    expect(recorded).to_have_css("letter-spacing", "normal")
    spaced.evaluate("style => style.remove()")
    sheets = "[...document.querySelectorAll('style')].map(sheet => sheet.textContent).join()"
    assert ".workbench" not in page.evaluate(sheets)
    expect(recorded).to_have_attribute("data-theme", "light")
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(recorded).to_have_attribute("data-theme", "dark")


def shown_by(page, code):
    """The widget of a new cell."""
    count = page.locator(".lab").count()
    page.evaluate(
        """source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.model.sharedModel.addCell({cell_type: "code", source});
            notebook.deselectAll();
            notebook.activeCellIndex = notebook.widgets.length - 1;
        }""",
        code,
    )
    command(page, "notebook:run-cell")
    expect(page.locator(".lab")).to_have_count(count + 1, timeout=60_000)
    return page.locator(".lab").last


def test_ones_own_module_is_drawn_on_with_its_mistake_in_view(notebook):
    page, _ = notebook
    widget = shown_by(page, f"{NETWORKS}\nlab.show(wrong_axis(), image_size=8)")
    expect(widget.locator('[data-code="softmax_over_inputs"]')).to_be_visible()
    widget.get_by_test_id("clear").click()
    expect(widget.get_by_test_id("prediction")).to_be_empty()
    widget.get_by_test_id("draw-canvas").click()
    widget.get_by_test_id("routing-next").click()
    expect(widget.get_by_test_id("variable-c").locator("td")).to_have_text(["0.056"] * 5)
    expect(widget.get_by_test_id("pose-slider-0")).to_have_count(0)


def test_the_manuals_report_shows_its_tree_and_what_is_wrong(notebook):
    page, _ = notebook
    code = blocks(ROOT / "docs/own-network.md", "python")[0]
    widget = shown_by(page, f"{code}\nlab.show(report)")
    expect(widget.locator('[data-code="saturated"]')).to_have_count(2)
    widget.get_by_test_id("tree-layer").first.click()
    expect(widget.get_by_test_id("trace-debugger")).to_be_visible()


def test_the_exercise_shows_the_students_routing_unsolved_and_solved(notebook):
    page, _ = notebook
    code = exercise_code()
    expect(shown_by(page, code).locator(".finding").first).to_contain_text("Line 4")
    for wrong, right in SOLUTION.items():
        code = code.replace(wrong, right)
    solved = shown_by(page, code)
    expect(solved.get_by_test_id("findings")).to_contain_text("they follow Procedure 1")
    expect(solved.get_by_test_id("prediction")).to_have_text("7")


def test_the_network_of_poses_opens_the_scenes_page(notebook):
    page, _ = notebook
    widget = shown_by(page, 'lab.show(lab.load_model("poses"))')
    expect(widget.get_by_test_id("whole").first).to_be_visible()
