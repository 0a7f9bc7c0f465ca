// @ts-check
// Opening a page inside Streamlit's component, and closing the one before it.

import { hideTooltip } from "../widgets/tooltip.js";
import { ask } from "./channel.js";
import { context } from "./context.js";
import { fill, h } from "./dom.js";
import { explainSymbols } from "./glossary.js";
import { header } from "./header.js";
import { openLink } from "./links.js";
import { notices, notify, report } from "./notices.js";
import { restore, update, view } from "./store.js";
import { forgetVotes } from "./votes.js";

/**
 * @typedef {object} Host
 * @property {import("./context.js").Setup} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: string) => void} setTriggerValue
 */

/** @type {{host: Host, look: string, life: AbortController} | undefined} */
let open;

/** Streamlit calls this on every rerun and change of theme. @param {Host} host */
export function mount(host) {
  const theme = themeOf(host.parentElement);
  const look = `${host.data.page} ${host.data.language} ${theme}`;
  context.tellStreamlit = host.setTriggerValue;
  if (open?.host.parentElement === host.parentElement && open.look === look) return;

  if (context.setup?.page !== host.data.page) {
    if (host.data.page !== "routing") forgetVotes();
    if (context.setup) notify();
  }
  hideTooltip();
  open?.life.abort();
  open = { host, look, life: new AbortController() };
  const { page, language } = host.data;
  const root = h("div", { class: "lab", lang: language, "data-theme": theme, "data-page": page });
  root.tabIndex = -1; // or a click would focus Streamlit's frame, which any key then outlines
  const { signal } = open.life;
  const reopen = () => {
    if (open) open.look = "";
    mount(host);
  };
  Object.assign(context, { setup: host.data, theme, root, signal, reopen });
  host.parentElement.append(root);
  signal.addEventListener("abort", () => root.remove());
  restore();
  build(root, signal).catch(report);
}

/** @param {HTMLElement} parent */
export function unmount(parent) {
  if (open?.host.parentElement !== parent) return;
  open.life.abort();
  open = undefined;
}

/** @param {HTMLElement} root @param {AbortSignal} signal */
async function build(root, signal) {
  const { page, lessons } = context.setup;
  root.append(notices);
  const loading = import(`../pages/${lessons.includes(page) ? "lessons/" : ""}${page}/page.js`);
  await openLink();
  const [model, module] = await Promise.all([chosenModel(), loading]);
  if (signal.aborted) return;
  context.model = model;
  fill(root, header(), module.default(), notices);
  explainSymbols();
  root.dataset.ready = "";
}

/** A model that is damaged or gone gives way to the served one, with a word on why. */
async function chosenModel() {
  try {
    return await ask("about");
  } catch (error) {
    if (view.model === null) throw error;
    report(error);
    update({ model: null });
    return ask("about");
  }
}

/** Streamlit gives the theme's colours, but not its name. @param {HTMLElement} parent */
function themeOf(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  return Number.parseInt(background.slice(3, 5), 16) < 128 ? "dark" : "light";
}
