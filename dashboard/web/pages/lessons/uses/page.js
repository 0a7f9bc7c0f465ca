// @ts-check

import { fileButton } from "../../../draw/files.js";
import { fill, h } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { pageLink } from "../../../shell/navigation.js";
import { fixed, keysUnder, rich, t, whole } from "../../../shell/text.js";
import { knob, knobSlider } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";

export default function uses() {
  const [size, classes] = [
    knob("uses.size", 28, 28, 224, 2),
    knob("uses.classes", 10, 10, 1000, 10),
  ];
  const sum = formula();
  const verdict = h("strong", { class: "answer", "data-yes": true, testid: "verdict" });
  follow(
    "cost",
    () => ({ size: size.get(), classes: classes.get() }),
    (reply) => {
      if (!reply) return;
      const counts = Object.fromEntries(
        Object.entries(reply).map(([name, n]) => [name, whole(Math.round(n))]),
      );
      fill(sum, rich("uses.formula", counts));
      fill(
        verdict,
        t("uses.times", { times: reply.times < 100 ? fixed(reply.times, 1) : counts.times }),
      );
    },
  );

  /** @param {string} side */
  const claims = (side) =>
    h(
      "div",
      { class: "stack" },
      h("h2", {}, t(`uses.${side}_title`)),
      h(
        "ul",
        {},
        keysUnder(`uses.${side}`).map((key) => h("li", {}, rich(`uses.${side}.${key}`))),
      ),
    );
  const columns = ["field", "parts", "whole"];
  const fields = keysUnder("uses.fields").map((field) =>
    h(
      "tr",
      {},
      columns.map((column, n) => h(n ? "td" : "th", {}, t(`uses.fields.${field}.${column}`))),
    ),
  );

  return lesson(
    [
      h(
        "div",
        { class: "halves" },
        h(
          "div",
          {},
          knobSlider(size, t("uses.size"), (side) => `${side} × ${side}`),
          knobSlider(classes, t("uses.classes"), String),
        ),
        verdict,
      ),
      sum,
    ],
    [
      h(
        "section",
        { class: "card" },
        h("div", { class: "halves" }, claims("for"), claims("against")),
        h("p", {}, pageLink("claims", {}, t("uses.to_claims"))),
      ),
      h(
        "section",
        { class: "card" },
        h(
          "table",
          { class: "plain" },
          h(
            "tr",
            {},
            columns.map((column) => h("th", {}, t(`uses.columns.${column}`))),
          ),
          fields,
        ),
        h(
          "div",
          { class: "row" },
          h("p", { class: "grow" }, t("uses.to_votes")),
          fileButton("votes"),
        ),
      ),
    ],
  );
}
