// @ts-check
// Saving what the page shows.

import { h } from "../../ui/h.js";
import { TABLES, toCsv } from "../../maths/tables.js";
import { button, dimWhen } from "../../ui/controls.js";
import { save } from "../../ui/downloads.js";
import { captionOf } from "./subject.js";

const SNIPPET = `import capsule_lab as lab
lab.save_trace(lab.capture(module, images), "trace.npz")`;

/**
 * @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Subject} subject
 * @param {{name: string, saveAs: (format: string) => unknown}[]} heatmaps
 */
export function exportTab(lab, subject, heatmaps) {
  const { t, rich } = lab.text;
  const { isRecording } = lab.backend.transport;

  /** @param {string} name @param {string} file @param {() => BlobPart | Promise<BlobPart> | null} make */
  function offer(name, file, make) {
    const download = () =>
      Promise.resolve(make()).then((content) => content && save(file, content), lab.report);
    const control = button(file, download, { testid: `export-${name}` });
    return [
      dimWhen(lab, control, () => !subject.scene()),
      h("p", {}, rich(`routing.export.${name}`)),
    ];
  }
  /** @param {"npz" | "html"} format */
  const whole = (format) => () => {
    const request = subject.request();
    return (
      request &&
      lab.backend.saved({ ...request, ...(lab.store.view.paper && { paper: true }) }, format)
    );
  };
  const tables = Object.entries(TABLES).flatMap(([name, rows]) =>
    offer(name, `${name}.csv`, () => {
      const now = subject.scene();
      return now && toCsv(rows(now), captionOf(lab, now));
    }),
  );
  const traces = isRecording
    ? []
    : [...offer("html", "trace.html", whole("html")), ...offer("trace", "trace.npz", whole("npz"))];
  const figures = heatmaps.flatMap(({ name, saveAs }) =>
    ["svg", "png"].map((format) => button(`${name}.${format}`, () => saveAs(format))),
  );
  return h(
    "div",
    { class: "stack" },
    h("h3", {}, t("routing.export.numbers")),
    h("div", { class: "exports" }, traces, tables),
    h("h3", {}, t("routing.export.figures")),
    h("div", { class: "row" }, figures, h("p", { class: "note" }, t("routing.export.every_chart"))),
    !isRecording && [
      h("h3", {}, t("routing.export.own")),
      h("p", {}, rich("routing.export.own_hint")),
      h("pre", { tabindex: 0 }, SNIPPET),
    ],
  );
}
