// @ts-check
// Links to a view. The view follows the "#", a part of an address that no server is sent or logs.

import { ask } from "./channel.js";
import { context } from "./context.js";
import { addressOf } from "./navigation.js";
import { notify, report } from "./notices.js";
import { lastingView, update } from "./store.js";
import { t } from "./text.js";
import { forgetVotes } from "./votes.js";

const MARK = "#view=";
const LONGEST = 200_000; // far past any real link, and inside the limit on a message

/** @param {string} address */
const tokenIn = (address) => address.split(MARK)[1];

// Streamlit rewrites the address while it starts, so read the one that the browser first went to.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** @type {string | undefined} */
let token =
  tokenIn(location.href) ?? (arrival?.type === "navigate" ? tokenIn(arrival.name) : undefined);

// A link pasted into a tab that already shows its page does not load the page again.
addEventListener("hashchange", (event) => {
  token = tokenIn(event.newURL);
  if (token !== undefined) context.reopen();
});

export async function openLink() {
  if (token === undefined) return;
  const opening = ask("openLink", { token: token.slice(0, LONGEST), model: null });
  token = undefined;
  // Or a reload would undo whatever the user does next.
  history.replaceState(history.state, "", location.pathname + location.search);
  await opening.then((reply) => {
    forgetVotes();
    update(reply.view);
    if (reply.otherWeights) notify(t("shell.link.other_weights"));
  }, report);
}

export async function makeLink() {
  const { page, language } = context.setup;
  const reply = await ask("makeLink", { view: { ...lastingView(), model: context.model.name } });
  return `${addressOf(page)}?lang=${language}${MARK}${reply.token}`;
}
