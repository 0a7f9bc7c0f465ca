// @ts-check
// The routing microscope.

import { fileButton } from "../../draw/files.js";
import { pad } from "../../draw/pad.js";
import { h } from "../../shell/dom.js";
import { tabs } from "../../widgets/controls.js";
import { convergenceTab } from "./convergence.js";
import { debuggerPanel } from "./debugger.js";
import { exportTab } from "./export.js";
import { findings } from "./findings.js";
import { heatmaps } from "./heatmaps.js";
import { openedFile } from "./opened-file.js";
import { followWeights, pairTab } from "./pair.js";
import { followSubject } from "./subject.js";
import { supportTab } from "./support.js";
import { votesTab } from "./votes.js";
import { whatIfBanner, whatIfTab } from "./what-if.js";

/**
 * @param {import("../../shell/lab.js").Lab} lab
 * @param {(lab: import("../../shell/lab.js").Lab, subject: import("./subject.js").Subject) =>
 *   Node | null} [more]  What a host adds beneath the digit.
 */
export default function routing(lab, more) {
  const { view, update } = lab.store;
  const subject = followSubject(lab);
  const weights = followWeights(lab, subject);
  const maps = heatmaps(lab, subject);

  /** @type {Record<string, import("./subject.js").Tab>} */
  const views = {
    votes: votesTab,
    pair: (...given) => pairTab(...given, weights),
    support: supportTab,
    convergence: convergenceTab,
    ...(!lab.backend.transport.isRecording && { whatIf: whatIfTab }),
    export: () => exportTab(lab, subject, maps.figures),
  };
  return h(
    "div",
    { class: "workbench routing" },
    h(
      "section",
      { class: "card subject", "data-panel": "digit" },
      view.file ? openedFile(lab, subject) : digit(lab, subject),
      !view.file && lab.model.isOwn && h("div", { class: "stack" }, findings(lab, subject)),
      whatIfBanner(lab, subject),
      more?.(lab, subject),
    ),
    debuggerPanel(lab, subject),
    maps.element,
    tabs(
      lab,
      Object.entries(views).map(([name, build]) => ({
        name,
        title: lab.text.t(`routing.tabs.${name}`),
        build: (isOpen) => build(lab, subject, isOpen),
      })),
      () => view.routingTab,
      (routingTab) => update({ routingTab }),
    ),
  );
}

/** @param {import("../../shell/lab.js").Lab} lab @param {import("./subject.js").Subject} subject */
function digit(lab, subject) {
  const drawing = pad(lab, subject.trace, { small: true });
  drawing.tools.append(fileButton(lab, "votes"));
  return drawing.element;
}
