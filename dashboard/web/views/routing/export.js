// @ts-check
// Saving the numbers that the page shows. Its pictures are saved from the one menu for all panels.

import { TABLES, toCsv } from "../../maths/tables.js";
import { button } from "../../ui/controls.js";
import { save } from "../../ui/downloads.js";
import { h, note, stack, useLab } from "../../ui/h.js";
import { captionOf, originOf, requestOf, sceneOf } from "./subject.js";

/** @typedef {import("./subject.js").Scene} Scene */

const SNIPPET = `import capsule_lab as lab
lab.save_trace(lab.capture(module, images), "trace.npz")`;

/** @param {import("./subject.js").Props} props */
export function Export({ trace }) {
  const lab = useLab();
  const { can, t, rich } = lab;
  const scene = sceneOf(lab, trace);

  /** @param {string} name @param {string} file @param {(scene: Scene) => BlobPart | Promise<BlobPart>} make */
  function offer(name, file, make) {
    const download = () =>
      scene && Promise.resolve(make(scene)).then((content) => save(file, content), lab.report);
    const control = button(file, download, { testid: `export-${name}`, dimmed: !scene });
    return [control, h("p", {}, rich(`routing.export.${name}`))];
  }
  /** @param {"npz" | "html"} format @returns {(scene: Scene) => Promise<BlobPart>} */
  const whole = (format) => (now) => {
    const { iteration, line, voter, output, arrangement, showChange } = lab.view;
    const view = { iteration, line, voter, output, arrangement, showChange };
    return lab.backend.saved({ ...requestOf(lab), view, origin: originOf(lab, now.trace) }, format);
  };
  const traces = [
    offer("html", "trace.html", whole("html")),
    offer("trace", "trace.npz", whole("npz")),
  ];
  const tables = Object.entries(TABLES).map(([name, rows]) =>
    offer(name, `${name}.csv`, (now) => toCsv(rows(now), captionOf(lab, now))),
  );
  const menu = t(lab.site ? "teaching.teach" : "teaching.save");
  return stack(
    h("div", { class: "exports" }, can.compute && traces, tables),
    note(rich("routing.export.pictures", { menu })),
    can.compute && [
      h("h3", {}, t("routing.export.own")),
      h("p", {}, rich("routing.export.own_hint")),
      h("pre", { tabindex: 0 }, SNIPPET),
    ],
  );
}
