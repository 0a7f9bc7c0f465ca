// @ts-check
// Claim 4: two digits in one picture.

import { base64Of } from "../../maths/image.js";
import { inked, replace, source } from "../../state/digit.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent, whole } from "../../maths/format.js";
import { noChoices } from "../../state/view.js";
import { longest } from "../../maths/vectors.js";
import { button, dimWhen } from "../../ui/controls.js";
import { captioned, picture } from "../../ui/picture.js";
import { leadSentences, leadTable, listOf } from "./evidence.js";
import { lengthBars } from "./lengths.js";
import { slide } from "./slide.js";
import { supportMap, tinted } from "./two-colours.js";
import { MODEL, readTwo } from "./two-digits.js";

const PARTNERS = [3, 0]; // the second is for when the user's own digit is a 3

/** @type {import("./page.js").Claim} */
export function overlap(lab, evidence, _all, isOpen) {
  const { t, rich } = lab.text;
  const { rows, parameters, plan } = evidence;
  const { digit_error, pair_error, separated, both_long } = evidence.shipped;
  const name = (/** @type {string} */ test) => t(`claims.overlap.tests.${test}`);
  return {
    finding: [
      rich("claims.overlap.finding", {
        digit: percent(digit_error, 1),
        pair: percent(pair_error, 1),
        separated: percent(separated, 1),
      }),
      ...leadSentences(lab, "claims.overlap.leads", rows, name),
    ],
    demonstration: demonstration(lab, evidence.samples, isOpen),
    table: leadTable(lab, t("claims.overlap.corner"), rows, name),
    method: [
      rich("claims.overlap.method", {
        size: plan.config.image_size,
        reach: plan.config.margin,
        parameters: listOf(lab, Object.values(parameters).map(whole)),
        n: whole(evidence.testPairs),
      }),
      rich("claims.overlap.shown", {
        parameters: whole(evidence.shipped.parameters),
        long: evidence.long,
        both: percent(both_long, 1),
      }),
    ],
  };
}

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string[]} samples @param {() => boolean} isOpen */
function demonstration(lab, samples, isOpen) {
  const { t } = lab.text;
  const { view, lend } = lab.store;
  const read = async (/** @type {import("../../state/view.js").Source} */ source) =>
    longest((await lab.backend.transform({ source, model: "mnist" })).v[0]);
  // Two of one class share a capsule, which is the next claim, so a sample stands in for a twin.
  const pair = follow(
    lab,
    () => (isOpen() && inked(lab) ? { first: source(lab), pinned: view.pinned } : null),
    async ({ first, pinned }) => {
      const [digit, partner] = await Promise.all([read(first), pinned && read(pinned)]);
      const sample = { pixels: samples[PARTNERS[Number(digit === PARTNERS[0])]] };
      const twin = partner === digit ? digit : null;
      return { sources: [first, pinned && twin === null ? pinned : sample], twin };
    },
  );
  const second = () => pair()?.sources[1] ?? view.pinned ?? { pixels: samples[PARTNERS[0]] };
  const parts = tinted(lab, t("claims.slide.drag"), "pair-parts");
  const input = captioned(t("claims.seen"), "pair-input");
  const alone = [tinted(lab, "", "pair-first"), tinted(lab, "", "pair-second")];
  const support = supportMap(lab);
  const bars = lengthBars(lab, "pair-lengths");
  const sentence = h("p", { class: "sentence", testid: "pair-sentence" });
  const { sliders, offset } = slide(lab, "pair", parts.canvas, [5, 3]);

  const latest = follow(
    lab,
    () => {
      const sources = pair()?.sources;
      return sources ? { sources, ...offset() } : null;
    },
    ({ sources, x, y }) => readTwo(lab, sources, x, y),
    (two) => {
      parts.show(two?.parts);
      input.show(two?.image);
      support.show(two);
      bars.show(two?.lengths, two?.answer);
      alone.forEach(({ show, rename }, k) => {
        show(two?.decoded.map((each, n) => (n === k ? each : null)));
        rename(t("claims.decoded", { digit: two?.answer[k] ?? "…" }));
      });
      fill(sentence, two ? reading(lab, two) : t("claims.overlap.draw_other"));
    },
  );
  const hint = h("p", { class: "note", testid: "pair-hint" });
  lab.store.watch(
    () => pair()?.twin ?? null,
    (digit) =>
      fill(hint, digit === null ? t("claims.overlap.hint") : t("claims.overlap.twin", { digit })),
  );

  /** The session gives the user's own view back on leaving the routing page. */
  function open() {
    const two = latest();
    if (!two) return;
    lend({ ...noChoices(), model: MODEL, source: { pixels: base64Of(two.image) }, pinned: null });
    lab.site?.go("routing");
  }
  return h(
    "div",
    { class: "stack" },
    partnerChoice(lab, samples, second),
    h(
      "div",
      { class: "frames" },
      parts.element,
      input.element,
      alone[0].element,
      alone[1].element,
      support.element,
    ),
    hint,
    h(
      "div",
      { class: "under-frames" },
      h("div", { class: "levers" }, sliders),
      bars.element,
      h(
        "div",
        { class: "stack" },
        sentence,
        dimWhen(
          lab,
          button(t("claims.overlap.open"), open, { testid: "open-routing" }),
          () => !inked(lab),
        ),
      ),
    ),
  );
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("./two-digits.js").TwoDigits} two */
function reading({ text: { rich } }, { answer: [first, second], lengths }) {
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

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string[]} samples @param {() => import("../../state/view.js").Source} second */
function partnerChoice(lab, samples, second) {
  const { t } = lab.text;
  const thumbs = samples.map((pixels, digit) => {
    const title = t("draw.clear_sample", { name: digit });
    const attributes = { class: "thumb", title, "aria-label": title, testid: `partner-${digit}` };
    const thumb = button(
      picture("", pixels),
      () => lab.store.commit({ pinned: { pixels } }),
      attributes,
    );
    lab.store.watch(
      () => second().pixels === pixels,
      (chosen) => attr(thumb, { "aria-pressed": chosen }),
    );
    return thumb;
  });
  const keep = () => inked(lab) && replace(lab, { strokes: [] }, { pinned: inked(lab) });
  const label = t("claims.overlap.second");
  return h(
    "div",
    { class: "row partners", role: "group", "aria-label": label },
    h("span", {}, label),
    h("div", {}, thumbs),
    dimWhen(
      lab,
      button(t("claims.overlap.keep"), keep, { testid: "keep-drawing" }),
      () => !inked(lab),
    ),
  );
}
