// @ts-check
// What every view is written with. A view is a function from its props and the lab to elements, and
// Preact draws it again when a field of the view that it read has changed.

import { follow } from "../state/follow.js";
import {
  createContext,
  createElement,
  useContext,
  useLayoutEffect,
  useRef,
  useSignal,
} from "../vendor/preact.js";

export { Fragment, useMemo, useRef, useSignal, useState } from "../vendor/preact.js";
/** Preact's plain `useEffect` waits for the paint, which would cost every answer a frame. */
export const useEffect = useLayoutEffect;

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("preact").ComponentChildren} Children
 * @typedef {import("preact").VNode<any>} VNode
 * @typedef {Record<string, any>} Attributes
 */

/**
 * An element or a view. A string among the children is always text, never markup.
 * @type {{
 *   (tag: string, attributes?: Attributes, ...children: Children[]): VNode,
 *   <Props>(view: (props: Props) => Children,
 *     props: NoInfer<Omit<Props, "children"> & {key?: unknown}>, ...children: Children[]): VNode,
 *   (view: () => Children): VNode,
 * }}
 */
export const h = (
  /** @type {any} */ type,
  /** @type {any} */ props = {},
  /** @type {any[]} */ ...children
) => {
  if (typeof type !== "string" || !("testid" in props))
    return createElement(type, props, ...children);
  const { testid, ...rest } = props;
  return createElement(type, { ...rest, "data-testid": testid }, ...children);
};

/** @param {...(string | false | null | undefined)} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {(tag: string, name: string) => (...children: Children[]) => VNode} */
const box =
  (tag, name) =>
  (...children) =>
    h(tag, { class: name }, ...children);

// The layouts that base.css defines.
export const row = box("div", "row");
export const stack = box("div", "stack");
/** Side by side, in columns of one width. */
export const across = box("div", "across");
/** Side by side where there is room, and else one below the other. */
export const halves = box("div", "halves");
export const note = box("p", "note");
/** Takes the room that is left in a row. */
export const grow = box("span", "grow");
/** What the picture beside it shows. @param {Children} words */
export const sentence = (words, testid = "sentence") =>
  h("p", { class: "sentence", testid, "aria-live": "polite" }, words);

export const LabContext = createContext(/** @type {Lab} */ ({}));
export const useLab = () => useContext(LabContext);

/**
 * The latest reply to a request that follows the view. `follow` has the rules.
 * @template Request, Reply
 * @param {() => Request | null} request  What it reads does not make the caller draw again.
 * @param {(request: Request) => Promise<Reply>} ask @param {number} [settle]
 */
export function useFollow(request, ask, settle) {
  const lab = useLab();
  const [given, reply] = [
    useSignal({ request, ask }),
    useSignal(/** @type {Reply | null} */ (null)),
  ];
  useEffect(() => {
    given.value = { request, ask }; // they may hold new props
  });
  /** @param {Reply | null} next */
  function show(next) {
    reply.value = next;
  }
  const asked = (/** @type {Request} */ wanted) => given.value.ask(wanted);
  useEffect(() => follow(lab, () => given.value.request(), asked, show, settle), []);
  return reply.value;
}

/** The last value that was not null, so that nothing jumps while the canvas is empty.
 * @template T @param {T | null | undefined} value */
export function useLast(value) {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}

/** Listen for as long as the caller is on the page.
 * @param {EventTarget} target @param {string} kind @param {(event: any) => unknown} listener */
export function useListener(target, kind, listener, capture = false) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const call = (/** @type {Event} */ event) => latest.current(event);
    target.addEventListener(kind, call, capture);
    return () => target.removeEventListener(kind, call, capture);
  }, [target, kind]);
}

/** A ref for an element, and that element's size in whole pixels. The size is 0 at first. */
export function useSize() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const size = useSignal({ width: 0, height: 0 });
  useEffect(() => {
    const element = /** @type {HTMLElement} */ (ref.current);
    function measure() {
      const { clientWidth: width, clientHeight: height } = element;
      if (width !== size.value.width || height !== size.value.height)
        size.value = { width, height };
    }
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return /** @type {const} */ ([ref, size.value]);
}
