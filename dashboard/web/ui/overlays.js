// @ts-check
// What lies over a page: its one dialog, its one tooltip, and the notices.

import { clamp } from "../maths/numbers.js";
import { button } from "./controls.js";
import { h, row, stack, useEffect, useLab, useListener, useRef } from "./h.js";

/**
 * @typedef {import("./h.js").Lab} Lab
 * @typedef {import("./h.js").Children} Children
 */

const GAP = 14;
const CONNECTION = { busy: "errors.busy", lost: "shell.reconnecting", waiting: "hosts.waiting" };

/** In place of any other. Escape, its cross or a click outside closes it.
 * @param {Lab} lab @param {Children} title @param {...Children} content */
export function openDialog(lab, title, ...content) {
  closeDialog(lab);
  lab.notify();
  lab.dialog.value = { title, content };
}

/** The focus goes back at once, for whatever opens next to remember. @param {Lab} lab */
export function closeDialog({ root, dialog }) {
  root.querySelector("dialog")?.close();
  dialog.value = null;
}

/** @param {string} name @param {() => void} close */
const cross = (name, close) => button("✕", close, { class: "quiet", "aria-label": name });

export function Dialog() {
  const lab = useLab();
  const [shown, ref] = [lab.dialog.value, useRef(/** @type {HTMLDialogElement | null} */ (null))];
  useEffect(() => ref.current?.showModal(), [shown]);
  if (!shown) return null;
  const [id, close] = [`dialog-${lab.id}`, () => closeDialog(lab)];
  // The second click of a double click on what opened it lands outside it too.
  const onclick = (/** @type {MouseEvent} */ { target, detail }) =>
    target === ref.current && detail < 2 && close();
  const head = row(h("h2", { id, class: "grow" }, shown.title), cross(lab.t("shell.close"), close));
  return h(
    "dialog",
    { ref, "aria-labelledby": id, onclick, onclose: () => ref.current?.open || close() },
    stack(head, shown.content),
  );
}

/** Beside a point of the screen. Null hides it.
 * @param {Lab} lab @param {Children} content @param {{x: number, y: number}} [at] */
export function showTooltip({ tooltip }, content, { x, y } = { x: 0, y: 0 }) {
  tooltip.value = content ? { x, y, content } : null;
}

/** The attributes that give an element a tooltip.
 * @param {Lab} lab @param {(event: PointerEvent) => Children} content */
export function explained(lab, content) {
  const here = (/** @type {PointerEvent} */ event) => showTooltip(lab, content(event), event);
  // Not "mouseleave": a tap sends one to what was tapped before, after the new tooltip has opened.
  const onpointerleave = (/** @type {PointerEvent} */ { pointerType }) =>
    pointerType !== "touch" && showTooltip(lab, null);
  return { onpointermove: here, onpointerdown: here, onpointerleave };
}

export function Tooltip() {
  const lab = useLab();
  const [shown, ref] = [lab.tooltip.value, useRef(/** @type {HTMLElement | null} */ (null))];
  // A finger never hovers away. Its tooltip goes with the next touch, or when a swipe scrolls.
  for (const kind of ["pointerdown", "pointercancel", "scroll"])
    useListener(window, kind, () => showTooltip(lab, null), true);
  useEffect(() => {
    if (!shown || !ref.current) return;
    ref.current.showPopover(); // in the top layer, or a notebook's panels would shift and clip it
    const [{ x, y }, { width, height }] = [shown, ref.current.getBoundingClientRect()];
    const left = x + GAP + width < innerWidth ? x + GAP : x - GAP - width;
    ref.current.style.left = `${clamp(left, 4, innerWidth - width - 4)}px`;
    ref.current.style.top = `${clamp(y + GAP, 4, innerHeight - height - 4)}px`;
  });
  const attributes = { class: "tooltip", role: "tooltip", popover: "manual", testid: "tooltip" };
  return shown && h("div", { ref, ...attributes }, shown.content);
}

/** They float, so that nothing moves to make room for them. */
export function Notices() {
  const { notices, notify, root, t } = useLab();
  const [connection, upload] = [notices.connection.value, notices.upload.value];
  const notice = notices.notice.value;
  useEffect(() => {
    root.dataset.connection = connection === "waiting" ? "lost" : connection;
  }, [connection]);
  /** @param {string} testid @param {string} role @param {Children} content */
  const place = (testid, role, content) => h("div", { class: "notice", role, testid }, content);
  const progress = upload && [
    row(t("draw.opening", { name: upload.name }), h("progress", { value: upload.done })),
    cross(t("draw.cancel"), upload.cancel),
  ];
  const message = notice && [h("span", {}, notice), cross(t("shell.close"), () => notify())];
  return h(
    "div",
    { class: "notices" },
    place("connection", "status", connection !== "open" && t(CONNECTION[connection])),
    place("upload", "status", progress),
    place("notice", "alert", message || null),
  );
}
