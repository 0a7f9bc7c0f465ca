// @ts-check
// The Streamlit app as a host. Streamlit provides the server, the navigation and the theme.
//
// It takes a rerun of its script to change page. So our pages stand beside its component and not in
// it, open as soon as they are asked for, and Streamlit catches up with the address and its bar.

import { socketTransport } from "../backends/socket.js";
import { createText } from "../state/text.js";
import { createSession } from "./session.js";
import { closeMenuOnChoice, shareThemeAmongPages } from "./streamlit-frame.js";

/**
 * @typedef {object} Component
 * @property {{page: string, setup: import("../state/lab.js").Setup}} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: string) => void} setTriggerValue
 */

const ROUTES = new URL("../../", import.meta.url);
const NAV_LINK = 'a[data-testid^="stTopNav"], a[data-testid="stSidebarNavLink"]';
const addressOf = (/** @type {string} */ page) =>
  new URL(`../${page === "home" ? "" : page}`, ROUTES).href;

function createApp() {
  const stage = document.createElement("div");
  /** @type {Component} */
  let component;
  /** @type {import("../state/lab.js").Theme} */
  let theme;
  /** The page that is open before Streamlit knows of it. @type {string | undefined} */
  let ahead;
  let look = "";
  const session = createSession((tell) => socketTransport(ROUTES, tell), {
    routes: ROUTES,
    addressOf,
    go(page) {
      openAhead(page);
      component.setTriggerValue("page", page);
    },
    setLanguage: (language) => component.setTriggerValue("language", language),
  });
  const pages = () => createText(component.data.setup).keysUnder("shell.pages");

  function show() {
    const { page, setup } = { ...component.data, ...(ahead && { page: ahead }) };
    const next = `${page} ${setup.language} ${theme}`;
    if (next !== look) session.open({ parent: stage, page, setup, theme });
    look = next;
  }

  /** @param {string | undefined} page */
  function openAhead(page) {
    if (!page || page === (ahead ?? component.data.page)) return;
    ahead = page;
    show();
    stage.closest('[data-testid="stMain"]')?.scrollTo(0, 0);
  }

  addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const link = target instanceof Element && target.closest(/** @type {"a"} */ (NAV_LINK));
    if (link && !(ctrlKey || metaKey || shiftKey))
      openAhead(pages().find((page) => new URL(addressOf(page)).pathname === link.pathname));
  });
  addEventListener("popstate", () => {
    ahead = undefined;
  });
  closeMenuOnChoice();
  shareThemeAmongPages(() => pages().map(addressOf));

  /** @param {Component} next */
  function mount(next) {
    const isNewPage = next.parentElement !== component?.parentElement;
    [component, theme] = [next, themeOf(next.parentElement) ?? theme];
    if (next.data.page === ahead) ahead = undefined;
    else if (ahead && isNewPage) next.setTriggerValue("page", ahead); // the user was quicker still
    const main = document.querySelector('[data-testid="stMainBlockContainer"]');
    if (stage.parentElement !== main) main?.append(stage);
    show();
  }
  return { session, mount };
}

/** Streamlit calls this on every rerun and change of theme. @param {Component} component */
export function mount(component) {
  // Changing page erases a component's state, so ours hangs on the window.
  const tab = /** @type {{capsuleLab?: ReturnType<typeof createApp>}} */ (window);
  tab.capsuleLab ??= createApp();
  tab.capsuleLab.mount(component);
}

/** Streamlit gives the theme's colours, but not its name. @param {HTMLElement} parent */
function themeOf(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  if (background) return Number.parseInt(background.slice(3, 5), 16) < 128 ? "dark" : "light";
}
