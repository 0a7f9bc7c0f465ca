// @ts-check

import { attr, fill, h, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { pageLink } from "../../../shell/navigation.js";
import { update } from "../../../shell/store.js";
import { fixed, rich, signed, t } from "../../../shell/text.js";
import { paint, picture } from "../../../widgets/image.js";
import { formula, lesson } from "../frame.js";
import { part, posesOf, shapes } from "../parts.js";
import { stage } from "../stage.js";

const NOSE = 1; // among the detectors

export default function equivariance() {
  const nose = part("equivariance", "nose", [-8, 6]);
  const board = stage(t("equivariance.input"), shapes.reach, 8);
  board.layer.append(nose.element);

  const map = picture(t("equivariance.equivariant"));
  const level = svg("rect", { class: "level", x: -0.25, y: -0.8, width: 0.5 });
  const meter = stage(t("equivariance.invariant"), 1);
  meter.layer.append(
    svg("rect", { class: "guide", x: -0.25, y: -0.8, width: 0.5, height: 1.6 }),
    level,
  );
  const [moved, peak, pooled] = ["moved", "peak", "pooled"].map((testid) =>
    h("p", { class: "caption", testid }),
  );
  const laws = formula();

  follow(
    "pooling",
    () => ({ parts: posesOf([nose]) }),
    (reply) => {
      if (!reply) return;
      const point = (/** @type {number[]} */ [x, y]) => `(${signed(x, 0)},\u00a0${signed(y, 0)})`;
      const values = {
        at: point(nose.pose()),
        peak: point(reply.peaks[NOSE]),
        value: fixed(reply.pooled[NOSE]),
      };
      paint(map, reply.maps[NOSE]);
      attr(level, { height: 1.6 * reply.pooled[NOSE] });
      fill(moved, rich("equivariance.moved", values));
      fill(peak, rich("equivariance.peak", values));
      fill(pooled, rich("equivariance.pooled", values));
      fill(
        laws,
        ["law_equivariant", "law_invariant"].map((key) =>
          h("p", {}, rich(`equivariance.${key}`, values)),
        ),
      );
    },
  );

  /** @param {string} key @param {...Node} content */
  const column = (key, ...content) =>
    h("div", { class: "stack" }, h("h3", {}, t(`equivariance.${key}`)), content);
  const onward = pageLink("pose", {}, t("equivariance.to_pose"));
  onward.addEventListener("click", () => update({ poseTab: "equivariance" }));
  return lesson([
    h(
      "div",
      { class: "thirds" },
      column("input", board.element, moved),
      column("equivariant", map, peak),
      column("invariant", meter.element, pooled),
    ),
    laws,
    h("p", {}, onward),
  ]);
}
