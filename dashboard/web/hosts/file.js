// @ts-check
// One HTML file as a host. hosts/html_file.py writes it.

import { bytesOf, fromFrame } from "../backends/wire.js";
import { select } from "../ui/controls.js";
import { embed } from "./embed.js";

/** @param {string} content  A frame of wire.py, compressed and in base 64. */
export async function open(content) {
  const stream = new Blob([bytesOf(content)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const opening = fromFrame(await new Response(stream).arrayBuffer());
  const language = new URLSearchParams(location.search).get("lang");
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const preferred = () => (dark.matches ? "dark" : "light");

  /** @param {import("../state/lab.js").Lab} lab */
  function tools({ text: { t }, theme, colours, setup }) {
    Object.assign(document.documentElement, { lang: setup.language });
    document.documentElement.style.cssText = `color-scheme:${theme};background:${colours.page}`;
    const choose = (/** @type {any} */ chosen) => page.setTheme(chosen, "theme");
    const themes = select(t("hosts.theme"), choose, { testid: "theme" });
    themes.show(
      ["light", "dark"].map((name) => [name, t(`hosts.${name}`)]),
      theme,
    );
    return themes.element;
  }

  const page = embed(document.body, { ...opening, language }, { theme: preferred(), tools });
  dark.addEventListener("change", () => page.setTheme(preferred()));
}
