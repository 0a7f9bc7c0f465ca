"""The notebook's Scenes widget in Chromium, with this test in the place of Jupyter's comm."""

from playwright.sync_api import expect

import capsule_lab as lab
from capsule_core.ink.strokes import render_sheet
from scripts.chromium import draw

_MOUNT = """async ([esm, opening]) => {
    const viewOf = (hex) => new DataView(Uint8Array.from(hex.match(/../g), (x) => `0x${x}`).buffer);
    let hear;
    const model = {
        get: () => viewOf(opening),
        on: (_, listener) => { hear = listener },
        send: async (message) => hear(message.id, [viewOf(await toKernel(message))]),
    };
    const module = await import(URL.createObjectURL(new Blob([esm], {type: "text/javascript"})));
    await module.default.render({model, el: document.body});
}"""


def test_the_widget_finds_digits_and_the_symbols_that_its_network_was_taught(browser, tmp_path):
    triangle = render_sheet([[(20, 8), (31, 30), (9, 30), (20, 8)]], 40, 40)
    widget, frames = lab.show(lab.load_model("poses").teach({"△": [triangle]})), []
    widget.send = lambda _, buffers: frames.extend(buffers)

    def to_kernel(message):
        widget._receive(None, message, [])
        return frames.pop().hex()

    (tmp_path / "cell.html").write_text("<!doctype html><body>")
    with browser.new_context(viewport={"width": 900, "height": 1300}) as context:
        page = context.new_page()
        page.goto((tmp_path / "cell.html").as_uri())
        page.expose_function("toKernel", to_kernel)
        page.evaluate(_MOUNT, [widget._esm, widget.opening.hex()])
        expect(page.get_by_test_id("whole")).to_have_text([*"2754"])
        expect(page.get_by_test_id("cnn-answer")).not_to_have_text("–")
        draw(page, [(0.3, 0.3), (0.5, 0.5), (0.3, 0.7), (0.3, 0.3)])
        expect(page.get_by_test_id("whole")).to_have_text(["△"])
