// @ts-check
// The Streamlit app as a host: it opens a page inside a component, and closes the one before it.

import { socketTransport } from "../backends/socket.js";
import { createSession } from "./session.js";
import { createText } from "../state/text.js";
import { closeMenuOnChoice, shareThemeAmongPages } from "./streamlit-frame.js";

/**
 * @typedef {object} Component
 * @property {{page: string, setup: import("../state/lab.js").Setup}} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: string) => void} setTriggerValue
 *
 * @typedef {{session: ReturnType<typeof createSession>, component?: Component, look?: string}} App
 */

const ROUTES = new URL("../../", import.meta.url);

/** Changing page erases a component's state, so ours hangs on the window. @returns {App} */
function app() {
  const tab = /** @type {{capsuleLab?: App}} */ (window);
  if (tab.capsuleLab) return tab.capsuleLab;
  const addressOf = (/** @type {string} */ page) =>
    new URL(`../${page === "home" ? "" : page}`, ROUTES).href;
  tab.capsuleLab = {
    session: createSession((tell) => socketTransport(ROUTES, tell), {
      routes: ROUTES,
      addressOf,
      go: (page) => app().component?.setTriggerValue("page", page),
      setLanguage: (language) => app().component?.setTriggerValue("language", language),
    }),
  };
  closeMenuOnChoice();
  shareThemeAmongPages(() => {
    const setup = app().component?.data.setup;
    return setup ? createText(setup).keysUnder("shell.pages").map(addressOf) : [];
  });
  return tab.capsuleLab;
}

/** Streamlit calls this on every rerun and change of theme. @param {Component} component */
export function mount(component) {
  const { parentElement: parent, data } = component;
  const theme = themeOf(parent);
  const look = `${data.page} ${data.setup.language} ${theme}`;
  const isOpen = app().component?.parentElement === parent && app().look === look;
  Object.assign(app(), { component, look });
  if (!isOpen) app().session.open({ parent, page: data.page, setup: data.setup, theme });
}

/** @param {HTMLElement} parent */
export function unmount(parent) {
  if (app().component?.parentElement !== parent) return;
  app().session.close();
  app().look = undefined;
}

/** Streamlit gives the theme's colours, but not its name. @param {HTMLElement} parent */
function themeOf(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  return Number.parseInt(background.slice(3, 5), 16) < 128 ? "dark" : "light";
}
