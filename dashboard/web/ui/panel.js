// @ts-check
// A card that a lecturer can present, embed or save. Its title is `teaching.panels.NAME`.

import { classes, h, stack, useEffect, useLab } from "./h.js";

/**
 * @typedef {object} PanelProps
 * @property {string} name  Embed addresses hold it, so it must not change.
 * @property {string} [class]
 * @property {string} [testid]
 * @property {boolean} [isStill]  It looks the same at each of its page's steps.
 * @property {import("./h.js").Children} [needs]  What must stand beside it when it is shown alone.
 * @property {import("./h.js").Children} [children]
 */

/** @param {PanelProps} props */
export function Panel({ name, class: kind, testid, isStill = false, needs, children }) {
  const { alone, panels } = useLab();
  useEffect(() => {
    const entry = { name, isStill };
    panels.value = [...panels.peek(), entry];
    return () => {
      panels.value = panels.peek().filter((each) => each !== entry);
    };
  }, [name]);
  const isAlone = alone.value?.name === name;
  if (alone.value && !isAlone) return null;
  const isPaired = isAlone && Boolean(needs);
  const look = classes("card", kind, isAlone && "alone", isPaired && "paired");
  return h(
    "section",
    { class: look, style: `--panel:${name}`, "data-panel": name, testid },
    isPaired ? [h("div", { class: "stack needed" }, needs), stack(children)] : children,
  );
}
