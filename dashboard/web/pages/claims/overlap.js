// @ts-check
// Claim 4: two digits in one picture.

import { inked, replace } from "../../draw/source.js";
import { attr, fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { update, view, watch } from "../../shell/store.js";
import { fixed, percent, rich, t, whole } from "../../shell/text.js";
import { button, dimWhen } from "../../widgets/controls.js";
import { captioned, picture } from "../../widgets/image.js";
import { openInRouting } from "./detour.js";
import { KINDS, listOf } from "./evidence.js";
import { lengthBars } from "./lengths.js";
import { slide } from "./slide.js";
import { supportMap, tinted } from "./two-colours.js";

const FIRST_PARTNER = 3;

/** @type {import("./page.js").Claim} */
export function overlap(evidence, _all, isOpen) {
  const { scores, leads, plan } = evidence;
  const { digit_error, pair_error, separated, both_long } = evidence.shipped;
  const rivals = Object.entries(leads).map(([rival, lead]) =>
    rich(`claims.overlap.${rival}.${lead}`, { error: percent(scores[rival].digit_error, 1) }),
  );
  return {
    finding: [
      rich("claims.overlap.finding", {
        digit: percent(digit_error, 1),
        pair: percent(pair_error, 1),
        separated: percent(separated, 1),
      }),
      rich("claims.overlap.equal", { error: percent(scores.capsnet.digit_error, 1) }),
      ...rivals,
    ],
    demonstration: demonstration(evidence.samples, isOpen),
    method: [
      rich("claims.overlap.method", {
        size: plan.config.image_size,
        reach: plan.config.margin,
        parameters: listOf(KINDS.map((kind) => whole(scores[kind].parameters))),
        training: whole(evidence.trainingPairs),
        further: whole(evidence.furtherPairs),
        n: whole(evidence.testPairs),
      }),
      rich("claims.overlap.bar", {
        most: percent(evidence.most),
        long: evidence.long,
        both: percent(both_long, 1),
        cnn: percent(scores.cnn.separated, 1),
      }),
    ],
  };
}

/** @param {string[]} samples @param {() => boolean} isOpen */
function demonstration(samples, isOpen) {
  const second = () => view.pinned ?? { pixels: samples[FIRST_PARTNER] };
  const parts = tinted(t("claims.slide.drag"), "pair-parts");
  const input = captioned(t("claims.seen"), "pair-input");
  const alone = [tinted("", "pair-first"), tinted("", "pair-second")];
  const support = supportMap();
  const bars = lengthBars("pair-lengths");
  const sentence = h("p", { class: "sentence", testid: "pair-sentence" });
  const { sliders, offset } = slide("pair", parts.canvas, [5, 3]);

  /** @type {string | undefined} */
  let image;
  follow(
    "claimOverlapped",
    () => (isOpen() && inked() ? { source: inked(), second: second(), ...offset() } : null),
    (two) => {
      image = two?.image;
      parts.show(two?.parts);
      input.show(image);
      support.show(two);
      bars.show(two?.lengths, two?.answer);
      alone.forEach(({ show, rename }, k) => {
        show(
          two?.decoded.map((/** @type {string} */ each, /** @type {number} */ n) =>
            n === k ? each : null,
          ),
        );
        rename(t("claims.decoded", { digit: two?.answer[k] ?? "…" }));
      });
      fill(sentence, two ? reading(two) : t("claims.overlap.draw_other"));
    },
  );

  const open = () => image && openInRouting(image);
  return h(
    "div",
    { class: "stack" },
    partnerChoice(samples, second),
    h(
      "div",
      { class: "frames" },
      parts.element,
      input.element,
      alone[0].element,
      alone[1].element,
      support.element,
    ),
    h("p", { class: "note" }, t("claims.overlap.hint")),
    h(
      "div",
      { class: "under-frames" },
      h("div", { class: "levers" }, sliders),
      bars.element,
      h(
        "div",
        { class: "stack" },
        sentence,
        dimWhen(button(t("claims.overlap.open"), open, { testid: "open-routing" }), () => !inked()),
      ),
    ),
  );
}

/** @param {{answer: number[], lengths: number[]}} two */
function reading({ answer: [first, second], lengths }) {
  // Rounded first, so that the sum shown is that of the numbers shown.
  const [a, b] = [first, second].map((digit) => Number(fixed(lengths[digit])));
  return rich("claims.overlap.reading", {
    first,
    second,
    a: fixed(a),
    b: fixed(b),
    sum: fixed(a + b),
  });
}

/** @param {string[]} samples @param {() => import("../../shell/store.js").Source} second */
function partnerChoice(samples, second) {
  const thumbs = samples.map((pixels, digit) => {
    const title = t("draw.clear_sample", { name: digit });
    const attributes = { class: "thumb", title, "aria-label": title, testid: `partner-${digit}` };
    const thumb = button(picture("", pixels), () => update({ pinned: { pixels } }), attributes);
    watch(
      () => second().pixels === pixels,
      (chosen) => attr(thumb, { "aria-pressed": chosen }),
    );
    return thumb;
  });
  const keep = () => {
    if (!inked()) return;
    update({ pinned: inked() });
    replace({ strokes: [] });
  };
  const label = t("claims.overlap.second");
  return h(
    "div",
    { class: "row partners", role: "group", "aria-label": label },
    h("span", {}, label),
    h("div", {}, thumbs),
    dimWhen(button(t("claims.overlap.keep"), keep, { testid: "keep-drawing" }), () => !inked()),
  );
}
