// @ts-check
// The routing microscope.

import { acceptDroppedFiles, fileButton } from "../../draw/files.js";
import { pad } from "../../draw/pad.js";
import { context } from "../../shell/context.js";
import { fill, h } from "../../shell/dom.js";
import { update, view } from "../../shell/store.js";
import { fixed, percent, t } from "../../shell/text.js";
import { closeVotes, votes } from "../../shell/votes.js";
import { button, checkbox, segments, tabs } from "../../widgets/controls.js";
import { convergenceView, supportView, votesView } from "./charts.js";
import { debuggerPanel } from "./debugger.js";
import { exportView } from "./export.js";
import { heatmap } from "./heatmap.js";
import { pairView } from "./pair.js";
import { followScene } from "./scene.js";
import { whatIfBanner, whatIfView } from "./what-if.js";

export default function routing() {
  const subject = votes.file ? uploadedVotes(votes.file) : digit();
  const procedure = debuggerPanel();
  const maps = { b: heatmap("heatmap-b"), c: heatmap("heatmap-c") };
  const share = h("p", { class: "note", testid: "share" });

  followScene(
    "debug",
    () => true,
    async (reply) => {
      subject.show(reply && { ...reply, name: reply.names[reply.winner] });
      procedure.show(reply);
      maps.b.element.classList.toggle("changed", view.line === 2 || view.line === 7);
      maps.c.element.classList.toggle("changed", view.line === 4);
      const part = reply && { n: reply.shown, all: reply.inputs, share: percent(reply.share) };
      const some = reply && reply.shown < reply.inputs;
      fill(
        share,
        t("routing.colours"),
        " ",
        some
          ? t(reply.share > 1 ? "home.all_support" : "home.share", {
              ...part,
              name: reply.names[reply.winner],
            })
          : t("routing.crowded"),
      );
      await Promise.all([maps.b.show(reply?.b), maps.c.show(reply?.c)]);
    },
    () => ({ line: view.line, arrangement: view.arrangement, showChange: view.showChange }),
  );

  const arrangements = votes.file ? ["strongest", "type"] : ["strongest", "type", "position"];
  const all = context.model.capsules;
  const options = h(
    "div",
    { class: "row" },
    segments(
      t("routing.arrangement.label"),
      arrangements.map((name) => [
        name,
        t(`routing.arrangement.${votes.file && name === "type" ? "all" : name}`, { all }),
      ]),
      () => view.arrangement,
      (arrangement) => update({ arrangement }),
      "arrangement",
    ),
    h("span", { class: "grow" }),
    checkbox(
      t("routing.show_change"),
      () => view.showChange,
      (showChange) => update({ showChange }),
      { testid: "show-change" },
    ),
  );

  const views = {
    pair: pairView,
    votes: votesView,
    support: supportView,
    convergence: convergenceView,
    whatIf: whatIfView,
    export: () => exportView(maps),
  };
  return h(
    "div",
    { class: "workbench routing" },
    h("section", { class: "card subject" }, subject.element, whatIfBanner()),
    procedure.element,
    h("section", { class: "card maps" }, options, maps.b.element, maps.c.element, share),
    tabs(
      Object.entries(views).map(([name, build]) => ({
        name,
        build,
        title: t(`routing.tabs.${name}`),
      })),
      () => view.routingTab,
      (routingTab) => update({ routingTab }),
    ),
  );
}

function digit() {
  const drawing = pad({ small: true });
  drawing.tools.append(fileButton("votes"));
  return drawing;
}

/** Stands where the pad does. @param {NonNullable<typeof votes.file>} file */
function uploadedVotes({ name, shape: [inputs, outputs, dimensions] }) {
  acceptDroppedFiles();
  const reading = h("p", { testid: "votes-reading" });
  const element = h(
    "div",
    { class: "stack" },
    h("h2", { class: "file-name", testid: "votes-name" }, name),
    h("p", { class: "note" }, t("routing.file.shape", { inputs, outputs, dimensions })),
    reading,
    h(
      "div",
      { class: "row" },
      fileButton("votes"),
      button(t("routing.file.close"), closeVotes, { testid: "close-votes" }),
    ),
  );
  /** @param {import("../../draw/pad.js").Reading | null} result */
  const show = (result) =>
    fill(
      reading,
      result && t("routing.file.reads", { name: result.name, length: fixed(result.length) }),
    );
  return { element, show };
}
