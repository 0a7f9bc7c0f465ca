// @ts-check
// The bar above every page, which in the app is Streamlit's. Its links are in each page's HTML.

import { attr, fill, h } from "../shell/dom.js";
import { button, select } from "../widgets/controls.js";

/**
 * @typedef {object} Actions
 * @property {(page: string) => string} addressOf
 * @property {(page: string) => void} go
 * @property {(theme: string) => void} setTheme
 * @property {(() => void) | null} keepAll
 */

/** @param {HTMLElement} element @param {Actions} actions @param {number} bytes  Of the whole site. */
export function createBar(element, { addressOf, go, setTheme, keepAll }, bytes) {
  const links = [...element.querySelectorAll("a")];
  const menu = /** @type {HTMLDetailsElement} */ (element.querySelector("details"));
  const summary = /** @type {HTMLElement} */ (menu.firstElementChild);
  const [words, meter, tools] = [h("span"), h("progress"), h("div", { class: "tools" })];
  const download = h(
    "label",
    { class: "download", testid: "download", hidden: true },
    words,
    meter,
  );
  element.append(download, tools);
  /** @type {import("../shell/text.js").Text | undefined} */
  let text;

  for (const link of links)
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      menu.open = false;
      go(link.dataset.to ?? "");
    });
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });

  const megabytes = (/** @type {number} */ count) => Math.ceil(count / 1e6);
  const themes = select("", setTheme, { testid: "theme" });
  const keep = keepAll && button("", keepAll, { testid: "keep-offline" });
  fill(tools, keep, themes.element);
  let keeping = "not_kept";

  function labelKeep() {
    if (!keep || !text) return;
    const isKept = keeping !== "not_kept";
    const title = text.t(isKept ? `site.${keeping}` : "site.keep_hint", {
      megabytes: megabytes(bytes),
    });
    fill(attr(keep, { title }), text.t(isKept ? "site.is_kept" : "site.keep"));
  }

  return {
    /** @param {string} page @param {import("../shell/text.js").Text} language @param {string} theme */
    show(page, language, theme) {
      text = language;
      const { t } = language;
      for (const link of links) {
        const to = link.dataset.to ?? "";
        link.href = addressOf(to) + location.search;
        link.ariaCurrent = to === page ? "page" : null;
        fill(link, t(`shell.pages.${to}`));
      }
      fill(summary, t("shell.learn"));
      attr(themes.element, { "aria-label": t("site.theme") });
      themes.show(
        ["system", "light", "dark"].map((name) => [name, t(`site.themes.${name}`)]),
        theme,
      );
      labelKeep();
    },
    /** @param {import("./offline.js").Keeping} state */
    showKeeping(state) {
      keeping = state;
      labelKeep();
    },
    /** @param {import("./files.js").Progress} progress */
    showProgress({ done, total }) {
      download.hidden = !total;
      Object.assign(meter, { max: total || 1, value: done });
      fill(words, text?.t("site.downloading", { done: megabytes(done), total: megabytes(total) }));
    },
  };
}
