// @ts-check

import { attr, fill, h, svg } from "../../../ui/h.js";
import { fixed, signed } from "../../../maths/format.js";
import { pageLink } from "../../../ui/page-link.js";
import { picture } from "../../../ui/picture.js";
import { card, formula, lesson, titled } from "../frame.js";
import { detect, REACH } from "../maths/pooling.js";
import { paintMap, part } from "../parts.js";
import { stage } from "../stage.js";

const BAR = { x: -0.25, y: -0.8, width: 0.5, height: 1.6 };

/** @param {number[]} place */
const point = ([x, y]) => `(${signed(x, 0)},\u00a0${signed(y, 0)})`;

/** @param {import("../../../state/lab.js").Lab} lab */
export default function equivariance(lab) {
  const { rich, t } = lab.text;
  const nose = part(lab, "nose", [-8, 6]);
  const board = stage(t("equivariance.input"), REACH, 8);
  board.layer.append(nose.element);

  const response = picture(t("equivariance.equivariant"));
  const level = svg("rect", { class: "level", ...BAR });
  const meter = stage(t("equivariance.invariant"), 1);
  meter.layer.append(svg("rect", { class: "guide", ...BAR }), level);
  const captions = ["moved", "peak", "pooled"].map((testid) =>
    h("p", { class: "caption", testid }),
  );
  const laws = formula();

  lab.store.watch(nose.pose, (pose) => {
    const [, { map, peak, pooled }] = detect({ nose: pose }); // the second filter is the nose's
    const values = { at: point(pose), peak: point(peak), value: fixed(pooled) };
    const say = (/** @type {string | undefined} */ key) => rich(`equivariance.${key}`, values);
    paintMap(response, map);
    attr(level, { height: BAR.height * pooled });
    for (const caption of captions) fill(caption, say(caption.dataset.testid));
    fill(laws, h("p", {}, say("law_equivariant")), h("p", {}, say("law_invariant")));
  });

  const pictures = { input: board.element, equivariant: response, invariant: meter.element };
  const columns = Object.entries(pictures).map(([key, shown], n) =>
    titled(t(`equivariance.${key}`), shown, captions[n]),
  );
  const onward = pageLink(
    lab,
    "pose",
    { carrying: { poseTab: "equivariance" } },
    t("equivariance.to_pose"),
  );
  const playground = card(h("div", { class: "thirds" }, columns), laws, h("p", {}, onward));
  return lesson(lab, () => ({ right: "both" }), playground);
}
