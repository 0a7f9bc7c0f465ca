// @ts-check
// One HTML file as a host. hosts/html_file.py writes it.

import { fromFrame } from "../backends/wire.js";
import { bytesOf } from "../maths/image.js";
import { select } from "../ui/controls.js";
import { useEffect, useLab } from "../ui/h.js";
import { embed } from "./embed.js";

/** @param {string} content  A frame of wire.py, compressed and in base 64. */
export async function open(content) {
  const stream = new Blob([bytesOf(content)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const opening = fromFrame(await new Response(stream).arrayBuffer());
  const language = new URLSearchParams(location.search).get("lang");
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const preferred = () => (dark.matches ? "dark" : "light");

  function ThemePicker() {
    const { t, theme, colours, setup } = useLab();
    useEffect(() => {
      document.documentElement.lang = setup.language;
      document.documentElement.style.cssText = `color-scheme:${theme};background:${colours.page}`;
    }, []);
    const themes = /** @type {const} */ (["light", "dark"]).map(
      (name) => /** @type {const} */ ([name, t(`hosts.${name}`)]),
    );
    const choose = (/** @type {typeof theme} */ chosen) => page.setTheme(chosen, "theme");
    return select(t("hosts.theme"), themes, theme, choose, { testid: "theme" });
  }

  const page = embed(
    document.body,
    { ...opening, language },
    { theme: preferred(), tools: ThemePicker },
  );
  dark.addEventListener("change", () => page.setTheme(preferred()));
}
