// @ts-check
// A folder of static files as a host. dashboard/hosts/site/ writes it.
//
// Each page has its own address and HTML file, but a link is followed in place, so that the networks
// stay loaded and an opened file stays open.

import { Refusal } from "../../backends/calls.js";
import { BUILD, once, readFile } from "../../backends/site/files.js";
import { siteTransport } from "../../backends/site/transport.js";
import { createText } from "../../state/text.js";
import { createSession } from "../session.js";
import { createBar } from "./bar.js";
import { canWorkOffline, keepAll, keeping, keepPages } from "./offline.js";

const ROOT = new URL("../", BUILD);
const json = once(async (path) => JSON.parse(new TextDecoder().decode(await readFile(path))));
const addressOf = (/** @type {string} */ page) => `${ROOT}${page === "home" ? "" : `${page}/`}`;

/** A choice that outlasts the visit, where the browser lets it. @param {string} name */
function preference(name) {
  const key = `capsule-lab/${name}`;
  /** @type {string | null} */
  let value = null;
  try {
    value = localStorage.getItem(key);
  } catch {} // blocked in an embedded frame
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      value = next;
      try {
        localStorage.setItem(key, next);
      } catch {}
    },
  };
}

/** @param {string} first  The page that was loaded. @param {string[]} languages */
export async function start(first, languages) {
  const [chosenTheme, chosenLanguage] = [preference("theme"), preference("language")];
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const parent = /** @type {HTMLElement} */ (document.querySelector("main"));
  // Its address is relative, and ours is about to change.
  for (const icon of document.querySelectorAll("link[rel=icon]"))
    icon.setAttribute("href", new URL("web/icon.svg", BUILD).href);
  let page = first;

  /** The link's, else the user's choice, else the browser's. */
  function language() {
    const linked = new URLSearchParams(location.search).get("lang");
    const wishes = [linked, chosenLanguage.get(), ...navigator.languages];
    const codes = wishes.map((tag) => tag?.toLowerCase().split("-")[0] ?? "");
    return codes.find((code) => languages.includes(code)) ?? languages[0];
  }
  /** @returns {Promise<import("../../state/lab.js").Setup>} */
  const loadSetup = () => json(`text/${language()}.json`);

  const [contents] = await Promise.all([json("contents.json"), loadSetup()]);
  const bar = createBar(
    /** @type {HTMLElement} */ (document.querySelector(".site-bar")),
    {
      addressOf,
      go,
      setTheme(theme) {
        chosenTheme.set(theme);
        show();
      },
      keepAll: canWorkOffline() ? keepEverything : null,
    },
    Object.values(contents.sizes).reduce((all, size) => all + size),
  );
  const transport = siteTransport(contents, bar.showProgress);
  const session = createSession(() => transport, {
    routes: BUILD,
    addressOf,
    go,
    setLanguage(code) {
      chosenLanguage.set(code);
      const address = new URL(location.href);
      address.searchParams.set("lang", code);
      history.replaceState(history.state, "", address);
      show();
    },
  });
  Object.assign(window, { capsuleLab: { session, transport } });

  /** @param {string} next */
  function go(next) {
    if (next === page) return;
    page = next;
    history.pushState({ page }, "", addressOf(page) + location.search);
    scrollTo(0, 0);
    show();
  }

  async function show() {
    const setup = await loadSetup();
    const text = createText(setup);
    const choice = ["light", "dark"].find((name) => name === chosenTheme.get()) ?? "system";
    const theme = choice === "dark" || (choice === "system" && dark.matches) ? "dark" : "light";
    Object.assign(document.documentElement, { lang: setup.language }).dataset.theme = theme;
    document.title = `${text.t(`shell.pages.${page}`)} · Capsule Lab`;
    bar.show({ page, text, theme: choice });
    parent.querySelector(".site-fault")?.remove();
    try {
      await session.open({ parent, page, setup, theme });
    } catch (error) {
      // Without its module or its model's description, there is no page on which to say so.
      const fault = error instanceof Refusal ? error : { code: "not_downloaded" };
      const look = { className: "site-fault", role: "alert", textContent: text.explain(fault) };
      parent.replaceChildren(Object.assign(document.createElement("p"), look));
      if (fault !== error) throw error;
    }
  }

  async function keepEverything() {
    const text = createText(await loadSetup());
    const words = await keepAll(ROOT, contents, bar.showProgress).then(
      (state) => {
        bar.keeping.value = state;
        return text.t(`site.${state}`);
      },
      (error) => (error instanceof Refusal ? text.explain(error) : text.t("site.not_kept")),
    );
    session.notices.notify(words);
  }

  history.replaceState({ page }, "");
  addEventListener("popstate", ({ state }) => {
    if (!state) return history.replaceState({ page }, ""); // a link was pasted, and the session opens it
    page = state.page;
    show();
  });
  dark.addEventListener("change", show);
  await show();
  if (!canWorkOffline()) return;
  bar.keeping.value = await keeping(ROOT, contents);
  // Not before the first picture, which should have the line to itself.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await keepPages(ROOT).catch(() => {}); // refused in a private window, or offline already
  bar.keeping.value = await keeping(ROOT, contents);
}
