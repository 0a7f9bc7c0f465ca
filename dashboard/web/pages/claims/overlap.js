// @ts-check
// Claim 4: two digits in one picture.

import { fixed, percent, signed, whole } from "../../maths/format.js";
import { base64Of } from "../../maths/image.js";
import { supportByCell } from "../../maths/support.js";
import { longest } from "../../maths/vectors.js";
import { inked, replace } from "../../state/digit.js";
import { noChoices } from "../../state/view.js";
import { button } from "../../ui/controls.js";
import { h, sentence, stack, useFollow, useLab } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { captioned, Picture } from "../../ui/picture.js";
import { LengthBars } from "../../views/claims/networks.js";
import {
  DraggedPair,
  INKS,
  MODEL,
  offsetKnobs,
  offsetSlider,
  readTwo,
  tinted,
} from "../../views/claims/two-digits.js";
import { charts, HowWeKnow, leads, listOf, verdict } from "./evidence.js";

/**
 * @typedef {import("../../ui/h.js").Lab} Lab
 * @typedef {import("../../state/view.js").Source} Source
 * @typedef {import("../../views/claims/two-digits.js").TwoDigits} TwoDigits
 */

const STAND_INS = [3, 0]; // the second is for when the other digit is a 3

/** @param {import("./evidence.js").Claim} claim */
export function Overlap(claim) {
  const lab = useLab();
  const { t } = lab;
  const { shipped, parameters, plan, testPairs, long, samples } = claim.evidence;
  const testName = (/** @type {string} */ test) => t(`claims.overlap.tests.${test}`);
  const method = [
    t("claims.overlap.method", {
      size: plan.config.image_size,
      reach: plan.config.margin,
      parameters: listOf(lab, Object.values(parameters).map(whole)),
      tested: whole(testPairs),
    }),
    t("claims.overlap.shown", {
      parameters: whole(shipped.parameters),
      long,
      both: percent(shipped.both_long, 1),
      pair: percent(shipped.pair_error, 1),
      separated: percent(shipped.separated, 1),
    }),
  ];
  const finding = t("claims.overlap.finding", { digit: percent(shipped.digit_error, 1) });
  return [
    verdict(lab, claim, finding, leads(lab, claim, testName)),
    h(Demonstration, { samples }),
    charts(claim),
    h(HowWeKnow, { ...claim, method, testName }),
  ];
}

/**
 * Two digits of different classes. A sample stands in for one that is missing, and for a twin,
 * since two of one class share a capsule.
 * @param {Lab} lab @param {string[]} samples @param {(Source | null)[]} given
 */
async function chosenPair({ backend }, samples, given) {
  const classOf = async (/** @type {Source | null} */ source) =>
    source && longest((await backend.transform({ source, model: "claims/cnn" })).v[0]);
  const [own, partner] = await Promise.all(given.map(classOf));
  const unlike = (/** @type {number | null} */ digit) => STAND_INS[Number(digit === STAND_INS[0])];
  const [first, twin] = [own ?? unlike(partner), own === partner ? own : null];
  const second = (twin === null && given[1]) || { pixels: samples[unlike(first)] };
  return { sources: [given[0] ?? { pixels: samples[first] }, second], twin };
}

