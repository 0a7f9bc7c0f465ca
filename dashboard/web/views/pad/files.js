// @ts-check
// Pictures and files of votes: chosen, dropped or pasted.

import { Refusal } from "../../backends/calls.js";
import { replace, source } from "../../state/digit.js";
import { defaultsOf, noChoices } from "../../state/view.js";
import { button } from "../../ui/controls.js";
import { h, useLab, useListener, useRef } from "../../ui/h.js";
import { openDialog } from "../../ui/overlays.js";
import { effect } from "../../vendor/preact.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {(lab: Lab, file: File, signal: AbortSignal, progress: (done: number) => void) =>
 *   Promise<() => void>} Opener  Reads a file, and gives the action that shows it.
 */

/** @type {Opener} */
async function openPicture(lab, file, signal, progress) {
  const { picture } = lab.backend;
  if (!picture) throw new Refusal({ code: "no_pictures_here" });
  const { pixels, steps, warnings = [] } = await picture(file, lab.model.name, signal, progress);
  return () => {
    if (!lab.can.draw) lab.store.giveBack();
    replace(lab, { pixels }, { picture: { name: file.name, pixels, steps } });
    const words = warnings.map((/** @type {string} */ code) => lab.t(`draw.warnings.${code}`));
    lab.notify(words.join(" "));
  };
}

/** @type {Opener} */
async function openVotes({ backend, store, page, site }, file) {
  const content = await file.arrayBuffer();
  await backend.route({ file: content }); // a refusal leaves the page as it is
  return () => {
    const afresh = { ...noChoices(), ...defaultsOf("arrangement", "example", "swapAxes", "paper") };
    store.lend({ ...afresh, file: { name: file.name, content } });
    if (page !== "routing") site?.go("routing");
  };
}

/** @param {Lab} lab @param {File | undefined} file @param {boolean} [asVotes] */
async function openFile(lab, file, asVotes = /\.np[yz]$/i.test(file?.name ?? "")) {
  if (!file) return;
  const { view, notices, text, setup } = lab;
  const upload = new AbortController();
  const { signal } = upload;
  const cancel = () => upload.abort();
  /** @param {number} [done] */
  function progress(done) {
    if (!signal.aborted) notices.upload.value = { name: file?.name ?? "", done, cancel };
  }
  // The later action wins: another file, or anything else that replaces the digit.
  notices.upload.value?.cancel();
  const { source: digit, model } = view;
  const unwatch = effect(() => {
    if (view.source !== digit || view.model !== model) cancel();
  });
  signal.addEventListener("abort", () => {
    unwatch();
    notices.upload.value = null;
  });
  lab.notify();
  progress();

  try {
    const limit = asVotes ? setup.limits.votesBytes : setup.limits.pictureBytes;
    if (file.size > limit)
      throw new Refusal({ code: "file_too_large", details: { megabytes: limit / 1e6 } });
    const show = await (asVotes ? openVotes : openPicture)(lab, file, signal, progress);
    lab.store.beginGesture();
    if (!signal.aborted) show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!signal.aborted)
      lab.notify(text.t("draw.file_refused", { name: file.name, cause: text.explain(error) }));
  } finally {
    cancel();
  }
}

const [PICTURES, VOTES] = ["image/*,.heic,.heif,.tif,.tiff", ".npz,.npy"];
const ACCEPTED = { picture: PICTURES, votes: VOTES, either: `${VOTES},${PICTURES}` };

/** @param {{kind: keyof typeof ACCEPTED}} props */
export function FileButton({ kind }) {
  const lab = useLab();
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    openFile(lab, target.files?.[0], kind === "votes" || undefined);
    target.value = ""; // or the same file could not be chosen twice
  }
  const [accept, testid] = [ACCEPTED[kind], kind === "picture" ? "picture-file" : "votes-file"];
  return [
    button(lab.t(`draw.${kind}`), () => ref.current?.click(), {
      title: lab.t(`draw.${kind}_hint`),
    }),
    h("input", { ref, type: "file", accept, hidden: true, testid, onchange }),
  ];
}

/** Anywhere on the page. */
export function useDroppedFiles() {
  const lab = useLab();
  /** @param {DragEvent & ClipboardEvent} event */
  function take(event) {
    const file = (event.dataTransfer ?? event.clipboardData)?.files[0];
    if (!file || !lab.can.compute) return;
    event.preventDefault();
    openFile(lab, file);
  }
  useListener(lab.events, "dragover", (event) => event.preventDefault());
  useListener(lab.events, "drop", take);
  useListener(lab.events, "paste", take);
}

/** While the digit is a picture: the steps that made it an input. */
export function ShowSteps() {
  const lab = useLab();
  const { t } = lab;
  const { picture } = lab.view;
  if (!picture || picture.pixels !== source(lab).pixels) return null;
  const steps = picture.steps.map(({ name, url }) => {
    const words = t(`draw.steps.${name}`, { size: lab.model.size });
    return h("li", {}, h("img", { src: url, alt: "" }), h("p", {}, words));
  });
  const list = h("ol", { class: "picture-steps", testid: "picture-steps" }, steps);
  const show = () => openDialog(lab, t("draw.steps_title", { name: picture.name }), list);
  return button(t("draw.show_steps"), show, { class: "link", testid: "show-steps" });
}
