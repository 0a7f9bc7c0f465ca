// @ts-check
// The one menu for a lecturer: present, embed or save any panel of the page.

import { range } from "../../maths/numbers.js";
import { linkTo } from "../../state/links.js";
import { button } from "../../ui/controls.js";
import { saveDrawing, saveGif } from "../../ui/downloads.js";
import { grow, h, note, row, useLab } from "../../ui/h.js";
import { closeDialog, openDialog } from "../../ui/overlays.js";
import { snapshot } from "../../ui/snapshot.js";
import { present, stepsOf } from "./alone.js";
import { linkCaveats, showToCopy } from "./sharing.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

const MAX_FRAMES = 41; // of a GIF: ten iterations, line by line

/** A host with no address to embed can only save. */
export function TeachButton() {
  const lab = useLab();
  const [label, title] = lab.site ? ["teach", "title"] : ["save", "save_title"];
  const open = () => openDialog(lab, lab.t(`teaching.${title}`), h(Menu));
  return button(lab.t(`teaching.${label}`), open, { testid: "teach" });
}

function Menu() {
  const lab = useLab();
  const { t } = lab;
  const rows = lab.panels.value.map(({ name }) => {
    const title = t(`teaching.panels.${name}`);
    /** @param {string} action @param {(lab: Lab, name: string, action: string) => unknown} run */
    function choice(action, run, label = action.toUpperCase()) {
      function press() {
        closeDialog(lab);
        run(lab, name, action);
      }
      return button(label, press, {
        "aria-label": `${label}: ${title}`,
        testid: `${action}-${name}`,
      });
    }
    const hasPicture = Boolean(elementOf(lab, name)?.querySelector("canvas, svg, img, table"));
    const frames = stepsOf(lab, name)?.last ?? 0;
    return row(
      grow(title),
      hasPicture && [choice("svg", saveStill), choice("png", saveStill)],
      hasPicture && frames > 0 && frames < MAX_FRAMES && choice("gif", saveSteps),
      lab.site && choice("present", () => present(lab, name), t("teaching.present")),
      lab.site && choice("embed", copySnippet, t("teaching.embed")),
    );
  });
  const hints = [lab.site && t("teaching.hint"), t("teaching.save_hint")];
  return rows.length
    ? [rows, hints.map((hint) => hint && note(hint))]
    : note(t("teaching.no_panels"));
}

/** @param {Lab} lab @param {string} name */
const elementOf = ({ root }, name) =>
  root.querySelector(/** @type {"section"} */ (`[data-panel="${name}"]`));

/** The panel as it is on the screen, above its origin. @param {Lab} lab @param {string} name */
function drawingOf(lab, name) {
  const steps = stepsOf(lab, name);
  const origin = [lab.t(`shell.pages.${lab.page}`), steps && lab.backend.name, steps?.label];
  const caption = steps?.caption ?? origin.filter(Boolean).join(" · ");
  return snapshot(/** @type {HTMLElement} */ (elementOf(lab, name)), `Capsule Lab · ${caption}`);
}

/** @param {Lab} lab @param {string} name @param {string} format */
function saveStill(lab, name, format) {
  const position = stepsOf(lab, name)?.position;
  const parts = [lab.page, name, ...(position === undefined ? [] : [position + 1])];
  return saveDrawing(drawingOf(lab, name), parts.join("-"), format);
}

/** @param {Lab} lab @param {string} name */
async function saveSteps(lab, name) {
  const { position, last, pace, go } = /** @type {import("../../state/lab.js").Steps} */ (
    stepsOf(lab, name)
  );
  const drawings = [];
  for (const each of range(last + 1)) {
    go(each);
    do await new Promise(requestAnimationFrame);
    while (Number(lab.root.dataset.pending));
    drawings.push(drawingOf(lab, name));
  }
  go(position);
  await saveGif(drawings, `${lab.page}-${name}`, 1.6 * pace);
}

/** @param {Lab} lab @param {string} panel */
async function copySnippet(lab, panel) {
  const { t } = lab;
  async function snippet() {
    const frame = Object.assign(document.createElement("iframe"), {
      src: await linkTo(lab, lab.page, {}, { panel }),
      title: `Capsule Lab: ${t(`teaching.panels.${panel}`)}`,
      ...{ width: 960, height: 560, style: "max-width:100%;border:0" },
      ...{ loading: "lazy", allow: "fullscreen" },
    });
    return frame.outerHTML;
  }
  const isLocal = /^(.*\.)?localhost$|^127\.|^0\.0\.0\.0$|^\[::1?\]$/.test(location.hostname);
  await showToCopy(lab, "teaching.snippet", snippet(), [
    t("teaching.snippet.holds"),
    isLocal && h("b", {}, t("teaching.snippet.local")),
    ...linkCaveats(lab),
  ]);
}
