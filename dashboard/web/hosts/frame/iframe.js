// @ts-check
// A panel in someone else's page: the snippet that asks for it, and the page that answers.

import { h } from "../../ui/h.js";
import { linkCaveats, linkTo, showToCopy } from "./sharing.js";
import { button } from "../../ui/controls.js";
import { panelsOf, showAlone } from "./alone.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** @param {Lab} lab @param {string} panel */
async function snippetOf(lab, panel) {
  const { t } = lab.text;
  const frame = h("iframe", {
    src: await linkTo(lab, lab.page, { panel }),
    title: `Capsule Lab: ${t(`teaching.panels.${panel}`)}`,
    width: 960,
    height: 560,
    style: "max-width:100%;border:0",
    loading: "lazy",
    allow: "fullscreen",
  });
  return frame.outerHTML;
}

/** @param {Lab} lab @param {string} panel */
export async function copySnippet(lab, panel) {
  const { t } = lab.text;
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  await showToCopy(lab, "teaching.snippet", snippetOf(lab, panel), [
    t("teaching.snippet.holds"),
    isLocal && t("teaching.snippet.local"),
    ...linkCaveats(lab),
  ]);
}

/** If the address names a panel, show it alone. Call this before the page is built. @param {Lab} lab */
export function embedIfAsked(lab) {
  const { root, signal, site, text } = lab;
  const name = new URLSearchParams(location.search).get("panel");
  if (!name || !site) return;

  /** The frame keeps its panel, so other pages open in a new tab. @param {string} page */
  const openWhole = async (page) => open(await linkTo(lab, page), "_blank", "noopener");
  lab.site = { ...site, go: (page) => (root.dataset.alone ? openWhole(page) : site.go(page)) };

  const toggleScreen = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  const controls = [
    button(text.t("teaching.open"), () => openWhole(lab.page), {
      class: "quiet",
      title: text.t("teaching.open_title"),
      testid: "whole",
    }),
    button(text.t("teaching.full_screen"), toggleScreen, {
      class: "quiet",
      hidden: !document.fullscreenEnabled,
    }),
  ];

  // Some pages make their panels only when their results arrive.
  const arrival = new MutationObserver(() => {
    const panels = panelsOf(lab);
    if (!panels.has(name) && !root.matches('[data-ready]:not([aria-busy="true"])')) return;
    arrival.disconnect();
    if (panels.has(name)) showAlone(lab, name, signal, controls);
    else lab.notify(text.t("teaching.no_such_panel", { name }));
  });
  arrival.observe(root, { attributeFilter: ["data-ready", "aria-busy"] });
  signal.addEventListener("abort", () => arrival.disconnect());
}
