// @ts-check
// The networks that the claims compare: their names and colours, and their answers side by side.

import { fixed, signed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { angleOf } from "../../maths/scene/poses.js";
import { Scene } from "../../maths/scene/scene.js";
import { norm } from "../../maths/vectors.js";
import { h, useFollow, useLab } from "../../ui/h.js";

/**
 * @typedef {import("../../ui/h.js").Lab} Lab
 * @typedef {import("../../maths/image.js").Image} Image
 * @typedef {{source: import("../../state/view.js").Source,
 *   change?: import("../../backends/calls.js").Change}} Shown
 * @typedef {{lengths: number[], angle?: number}} Answer  Only the network of poses gives an angle.
 * @typedef {{image: Image, answers: Record<string, Answer>}} Answers
 */

const DIGITS = range(10);

/** As in charts/claims.py. @type {Record<string, keyof Lab["colours"]>} */
const COLOURS = {
  capsnet: "accent",
  usual_rate: "accent",
  mnist: "accent",
  cnn: "positive",
  poses: "negative",
  turned_cnn: "text",
};

/** One that learned from less data, such as "cnn-100", is of the same kind. @param {string} name */
const kindOf = (name) => name.split("-")[0];
/** @param {Lab} lab @param {string} name */
export const colourOf = ({ colours }, name) => colours[COLOURS[kindOf(name)] ?? "muted"];

/** @param {Lab} lab @param {string} name */
export const networkName = (lab, name) =>
  h(
    "span",
    { class: "network-name" },
    h("i", { style: `background:${colourOf(lab, name)}` }),
    lab.t(`claims.networks.${kindOf(name)}`),
  );

/** What the experiments measured, or null until it has come. charts/evidence.py writes it. */
export function useEvidence() {
  const { backend, setup, theme } = useLab();
  const ask = () => backend.results({ of: "claims", language: setup.language, theme });
  return useFollow(() => "claims", ask);
}

/** What the network of poses finds, the strongest first. @param {Lab} lab @param {Image} image */
export async function wholesIn({ backend }, image) {
  const { wholes } = new Scene(await backend.scene({ image }), image);
  return wholes.toSorted((a, b) => b.presence - a.presence);
}

/** @param {Lab} lab @param {string[]} names @param {Shown} shown @returns {Promise<Answers>} */
export async function answersTo(lab, names, { source, change = {} }) {
  /** @param {string} name */
  const through = (name) =>
    lab.backend.transform({ source, changes: [change], model: `claims/${name}` });
  const plain = through("cnn"); // it gives the image too, which is the same for all
  /** @param {string} name @returns {Promise<Answer>} */
  async function answer(name) {
    if (name !== "poses")
      return { lengths: (await (name === "cnn" ? plain : through(name))).v[0].map(norm) };
    const wholes = await wholesIn(lab, (await plain).images[0]);
    const lengths = DIGITS.map((j) => wholes.find((each) => each.name === `${j}`)?.presence ?? 0);
    return { lengths, angle: wholes[0] && angleOf(wholes[0].pose) };
  }
  const [{ images }, ...answers] = await Promise.all([plain, ...names.map(answer)]);
  return { image: images[0], answers: Object.fromEntries(names.map((n, k) => [n, answers[k]])) };
}

/** @param {string[]} names @param {() => Shown | null} shown */
export function useAnswers(names, shown) {
  const lab = useLab();
  function request() {
    const now = shown();
    return now && { names, ...now };
  }
  return useFollow(request, (wanted) => answersTo(lab, wanted.names, wanted));
}

/** The class that is most present, or null if none is. @param {Answer | undefined} answer */
export function best(answer) {
  const length = Math.max(...(answer?.lengths ?? []));
  return answer && length > 0 ? { digit: answer.lengths.indexOf(length), length } : null;
}

/** `before` is what they said of the digit as it was drawn.
 * @param {{names: string[], now: Answers | null, before?: Answers | null, testid: string}} props */
export function SideBySide({ names, now, before, testid }) {
  const lab = useLab();
  /** @param {string} name */
  function column(name) {
    const [answer, earlier] = [now?.answers[name], now ? before?.answers[name] : undefined];
    const [is, was] = [best(answer), best(earlier)];
    const id = `${testid}-${kindOf(name)}`;
    const detail = [
      is ? fixed(is.length) : lab.t(now ? "claims.finds_nothing" : "draw.nothing"),
      answer?.angle !== undefined && lab.t("claims.angle", { angle: signed(answer.angle, 0) }),
      was && was.digit !== is?.digit && h("b", {}, lab.t("claims.was", { digit: was.digit })),
    ];
    const marked = is ? { [is.digit]: colourOf(lab, name) } : {};
    return h(
      "div",
      { class: "network" },
      h("h3", {}, networkName(lab, name)),
      h(
        "div",
        { class: "reply" },
        h("strong", { testid: id, style: `color:${colourOf(lab, name)}` }, is?.digit),
        h(
          "span",
          { class: "note readout", testid: `${id}-detail` },
          detail.map((each) => each && h("span", {}, each)),
        ),
      ),
      h(LengthBars, { lengths: answer?.lengths, before: earlier?.lengths, marked }),
    );
  }
  return h("div", { class: "side-by-side" }, names.map(column));
}

/** Ten lengths as upright bars, with ticks for `before`. `marked` gives some digits a colour.
 * @param {{lengths?: number[], before?: number[], marked: Record<number, string>}} props */
export function LengthBars({ lengths, before, marked }) {
  const { t } = useLab();
  const titles = lengths?.map((each, digit) => t("claims.length", { digit, length: fixed(each) }));
  const bars = DIGITS.map((j) =>
    h(
      "div",
      { title: titles?.[j], class: marked[j] && "marked", style: { color: marked[j] } },
      h(
        "div",
        {},
        h("i", { style: `height:${100 * (lengths?.[j] ?? 0)}%` }),
        before && h("u", { style: `bottom:${100 * before[j]}%` }),
      ),
      j,
    ),
  );
  const label = titles?.join("; ") ?? t("draw.nothing");
  return h("div", { class: "length-bars", role: "img", "aria-label": label }, bars);
}
