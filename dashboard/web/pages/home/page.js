// @ts-check
// Draw, route, pose.

import { pad } from "../../draw/pad.js";
import { followSight } from "../../draw/sight.js";
import { context } from "../../shell/context.js";
import { h } from "../../shell/dom.js";
import { pageLink } from "../../shell/navigation.js";
import { rich, t } from "../../shell/text.js";
import { capsuleControls } from "../../widgets/capsule.js";
import { routePanel } from "./route.js";

export default function home() {
  const drawing = pad();
  const route = routePanel(drawing.mark);
  const capsule = capsuleControls(followSight(drawing, route.show));
  const { dimensions } = context.model;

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
    h("section", { class: "card" }, heading(1, "draw"), drawing.element),
    h("section", { class: "card" }, heading(2, "route", route.stepper), route.parts),
    h(
      "section",
      { class: "card" },
      heading(3, "pose", pageLink("pose", {}, t("home.to_pose"))),
      h("p", { class: "note" }, rich("home.pose_hint", { dimensions })),
      h("div", { class: "decoded" }, capsule.original, capsule.changed),
      capsule.bar,
      capsule.sliders,
    ),
  );
}
