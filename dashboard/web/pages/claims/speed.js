// @ts-check
// Claim 6: the cost of routing.

import { inked } from "../../state/digit.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent } from "../../maths/format.js";
import { button } from "../../ui/controls.js";
import { networkName } from "./evidence.js";

const RUNNERS = [
  { kind: "cnn" },
  ...[1, 3, 10].map((iterations) => ({ kind: "capsnet", iterations })),
];

/** @type {import("./page.js").Claim} */
export function speed(lab, { slowdown, shares, found, plan }, _all, isOpen) {
  const { rich } = lab.text;
  return {
    finding: [
      rich("claims.speed.finding", {
        r: found.iterations,
        times: fixed(slowdown, 1),
        compact: percent(shares.compact),
        full: percent(shares.full),
      }),
    ],
    demonstration: race(lab, isOpen),
    method: [
      rich("claims.speed.method", {
        batch: plan.batch_size,
        rounds: plan.rounds,
        torch: found.torch_version,
        instructions: found.instructions,
      }),
    ],
  };
}

/** @param {import("../../state/lab.js").Lab} lab @param {() => boolean} isOpen */
function race(lab, isOpen) {
  const { t } = lab.text;
  let heat = 0;
  const lanes = RUNNERS.map((runner, n) => {
    const [bar, result] = [h("i"), h("span", { class: "readout", testid: `race-${n}` })];
    const loop = "iterations" in runner && t("claims.speed.loop", { r: runner.iterations });
    const name = h("span", {}, networkName(lab, runner.kind), loop);
    return { bar, result, cells: [name, h("span", { class: `lane ${runner.kind}` }, bar), result] };
  });
  follow(
    lab,
    () => {
      const source = isOpen() && inked(lab);
      return source ? { source, heat } : null;
    },
    async ({ source }) => {
      const times = [];
      // One at a time, so that none slows another.
      for (const { kind, ...loop } of RUNNERS)
        times.push(await lab.backend.timing({ source, model: `claims/${kind}`, ...loop }));
      return times;
    },
    (times) => {
      const slowest = Math.max(...(times ?? []).map(({ milliseconds }) => milliseconds));
      for (const [n, { bar, result }] of lanes.entries()) {
        const { milliseconds = 0, answer = 0 } = times?.[n] ?? {};
        bar.style.width = percent(milliseconds / slowest || 0);
        fill(result, times ? t("claims.speed.time", { ms: fixed(milliseconds), answer }) : "–");
      }
    },
    { settle: 300 },
  );
  function again() {
    heat++;
    lab.store.refresh();
  }
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "race" },
      lanes.flatMap(({ cells }) => cells),
    ),
    h(
      "div",
      { class: "row" },
      button(t("claims.speed.again"), again, { testid: "race-again" }),
      h("span", { class: "note" }, t("claims.speed.hint")),
    ),
  );
}
