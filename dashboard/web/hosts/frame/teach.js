// @ts-check
// The one menu for a lecturer: present, embed or save any panel of the page.

import { range } from "../../maths/numbers.js";
import { linkTo } from "../../state/links.js";
import { button } from "../../ui/controls.js";
import { save, saveDrawing, saveGif } from "../../ui/downloads.js";
import { grow, h, note, row, useLab } from "../../ui/h.js";
import { closeDialog, openDialog } from "../../ui/overlays.js";
import { pdfOf } from "../../ui/pdf.js";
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
    const hasPicture =
      name === lab.slides.value?.panel ||
      Boolean(elementOf(lab, name)?.querySelector("canvas, svg, img, table"));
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
    ? [lab.slides.value && h(AllSlides), rows, hints.map((hint) => hint && note(hint))]
    : note(t("teaching.no_panels"));
}

function AllSlides() {
  const lab = useLab();
  const { panel, go } = slidesOf(lab);
  /** @param {string} key @param {() => unknown} run */
  function choice(key, run) {
    function press() {
      closeDialog(lab);
      run();
    }
    return button(lab.t(`teaching.slides.${key}`), press, { testid: `story-${key}` });
  }
  return row(
    grow(lab.t("teaching.slides.title")),
    choice("pdf", () => saveSlides(lab, false)),
    choice("pdf_notes", () => saveSlides(lab, true)),
    choice("present", () => [go(0), present(lab, panel)]),
  );
}

/** @param {Lab} lab */
const slidesOf = ({ slides }) => /** @type {import("../../state/lab.js").Slides} */ (slides.value);

/** Until all that was asked for has been drawn. @param {Lab} lab */
async function settled({ root }) {
  do for (const _ of range(2)) await new Promise(requestAnimationFrame);
  while (root.ariaBusy === "true");
}

/** A page for each slide, at the last of its own steps. @param {Lab} lab @param {boolean} withNotes */
async function saveSlides(lab, withNotes) {
  const [{ panel, last, go }, before] = [slidesOf(lab), { ...lab.view }];
  const drawings = [];
  lab.root.inert = true; // a click or a key would turn the slides under it
  lab.root.dataset.saving = withNotes ? "notes" : "slides";
  try {
    for (const each of range(last + 1)) {
      if (lab.closed.aborted) return;
      go(each);
      await settled(lab);
      lab.notify(lab.t("teaching.slides.saving", { label: slidesOf(lab).label }));
      lab.steps.value?.go(lab.steps.value.last);
      await settled(lab);
      drawings.push(drawingOf(lab, panel));
    }
    save(`capsule-lab-${lab.page}-${lab.setup.language}.pdf`, await pdfOf(drawings));
  } finally {
    lab.root.inert = false;
    delete lab.root.dataset.saving;
    lab.act(before);
    lab.notify();
  }
}

/** @param {Lab} lab @param {string} name */
const elementOf = ({ root }, name) =>
  root.querySelector(/** @type {"section"} */ (`[data-panel="${name}"]`));

/** The panel as it is on the screen, above its origin. @param {Lab} lab @param {string} name */
function drawingOf(lab, name) {
  const [steps, slides] = [stepsOf(lab, name), lab.slides.value];
  const panel = /** @type {HTMLElement} */ (elementOf(lab, name));
  const origin = [
    lab.t(`shell.pages.${lab.page}`),
    slides?.label ?? (steps && lab.backend.name),
    steps?.label,
  ];
  const caption = (!slides && steps?.caption) || origin.filter(Boolean).join(" · ");
  return snapshot(panel, `Capsule Lab · ${caption}`);
}

/** @param {Lab} lab @param {string} name @param {string} format */
function saveStill(lab, name, format) {
  const numbers = [lab.slides.value, stepsOf(lab, name)].flatMap((each) =>
    each ? each.position + 1 : [],
  );
  const parts = [lab.page, name, ...numbers];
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
    await settled(lab);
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
