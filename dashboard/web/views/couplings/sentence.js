// @ts-check
// What the diagram of couplings shows, in words.

import { fixed } from "../../maths/format.js";
import { judge } from "../../maths/judgement.js";
import { backing, progress } from "../../maths/progress.js";
import { sentence, useLab } from "../../ui/h.js";
import { shownOf } from "./diagram.js";

/** Give it the same props as its diagram. @param {import("./diagram.js").Props} props */
export function ProgressSentence({ trace, count }) {
  const lab = useLab();
  const { t, rich } = lab;
  if (!trace) return sentence(t("home.empty"));
  const { k, voters, marked } = shownOf(lab, trace, count);
  const { count: n, coupling } = backing(trace, k, voters, marked);
  const { outcome, leader, rival, length, before, rivalLength } = progress(trace, k);
  const kind = judge(trace, k).isRouted ? (n ? "some" : "none") : "even";
  const couplings = rich(`home.backing.${kind}`, {
    n,
    name: marked.map((j) => trace.names[j]).join(t("home.backing.or")),
    coupling: fixed(coupling),
  });
  const values = {
    ...{ couplings, leader: trace.names[leader], rival: trace.names[rival] },
    ...{ length: fixed(length), before: fixed(before), rival_length: fixed(rivalLength) },
  };
  return sentence(rich(`home.progress.${outcome}`, values));
}
