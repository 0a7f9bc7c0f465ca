// @ts-check
// Messages that float over the page, so that nothing moves to make room for them.

import { connection, Refusal } from "./channel.js";
import { context } from "./context.js";
import { fill, h } from "./dom.js";
import { explain, t } from "./text.js";

const notice = h("div", { class: "notice", role: "alert", testid: "notice" });
const status = h("div", { class: "notice", role: "status", testid: "connection" });
export const notices = h("div", { class: "notices" }, status, notice);

/** It stays until it is closed or replaced. @param {string} [text] */
export function notify(text) {
  const close = { class: "quiet", "aria-label": t("shell.close"), onclick: () => notify() };
  fill(notice, text ? [h("span", {}, text), h("button", close, "✕")] : []);
}

/** For `catch`: tell the user why. @param {unknown} error */
export function report(error) {
  if (!(error instanceof Refusal)) throw error;
  notify(explain(error));
}

connection.addEventListener("open", () => fill(status));
connection.addEventListener("busy", () => context.setup && fill(status, t("errors.busy")));
connection.addEventListener("close", () => context.setup && fill(status, t("shell.reconnecting")));
