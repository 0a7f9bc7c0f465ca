// @ts-check
// Teaching the network a symbol from one drawing, and the list of those that it has been taught.

import { Refusal } from "../../backends/calls.js";
import { poseAt } from "../../maths/scene/poses.js";
import { asMoved, heldStrokes, letGo } from "../../maths/scene/sheet.js";
import { boundsOf, marksOf, moved, rounded } from "../../maths/scene/strokes.js";
import { merged, readSymbols, symbolOf, textOf } from "../../state/symbols.js";
import { MAX_POINTS, SYMBOL_LIMITS } from "../../state/view.js";
import { button, signButton } from "../../ui/controls.js";
import { save } from "../../ui/downloads.js";
import { h, note, row, stack, useLab, useRef } from "../../ui/h.js";
import { PenCanvas } from "../../ui/pen.js";
import { freePlace } from "./grab.js";
import { line, path } from "./marks.js";

/** @typedef {import("./subject.js").Props} Props */

const PAD = 300; // the units across the small pad

/** The pad, and the name that its drawing is taught under. @param {Props} props */
export function Lesson({ subject }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {number[][][]} draft */
  function draw(draft) {
    const fits = draft.flat().length <= MAX_POINTS;
    if (fits) act({ draft });
    else lab.notify(t("draw.full", { n: MAX_POINTS }));
    return fits;
  }
  /** What is in hand, or else the mark that was written last. */
  function copyFromSheet() {
    const sheet = asMoved(subject.sheet());
    const held = sheet.held ?? marksOf(sheet.strokes).at(-1)?.indices ?? [];
    const strokes = heldStrokes({ ...sheet, held });
    const { centre, extent } = boundsOf(strokes);
    const scale = (0.75 * PAD) / Math.max(...extent, 30);
    draw(rounded(moved(strokes, [...centre.map((value) => PAD / 2 - scale * value), scale, 0])));
  }
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      const symbol = symbolOf(field.current?.value ?? "", view.draft);
      act({ symbols: merged(view.symbols, [symbol]), draft: [] });
      lab.notify();
    } catch (error) {
      lab.report(error);
    }
  }
  const pad = h(PenCanvas, {
    ...{ span: [PAD, PAD], pen: 16, resolution: PAD, testid: "symbol-canvas" },
    label: t("scenes.teach.pad"),
    ink: () => ({ strokes: view.draft }),
    begin: (point) => draw([...view.draft, [point]]),
    extend: draw,
  });
  const name = { placeholder: t("scenes.teach.name"), "aria-label": t("scenes.teach.name") };
  const isEmpty = !view.draft.length;
  return h(
    "form",
    { class: "lesson-pad", onsubmit },
    h(
      "div",
      { class: "paper" },
      pad,
      isEmpty && h("span", { class: "over" }, t("scenes.teach.pad")),
    ),
    stack(
      h("input", { ref: field, type: "text", testid: "symbol-name", autocomplete: "off", ...name }),
      h("button", { class: "primary", testid: "teach-symbol" }, t("scenes.teach.teach")),
      isEmpty
        ? button(t("scenes.teach.copy"), copyFromSheet, {
            testid: "from-sheet",
            dimmed: !subject.scene,
          })
        : button(t("scenes.teach.wipe"), () => draw([]), { testid: "wipe-pad" }),
    ),
  );
}

/** @param {Props} props */
export function Symbols({ subject }) {
  const { view, act, t } = useLab();
  const items = subject.symbols().map((symbol) => {
    const { name, examples } = symbol;
    function putOnSheet() {
      const { strokes } = letGo(subject.sheet());
      const pose = poseAt(freePlace(strokes), 90, 1.35);
      subject.write([...strokes, ...rounded(moved(examples[0], pose))]);
    }
    const forget = () => act({ symbols: view.symbols.filter((other) => other.name !== name) });
    const pictures = examples.map((strokes) =>
      h(
        "svg",
        { class: "scene-marks", viewBox: "-70 -70 140 140" },
        path("ink", strokes.map(line)),
      ),
    );
    const title = t("scenes.teach.put", { name });
    return h(
      "li",
      { testid: "symbol", key: name },
      button(pictures, putOnSheet, { title, "aria-label": title, testid: "put-symbol" }),
      h("b", {}, name),
      view.symbols.includes(symbol) &&
        signButton("✕", t("scenes.teach.forget", { name }), forget, {
          class: "quiet",
          testid: "forget",
        }),
    );
  });
  return items.length > 0 && h("ul", { class: "row symbols" }, items);
}

export function SymbolFiles() {
  const lab = useLab();
  const { view, t } = lab;
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const file = target.files?.[0];
    target.value = ""; // or the same file could not be chosen twice
    if (!file) return;
    lab.count("pending", 1);
    try {
      const opened = await readSymbols(file);
      lab.store.beginGesture();
      lab.act({ symbols: merged(view.symbols, opened) });
      lab.notify();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      lab.notify(t("draw.file_refused", { name: file.name, cause: lab.text.explain(error) }));
    } finally {
      lab.count("pending", -1);
    }
  }
  const write = () => save("symbols.json", textOf(view.symbols));
  return row(
    button(t("scenes.teach.save"), write, { testid: "save-symbols", dimmed: !view.symbols.length }),
    button(t("scenes.teach.open"), () => chooser.current?.click()),
    h("input", {
      ref: chooser,
      type: "file",
      accept: ".json",
      hidden: true,
      testid: "symbols-file",
      onchange,
    }),
    h("span", { class: "grow" }, note(t("scenes.teach.limits", SYMBOL_LIMITS))),
  );
}
