// @ts-check
// Someone's own network: what is wrong with it, its tree, and each layer's measures. Only a notebook
// and a file show this page. hosts/diagnosis.py writes what it is given.

import { percent, whole } from "../../maths/format.js";
import { Trace } from "../../maths/trace.js";
import { knob } from "../../state/knobs.js";
import { button, KnobSlider } from "../../ui/controls.js";
import { grow, h, note, row, sentence, useEffect, useLab, useMemo } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { PlayButton, usePageSteps } from "../../ui/steps.js";
import { findingWords } from "../../views/routing/findings.js";
import { TraceDebugger } from "../../views/routing/trace-debugger.js";
import { SilentCapsules } from "../../views/silent-capsules.js";
import { Measures } from "./measures.js";
import { chosenInputs, Trees } from "./trees.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {{name: string, places: number, voters: number, silent: number[],
 *   longest: number[] | null} & Record<string, any>} Layer  See diagnosing/report.py.
 * @typedef {object} Report
 * @property {string} name
 * @property {number} count  Of the inputs that were measured. With none, only traces are known.
 * @property {number | null} accuracy
 * @property {Layer[]} layers
 * @property {(import("../../maths/trace.js").Finding & {layer: number})[]} findings
 * @property {any[][]} examples  For each input, the numbers of a trace of each layer.
 * @typedef {{reports: Report[], steps: number[] | null}} Diagnosis  A history has several reports,
 *   of which only the last has whole traces.
 */

/** @param {{diagnosis: Diagnosis}} props */
export default function DiagnosisPage({ diagnosis: { reports, steps } }) {
  const lab = useLab();
  const last = reports.length - 1;
  const moment = knob(lab, "diagnosis.step", last, 0, last);
  const report = reports[moment.get()];
  /** @param {Report} each */
  const tracesOf = ({ examples }) => examples.map((all) => all.map((each) => new Trace(each)));
  const latest = useMemo(() => tracesOf(reports[last]), []);
  const examples = useMemo(() => tracesOf(report), [report]);
  const layer = knob(lab, "diagnosis.layer", -1, -1, report.layers.length - 1);
  const opened = moment.get() === last && layer.get() >= 0 ? layer.get() : null;
  /** @param {number} n */
  function open(n) {
    const chosen = { [moment.name]: last, [layer.name]: n === opened ? -1 : n };
    lab.act({ knobs: { ...lab.view.knobs, ...chosen } });
  }
  const slider = steps && h(Moment, { moment, steps, hasKeys: opened === null });
  const findings = h(Panel, { name: "findings", needs: slider }, h(Verdict, { report }));
  const [input] = chosenInputs(lab, latest.length);
  const silences = report.layers.flatMap(({ name, longest, silent }, n) => {
    const known = { layer: name, count: report.count, windows: latest[0][n].windows };
    return longest && silent.length ? [h(SilentCapsules, { longest, silent, ...known })] : [];
  });
  useEffect(() => {
    if (opened !== null)
      lab.root.querySelector(".layer-name")?.scrollIntoView({ block: "nearest" });
  }, [opened]);
  return h(
    "div",
    { class: "stack diagnosis" },
    slider && !lab.alone.value && h("div", { class: "card moment" }, slider),
    !steps && findings,
    h(
      Panel,
      { name: "tree", needs: slider },
      h(Trees, { examples, inputs: latest, layers: report.layers, open, opened }),
      steps && note(lab.t("diagnosis.only_last")),
    ),
    steps && findings, // they come and go with the slider, and above the tree would make it jump
    opened !== null &&
      h(
        Panel,
        { name: "debugger" },
        row(
          h(
            "h2",
            { class: "layer-name" },
            lab.t("diagnosis.opened", { name: report.layers[opened].name, n: input.get() }),
          ),
          grow(),
          button(lab.t("shell.close"), () => layer.set(-1), { testid: "close-layer" }),
        ),
        h(TraceDebugger, { trace: latest[input.get()][opened] }),
      ),
    report.count > 0 && h(Panel, { name: "measures", needs: slider }, h(Measures, { report })),
    silences.length > 0 && h(Panel, { name: "silent", needs: slider }, silences),
  );
}

/** @param {{moment: import("../../state/knobs.js").Knob, steps: number[], hasKeys: boolean}} props */
function Moment({ moment, steps, hasKeys }) {
  const { t } = useLab();
  const [position, format] = [moment.get(), (/** @type {number} */ n) => whole(steps[n])];
  const label = t("diagnosis.step");
  const moves = { position, last: moment.max, go: moment.set, pace: 600 };
  const all = { ...moves, label: `${label} ${format(position)}` };
  return row(
    h("div", { class: "grow" }, h(KnobSlider, { knob: moment, label, format })),
    hasKeys && h(Playing, { steps: all }),
  );
}

/** @param {{steps: import("../../state/lab.js").Steps}} props */
const Playing = ({ steps }) => h(PlayButton, { steps: usePageSteps(steps) });

/** @param {{report: Report}} props */
function Verdict({ report: { name, count, accuracy, layers, findings } }) {
  const lab = useLab();
  const values = { name, n: whole(count), accuracy: percent(accuracy ?? 0, 1) };
  const measured = count
    ? lab.t(`diagnosis.${accuracy === null ? "measured" : "scored"}`, values)
    : "";
  const verdict = findings.length ? "found" : count ? "healthy" : "sound";
  const each = findings.map((finding) =>
    h(
      "p",
      { class: "finding", "data-code": finding.code },
      h("b", {}, lab.t("diagnosis.in_layer", { name: layers[finding.layer].name })),
      " ",
      findingWords(lab, finding),
    ),
  );
  const words = `${measured} ${lab.t(`diagnosis.${verdict}`, { n: findings.length })}`;
  return h("div", { class: "stack", testid: "findings" }, sentence(words), each);
}