/** @param {{samples: string[]}} props */
function Demonstration({ samples }) {
  const lab = useLab();
  const { t, colours } = lab;
  const knobs = offsetKnobs(lab, "pair", [5, 3]);
  const pair = useFollow(
    () => [inked(lab), lab.view.pinned],
    (given) => chosenPair(lab, samples, given),
  );
  const two = useFollow(
    () => pair && { sources: pair.sources, offset: knobs.map(({ get }) => get()) },
    ({ sources, offset }) => readTwo(lab, sources, offset),
  );
  const decoded = ["first", "second"].map((name, k) => {
    const alone = tinted(
      lab,
      two?.decoded.map((each, n) => (n === k ? each : null)),
    );
    return captioned(alone, t("claims.decoded", { digit: two?.answer[k] ?? "…" }), `pair-${name}`);
  });
  const twin = pair?.twin ?? null;
  const hint = !inked(lab) ? "draw_other" : twin === null ? "hint" : "twin";
  const marked = Object.fromEntries(two?.answer.map((j, k) => [j, colours[INKS[k]]]) ?? []);
  const source = two && { pixels: base64Of(two.image.data) };
  const carrying = () => ({ ...noChoices(), model: MODEL, source, pinned: null });
  const onward = { to: "routing", carrying, lends: true, testid: "open-routing" };
  return [
    h(Partners, { samples, chosen: pair?.sources[1] }),
    h(
      "div",
      { class: "pair-frames" },
      h(DraggedPair, { parts: two?.parts, knobs, testid: "pair-parts" }),
      captioned(two?.image, t("claims.seen"), "pair-input"),
      decoded,
      h(SupportMap, { two }),
    ),
    h("p", { class: "note", testid: "pair-hint" }, t(`claims.overlap.${hint}`, { digit: twin })),
    h(
      "div",
      { class: "under-frames" },
      stack(knobs.map((each) => offsetSlider(lab, each))),
      h(LengthBars, { lengths: two?.lengths, marked }),
      stack(
        sentence(two && reading(lab, two), "pair-sentence"),
        two && h(PageLink, onward, t("claims.overlap.open")),
      ),
    ),
  ];
}

/** @param {Lab} lab @param {TwoDigits} two */
function reading({ rich }, { answer: [first, second], lengths }) {
  // Rounded first, so that the sum shown is that of the numbers shown.
  const [a, b] = [first, second].map((digit) => fixed(lengths[digit]));
  return rich("claims.overlap.reading", { first, second, a, b, sum: fixed(Number(a) + Number(b)) });
}

/** @param {{samples: string[], chosen?: Source}} props */
function Partners({ samples, chosen }) {
  const lab = useLab();
  const { t } = lab;
  const thumbs = samples.map((pixels, digit) => {
    const title = t("draw.clear_sample", { name: digit });
    return button(h(Picture, { image: pixels }), () => lab.act({ pinned: { pixels } }), {
      ...{ class: "thumb", title, "aria-label": title, testid: `partner-${digit}` },
      "aria-pressed": chosen?.pixels === pixels,
    });
  });
  const keep = () => replace(lab, { strokes: [] }, { pinned: inked(lab) });
  const label = t("claims.overlap.second");
  return h(
    "div",
    { class: "row partners", role: "group", "aria-label": label },
    label,
    h("div", {}, thumbs),
    button(t("claims.overlap.keep"), keep, { testid: "keep-drawing", dimmed: !inked(lab) }),
  );
}

/** A disc for each cell of voters, whose area is the support that it gives to each digit.
 * @param {{two: TwoDigits | null}} props */
function SupportMap({ two }) {
  const { t } = useLab();
  const caption = t("claims.overlap.support");
  /** @param {TwoDigits} two @param {import("../../maths/trace.js").Windows} windows */
  function drawn({ trace, answer: [first, second] }, windows) {
    const support = [first, second].map((j) => supportByCell(trace, windows, trace.last, j));
    const [start, span] = [support[0][0].x - windows.stride, windows.stride * (windows.grid + 1)];
    const most = Math.max(...support.flat().map(({ value }) => value), 1e-6);
    const cells = support[0].map(({ x: cx, y: cy }, cell) => {
      const [a, b] = support.map((grid) => grid[cell].value);
      const discs = [a, b]
        .map((value, k) => ({ r: 0.6 * windows.stride * Math.sqrt(Math.max(value, 0) / most), k }))
        .sort((one, other) => other.r - one.r)
        .map(({ r, k }) => h("circle", { cx, cy, r, style: `fill:var(--${INKS[k]}-on-black)` }));
      const values = { first, second, a: signed(a, 3), b: signed(b, 3) };
      return h("g", {}, h("title", {}, t("claims.overlap.cell", values)), discs);
    });
    return { viewBox: `${start} ${start} ${span} ${span}`, cells };
  }
  const { viewBox = "0 0 1 1", cells } = two?.trace.windows
    ? drawn(two, two.trace.windows)
    : { cells: [] };
  const look = { class: "pixels", role: "img", "aria-label": caption, testid: "split", viewBox };
  return h("figure", { class: "captioned" }, h("svg", look, cells), h("figcaption", {}, caption));
}
