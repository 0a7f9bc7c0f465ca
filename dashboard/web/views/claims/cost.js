// @ts-check
// What routing costs: a CNN and a CapsNet of one size, timed on the user's digit.

import { fixed } from "../../maths/format.js";
import { inked, opening } from "../../state/digit.js";
import { button, gauge } from "../../ui/controls.js";
import { h, note, row, stack, useFollow, useLab, useSignal } from "../../ui/h.js";
import { colourOf, networkName } from "./networks.js";

/** @type {{kind: string, iterations?: number}[]} */
const RUNNERS = [{ kind: "cnn" }, ...[1, 3, 10].map((r) => ({ kind: "capsnet", iterations: r }))];
const SETTLE = 300; // milliseconds, so that the pen is not held up

export function Cost() {
  const lab = useLab();
  const { t } = lab;
  const heat = useSignal(0);
  /** @param {{source: import("../../state/view.js").Source}} request */
  async function race({ source }) {
    const times = [];
    // One at a time, so that none slows another.
    for (const { kind, ...loop } of RUNNERS)
      times.push(await lab.backend.timing({ source, model: `claims/${kind}`, ...loop }));
    return times;
  }
  const request = () => ({ source: inked(lab) ?? opening(lab), heat: heat.value });
  const times = useFollow(request, race, SETTLE);
  const slowest = Math.max(...(times ?? []).map(({ milliseconds }) => milliseconds));
  const lanes = RUNNERS.map(({ kind, iterations: r }, n) => {
    const { milliseconds = 0, answer = 0 } = times?.[n] ?? {};
    const result = times ? t("claims.speed.time", { ms: fixed(milliseconds), answer }) : "–";
    return [
      h("span", {}, networkName(lab, kind), r && t("claims.speed.loop", { r })),
      h("span", { style: `--side:${colourOf(lab, kind)}` }, gauge(milliseconds / slowest)),
      h("span", { class: "readout", testid: `race-${n}` }, result),
    ];
  });
  return stack(
    h("div", { class: "race" }, lanes),
    row(
      button(t("claims.speed.again"), () => heat.value++, { testid: "race-again" }),
      note(t(inked(lab) ? "claims.speed.hint" : "claims.stand_in")),
    ),
  );
}
