// @ts-check
// Seven claims about capsules, each with a demonstration, a measurement and a verdict.

import { pad } from "../../views/pad/pad.js";
import { followDigit } from "../../views/pad/reading.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { percent } from "../../maths/format.js";
import { button } from "../../ui/controls.js";
import { knob } from "../../state/knobs.js";
import { crowding } from "./crowding.js";
import { dataSize } from "./data-size.js";
import { badge, charts, sources, tuning } from "./evidence.js";
import { overlap } from "./overlap.js";
import { routing } from "./routing.js";
import { scrambling } from "./scrambling.js";
import { speed } from "./speed.js";
import { transformations } from "./transformations.js";

/**
 * @typedef {import("../../ui/h.js").Child} Child
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {object} Content  What one claim puts on the page.
 * @property {Child[]} finding  The sentences after the verdict.
 * @property {Node} demonstration
 * @property {Node} [table]
 * @property {Child[]} method
 * @typedef {(lab: Lab, evidence: any, all: any, isOpen: () => boolean) => Content} Claim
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

/** @param {Lab} lab */
export default function claims(lab) {
  const { t, rich } = lab.text;
  const drawing = pad(lab, followDigit(lab), { small: true }).element;
  const padCard = h("section", { class: "card subject", "data-panel": "digit" }, drawing);
  const narrow = matchMedia("(max-width: 860px)"); // as in claims.css
  narrow.addEventListener("change", lab.store.refresh, { signal: lab.signal });

  const names = Object.keys(CLAIMS);
  const number = knob(lab, "claims.open", 1, 1, names.length);
  const list = h("ol", { class: "claim-list", "aria-label": t("claims.list") });
  const panels = h("div", { class: "claim-panels" });

  /** @param {any} all @param {string} name @param {number} index */
  function add(all, name, index) {
    const isOpen = () => number.get() === index + 1;
    const panel = h("article", { class: "card", "data-panel": "claim", testid: `claim-${name}` });
    const label = h(
      "span",
      {},
      h("b", {}, index + 1),
      h("span", {}, t(`claims.${name}.title`)),
      h(
        "span",
        { class: "badges" },
        Object.entries(all.claims[name].verdicts).map((each) => badge(lab, ...each)),
      ),
    );
    const choose = () => {
      number.set(index + 1);
      // On a narrow screen the claim opens below the list, out of sight.
      if (panel.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView();
    };
    const choice = button(label, choose, { testid: `choose-${name}` });
    list.append(h("li", {}, choice));
    panels.append(panel);
    lab.store.watch(
      () => [isOpen(), narrow.matches],
      ([open, isNarrow]) => {
        attr(choice, { "aria-current": open });
        panel.hidden = !open;
        if (open && !panel.hasChildNodes()) fill(panel, article(lab, name, all, isOpen));
        // In one column the canvas joins the demonstration, so that a stroke is seen with its effect.
        const heading = isNarrow && panel.querySelector(".demonstration > h3");
        if (open) heading ? heading.after(drawing) : padCard.append(drawing);
      },
    );
  }

  follow(
    lab,
    () => ({ language: lab.setup.language, theme: lab.theme }),
    (look) => lab.backend.results({ of: "claims", ...look }),
    (all) => {
      for (const [index, name] of all ? names.entries() : []) add(all, name, index);
    },
  );
  return h(
    "div",
    { class: "workbench claims" },
    h("nav", { class: "card" }, list, h("p", { class: "note" }, rich("claims.rules"))),
    padCard,
    panels,
  );
}

/** @param {Lab} lab @param {string} name @param {any} all @param {() => boolean} isOpen */
function article(lab, name, all, isOpen) {
  const { t, rich } = lab.text;
  const evidence = all.claims[name];
  const { finding, demonstration, table, method } = CLAIMS[name](lab, evidence, all, isOpen);
  const bars = { ...all.bars, most: percent(all.bars.most) };
  const verdicts = Object.entries(evidence.verdicts).flatMap(([question, verdict]) => [
    badge(lab, question, verdict),
    h(
      "p",
      { testid: `verdict-${name}-${question}`, "data-verdict": verdict },
      h("b", {}, t(`claims.${name}.${question}.${verdict}`)),
      h("span", { class: "note" }, t(`claims.${name}.${question}.rule`, bars)),
    ),
  ]);
  const sentences = finding.filter(Boolean).flatMap((each) => [each, t("claims.space")]);
  const heading = (/** @type {string} */ key) =>
    h("h3", { class: "part-title" }, t(`claims.parts.${key}`));
  return [
    h("h2", {}, t(`claims.${name}.claim`)),
    h(
      "div",
      { class: "outcome", testid: `verdict-${name}` },
      verdicts,
      h("p", { class: "finding-in-words" }, sentences),
    ),
    h("section", { class: "stack demonstration" }, heading("try"), demonstration),
    h("section", { class: "stack" }, heading("measured"), charts(lab, evidence.figures), table),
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
      h("section", { class: "stack" }, heading("published"), sources(lab, name, all)),
    ),
    evidence.arms && tuning(lab, evidence.arms, all),
  ];
}
