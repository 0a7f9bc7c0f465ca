// @ts-check

import { context } from "../shell/context.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { button } from "./controls.js";

/**
 * Open a dialog that Escape, its cross or a click outside closes.
 * @param {import("../shell/dom.js").Child} title
 * @param {...(import("../shell/dom.js").Child | import("../shell/dom.js").Child[])} content
 */
export function dialog(title, ...content) {
  const close = () => element.close();
  const cross = button("✕", close, { class: "quiet", "aria-label": t("shell.close") });
  const head = h(
    "div",
    { class: "row" },
    h("h2", { id: "dialog-title", class: "grow" }, title),
    cross,
  );
  const body = h("div", { class: "stack" }, head, ...content);
  const element = h("dialog", { "aria-labelledby": "dialog-title" }, body);
  element.addEventListener("close", () => element.remove());
  element.addEventListener("click", (event) => event.target === element && close());
  context.root.append(element);
  element.showModal();
  return close;
}
