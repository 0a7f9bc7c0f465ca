// @ts-check
// One voter and one output, with all of their arithmetic.

import { context } from "../../shell/context.js";
import { fill, h, range } from "../../shell/dom.js";
import { fixed, rich, t } from "../../shell/text.js";
import { votes } from "../../shell/votes.js";
import { chart } from "../../widgets/chart.js";
import { tint } from "../../widgets/colours.js";
import { windowed } from "../../widgets/image.js";
import { followScene } from "./scene.js";

const MAX_TERMS = 12;

/** @param {() => boolean} isOpen */
export function pairView(isOpen) {
  const { size, window: side } = context.model;
  const image = windowed(t("routing.pair.window"));
  const about = h("div", { testid: "pair-title" });
  const arithmetic = h("div", { class: "scrolls", tabindex: 0 });
  const softmax = h("div", { class: "softmax" });
  const history = chart("pair-history");

  followScene("pair", isOpen, (reply) => {
    image.show(reply?.image);
    image.mark(reply?.place, side, size);
    fill(about, reply ? introduction(reply) : h("p", { class: "note" }, t("home.empty")));
    fill(arithmetic, reply && voteTable(reply));
    fill(softmax, reply && softmaxSum(reply));
    return history.show(reply?.history);
  });

  return h(
    "div",
    { class: "pair" },
    h(
      "div",
      { class: "stack" },
      h("h3", {}, rich(`routing.pair.${votes.file ? "dot" : "vote_and_dot"}`)),
      arithmetic,
    ),
    h(
      "div",
      { class: "stack" },
      h("div", { class: "who" }, !votes.file && image.element, about),
      softmax,
      history.element,
    ),
  );
}

/** @param {any} reply */
function introduction({ voter, output, names, place, silenced }) {
  return [
    h("h3", {}, t("routing.pair.title", { i: voter, j: names[output] })),
    place && h("p", { class: "note" }, t("home.voter.place", place)),
    h("p", { class: "note" }, t(silenced ? "routing.pair.silenced" : "routing.pair.choose")),
  ];
}

/** W u = û on the left, and û · v on the right. @param {any} reply */
function voteTable({ u, W, pair }) {
  /** Numbers on one colour scale. @param {number[]} all @param {number} digits */
  function painter(all, digits) {
    const reach = Math.max(1e-6, ...all.map(Math.abs));
    return (/** @type {number} */ value, className = "") =>
      h("td", { style: tint(value / reach), title: value, class: className }, fixed(value, digits));
  }
  const [input, weight] = [painter(u ?? [], 2), painter(W?.flat() ?? [], 2)];
  const [vector, product] = [painter([...pair.u_hat, ...pair.v], 3), painter(pair.products, 3)];
  const heading = (/** @type {string} */ name, attributes = {}) =>
    h("th", attributes, rich(`routing.pair.${name}`));

  const rows = range(pair.v.length).map((d) =>
    h(
      "tr",
      { testid: `pair-row-${d}` },
      h("th", {}, d),
      W?.[d].map((/** @type {number} */ value) => weight(value)),
      vector(pair.u_hat[d], "apart"),
      vector(pair.v[d], "apart"),
      product(pair.products[d], "apart"),
    ),
  );
  const before = (u?.length ?? 0) + 3;
  return h(
    "table",
    { class: "numbers arithmetic" },
    u &&
      h(
        "tr",
        { testid: "pair-u" },
        heading("u"),
        u.map((/** @type {number} */ value) => input(value)),
      ),
    h(
      "tr",
      {},
      h("th", {}, "d"),
      W && heading("W", { colspan: u.length, class: "centred" }),
      heading("u_hat"),
      heading("v"),
      heading("product"),
    ),
    rows,
    h(
      "tr",
      { class: "chosen" },
      heading("agreement", { colspan: before }),
      h("td", { testid: "pair-agreement" }, fixed(pair.agreement, 3)),
    ),
  );
}

/** @param {any} reply */
function softmaxSum({ pair, output, iteration }) {
  /** @type {Node[]} */
  const terms = pair.exponentials
    .slice(0, MAX_TERMS)
    .map((/** @type {number} */ term, /** @type {number} */ j) =>
      h("span", { class: j === output && "chosen" }, j ? " + " : "", fixed(term)),
    );
  if (pair.exponentials.length > MAX_TERMS)
    terms.push(h("span", {}, ` + … = ${fixed(pair.total)}`));
  const logit = fixed(pair.b[output], 3) + (pair.shift ? ` − (${fixed(pair.shift, 3)})` : "");
  const fraction = (/** @type {Node} */ above, /** @type {Node} */ below) =>
    h("span", { class: "fraction" }, above, below);
  return [
    h("h3", {}, rich("routing.pair.softmax", { k: iteration + 1 })),
    h(
      "p",
      { class: "equation" },
      h("span", {}, rich("routing.pair.c"), " ="),
      fraction(h("span", {}, "e", h("sup", {}, logit)), h("span", { class: "terms" }, terms)),
      "=",
      h("b", { testid: "pair-c" }, fixed(pair.c[output], 3)),
    ),
  ];
}
