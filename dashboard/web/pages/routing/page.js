// @ts-check
// The routing microscope.

import { fileButton } from "../../views/pad/files.js";
import { pad } from "../../views/pad/pad.js";
import { h } from "../../ui/h.js";
import { tabs } from "../../ui/controls.js";
import { convergenceTab } from "../../views/routing/convergence.js";
import { debuggerPanel } from "../../views/routing/debugger.js";
import { exportTab } from "../../views/routing/export.js";
import { findings } from "../../views/routing/findings.js";
import { heatmaps } from "../../views/routing/heatmaps.js";
import { openedFile } from "../../views/routing/opened-file.js";
import { followWeights, pairTab } from "../../views/routing/pair.js";
import { followSubject } from "../../views/routing/subject.js";
import { supportTab } from "../../views/routing/support.js";
import { votesTab } from "../../views/routing/votes.js";
import { whatIfBanner, whatIfTab } from "../../views/routing/what-if.js";

/**
 * @param {import("../../state/lab.js").Lab} lab
 * @param {(lab: import("../../state/lab.js").Lab, subject: import("../../views/routing/subject.js").Subject) =>
 *   Node | null} [more]  What a host adds beneath the digit.
 */
export default function routing(lab, more) {
  const { view, update } = lab.store;
  const subject = followSubject(lab);
  const weights = followWeights(lab, subject);
  const maps = heatmaps(lab, subject);

  /** @type {Record<string, import("../../views/routing/subject.js").Tab>} */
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

/** @param {import("../../state/lab.js").Lab} lab @param {import("../../views/routing/subject.js").Subject} subject */
function digit(lab, subject) {
  const drawing = pad(lab, subject.trace, { small: true });
  drawing.tools.append(fileButton(lab, "votes"));
  return drawing.element;
}
