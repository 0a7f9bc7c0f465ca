// @ts-check
// Saving what the page shows.

import { h } from "../../shell/dom.js";
import { report } from "../../shell/notices.js";
import { rich, t } from "../../shell/text.js";
import { askWithVotes } from "../../shell/votes.js";
import { button, dimWhen } from "../../widgets/controls.js";
import { save } from "../../widgets/downloads.js";
import { scene } from "./scene.js";

const FILES = {
  trace: "trace.npz",
  couplings: "couplings.csv",
  outputs: "outputs.csv",
  votes: "votes.csv",
};

const SNIPPET = `import numpy as np
u_hat = votes[0].detach().cpu().numpy()
np.savez("votes.npz", u_hat=u_hat)`;

/** @param {Record<string, {saveAs: (format: string) => unknown}>} heatmaps */
export function exportView(heatmaps) {
  const files = Object.entries(FILES).flatMap(([file, name]) => {
    const download = () =>
      scene() && askWithVotes("export", { ...scene(), file }).then(save, report);
    const control = button(name, download, { testid: `export-${file}` });
    return [dimWhen(control, () => !scene()), h("p", {}, rich(`routing.export.${file}`))];
  });
  const figures = Object.entries(heatmaps).flatMap(([name, { saveAs }]) =>
    ["svg", "png"].map((format) => button(`${name}.${format}`, () => saveAs(format))),
  );
  return h(
    "div",
    { class: "stack" },
    h("h3", {}, t("routing.export.numbers")),
    h("div", { class: "exports" }, files),
    h("h3", {}, t("routing.export.figures")),
    h("div", { class: "row" }, figures, h("p", { class: "note" }, t("routing.export.every_chart"))),
    h("h3", {}, t("routing.export.own")),
    h("p", {}, rich("routing.export.own_hint")),
    h("pre", { tabindex: 0 }, SNIPPET),
  );
}
