// @ts-check
// Seven claims about capsules, each with a demonstration, a measurement and a verdict.

import { pad } from "../../draw/pad.js";
import { followSight } from "../../draw/sight.js";
import { attr, fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { watch } from "../../shell/store.js";
import { rich, t } from "../../shell/text.js";
import { button } from "../../widgets/controls.js";
import { knob } from "../../widgets/knobs.js";
import { crowding } from "./crowding.js";
import { dataSize } from "./data-size.js";
import { returnFromDetour } from "./detour.js";
import { badge, charts, sources } from "./evidence.js";
import { overlap } from "./overlap.js";
import { routing } from "./routing.js";
import { scrambling } from "./scrambling.js";
import { speed } from "./speed.js";
import { transformations } from "./transformations.js";

/**
 * @typedef {import("../../shell/dom.js").Child} Child
 * @typedef {object} Case  What one claim puts on the page.
 * @property {Child[]} finding  The sentences after the verdict.
 * @property {Node} [demonstration]
 * @property {Node} [table]
 * @property {Child[]} method
 * @typedef {(evidence: any, all: any, isOpen: () => boolean) => Case} Claim
 */

/** @type {Record<string, Claim>} */
const CLAIMS = {
  transformations,
  scrambling,
  "data-size": dataSize,
  overlap,
  crowding,
  speed,
  routing,
};

export default function claims() {
  if (returnFromDetour()) return h("div");
  const drawing = pad({ small: true });
  followSight(drawing);

  const names = Object.keys(CLAIMS);
  const number = knob("claims.open", 1, 1, names.length);
  const list = h("ol", { class: "docket", "aria-label": t("claims.list") });
  const hearings = h("div", { class: "hearings" });

  /** @param {any} all @param {string} name @param {number} index */
  function add(all, name, index) {
    const isOpen = () => number.get() === index + 1;
    const panel = h("article", { class: "card", testid: `claim-${name}` });
    const label = h(
      "span",
      {},
      h("b", {}, index + 1),
      h("span", {}, t(`claims.${name}.title`)),
      badge(all.claims[name].verdict),
    );
    const choose = () => {
      number.set(index + 1);
      // On a narrow screen the claim opens below the list, out of sight.
      if (panel.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView();
    };
    const choice = button(label, choose, { testid: `choose-${name}` });
    list.append(h("li", {}, choice));
    hearings.append(panel);
    watch(isOpen, (open) => {
      attr(choice, { "aria-current": open });
      panel.hidden = !open;
      if (open && !panel.hasChildNodes()) fill(panel, hearing(name, all, isOpen));
    });
  }

  follow(
    "claims",
    () => ({}),
    (all) => {
      for (const [index, name] of all ? names.entries() : []) add(all, name, index);
    },
  );
  return h(
    "div",
    { class: "workbench claims" },
    h("nav", { class: "card" }, list, h("p", { class: "note" }, rich("claims.rules"))),
    h("section", { class: "card subject" }, drawing.element),
    hearings,
  );
}

/** @param {string} name @param {any} all @param {() => boolean} isOpen */
function hearing(name, all, isOpen) {
  const evidence = all.claims[name];
  const { finding, demonstration, table, method } = CLAIMS[name](evidence, all, isOpen);
  const summary = h("b", {}, t(`claims.${name}.verdicts.${evidence.verdict}`));
  const sentences = [summary, ...finding]
    .filter(Boolean)
    .flatMap((each) => [each, t("claims.space")]);
  const heading = (/** @type {string} */ key) =>
    h("h3", { class: "part-title" }, t(`claims.parts.${key}`));
  return [
    h("h2", {}, t(`claims.${name}.claim`)),
    h(
      "div",
      { class: "ruling", testid: `verdict-${name}`, "data-verdict": evidence.verdict },
      badge(evidence.verdict),
      h("p", {}, sentences),
    ),
    demonstration && h("section", { class: "stack" }, heading("try"), demonstration),
    evidence.figures.length > 0 &&
      h("section", { class: "stack" }, heading("measured"), charts(evidence.figures), table),
    h(
      "div",
      { class: "halves small-print" },
      h(
        "section",
        { class: "stack" },
        heading("method"),
        method.map((each) => h("p", {}, each)),
        h("p", {}, rich("claims.remake", { name })),
      ),
      h("section", { class: "stack" }, heading("published"), sources(name, all)),
    ),
  ];
}
