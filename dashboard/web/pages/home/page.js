// @ts-check
// Draw, route, pose.

import { pad } from "../../views/pad/pad.js";
import { followDigit } from "../../views/pad/reading.js";
import { h } from "../../ui/h.js";
import { pageLink } from "../../ui/page-link.js";
import { capsuleControls } from "../../views/capsule.js";
import { routePanel } from "./route.js";

/** @param {import("../../state/lab.js").Lab} lab */
export default function home(lab) {
  const { t, rich } = lab.text;
  const latest = followDigit(lab);
  const drawing = pad(lab, latest);
  const route = routePanel(lab, latest, drawing.mark);
  const capsule = capsuleControls(lab, latest);

  /** @param {number} number @param {string} name @param {Node} [beside] */
  const heading = (number, name, beside) =>
    h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, h("span", { class: "number" }, number), t(`home.${name}`)),
      beside,
    );

  return h(
    "div",
    { class: "workbench home" },
    h(
      "section",
      { class: "card digit", "data-panel": "draw" },
      heading(1, "draw"),
      drawing.element,
    ),
    h(
      "section",
      { class: "card", "data-panel": "route" },
      heading(2, "route", route.stepper),
      route.parts,
    ),
    h(
      "section",
      { class: "card", "data-panel": "pose" },
      heading(3, "pose", pageLink(lab, "pose", {}, t("home.to_pose"))),
      h("p", { class: "note" }, rich("home.pose_hint", { dimensions: lab.model.dimensions })),
      h("div", { class: "decoded" }, capsule.original, capsule.changed),
      capsule.bar,
      capsule.sliders,
    ),
  );
}
