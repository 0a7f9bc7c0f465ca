// @ts-check
// The bar above every page, which in the app is Streamlit's. Its links are in each page's HTML.

import { button, select } from "../../ui/controls.js";
import { h, useListener, useRef } from "../../ui/h.js";
import { render, signal } from "../../vendor/preact.js";

/**
 * @typedef {object} Actions
 * @property {(page: string) => string} addressOf
 * @property {(page: string) => void} go
 * @property {(theme: string) => void} setTheme
 * @property {(() => void) | null} keepAll
 * @typedef {{page: string, text: import("../../state/text.js").Text, theme: string}} Shown
 */

const megabytes = (/** @type {number} */ bytes) => Math.ceil(bytes / 1e6);

/** @param {HTMLElement} element @param {Actions} actions @param {number} bytes  Of the whole site. */
export function createBar(element, { addressOf, go, setTheme, keepAll }, bytes) {
  const [inBar, inMenu] = ["nav > a", ".menu a"].map((links) =>
    [...element.querySelectorAll(links)].map((link) => link.getAttribute("data-to") ?? ""),
  );
  const icon = element.querySelector("img")?.src;
  const keeping = signal(/** @type {import("./offline.js").Keeping} */ ("not_kept"));
  const progress = signal({ done: 0, total: 0 });

  /** @param {Shown} props */
  function Navigation({ page, text: { t } }) {
    const menu = useRef(/** @type {any} */ (null));
    const close = () => Object.assign(menu.current, { open: false });
    useListener(window, "pointerdown", (event) => menu.current.contains(event.target) || close());
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) =>
      key === "Escape" && close().firstElementChild.focus();
    /** @param {string} to */
    function link(to) {
      /** @param {MouseEvent} event */
      function onclick(event) {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        close();
        go(to);
      }
      const address = { href: addressOf(to) + location.search, "data-to": to, onclick };
      return h(
        "a",
        { ...address, "aria-current": to === page ? "page" : null },
        t(`shell.pages.${to}`),
      );
    }
    const more = [h("summary", {}, t("shell.more")), h("div", { class: "menu" }, inMenu.map(link))];
    return h("nav", {}, inBar.map(link), h("details", { ref: menu, onkeydown }, more));
  }

  /** @param {Shown} props */
  function Tools({ text: { t }, theme }) {
    const [{ done, total }, isKept] = [progress.value, keeping.value !== "not_kept"];
    const arrived = t("site.downloading", { done: megabytes(done), total: megabytes(total) });
    const meter = [h("span", {}, arrived), h("progress", { max: total || 1, value: done })];
    const title = t(`site.${isKept ? keeping.value : "keep_hint"}`, {
      megabytes: megabytes(bytes),
    });
    const keep = { title, testid: "keep-offline" };
    /** @type {[string, string][]} */
    const themes = ["system", "light", "dark"].map((name) => [name, t(`site.themes.${name}`)]);
    return [
      h("label", { class: "download", testid: "download", hidden: !total }, meter),
      h(
        "div",
        { class: "tools" },
        keepAll && button(t(isKept ? "site.is_kept" : "site.keep"), keepAll, keep),
        select(t("site.theme"), themes, theme, setTheme, { testid: "theme" }),
      ),
    ];
  }

  let isOurs = false;
  return {
    keeping,
    /** @param {Shown} shown */
    show(shown) {
      if (!isOurs) element.replaceChildren();
      isOurs = true;
      const logo = h("img", { src: icon, alt: "", width: 24, height: 24 });
      render([logo, h(Navigation, shown), h(Tools, shown)], element);
    },
    /** @param {import("../../backends/site/files.js").Progress} next */
    showProgress(next) {
      progress.value = next;
    },
  };
}
