// @ts-check
// Pictures and files of votes: chosen, dropped or pasted.

import { Refusal } from "../../backends/calls.js";
import { h } from "../../ui/h.js";
import { defaultsOf, noChoices } from "../../state/view.js";
import { button } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { replace } from "../../state/digit.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {(lab: Lab, file: File, signal: AbortSignal, progress: (done: number) => void) =>
 *   Promise<() => void>} Opener  Reads a file, and gives the action that shows it.
 */

/** @type {Opener} */
async function openPicture(lab, file, signal, progress) {
  const { picture } = lab.backend.transport;
  if (!picture) throw new Refusal({ code: "no_pictures_here" });
  const { pixels, steps, warnings = [] } = await picture(file, lab.model.name, signal, progress);
  return () => {
    if (lab.store.view.file) lab.store.giveBack();
    replace(lab, { pixels }, { picture: { name: file.name, pixels, steps } });
    lab.notify(
      warnings.map((/** @type {string} */ code) => lab.text.t(`draw.warnings.${code}`)).join(" "),
    );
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
  const { store, notices, text, setup } = lab;
  const upload = new AbortController();
  const { signal } = upload;
  const cancel = () => upload.abort();
  // The later action wins: another file, or anything else that replaces the digit.
  lab.notify();
  store.update({ uploads: store.view.uploads + 1 });
  store.watchChanges(
    () => [store.view.source, store.view.model, store.view.uploads],
    cancel,
    signal,
  );
  const bar = h("progress");
  const words = h("span", { class: "row" }, text.t("draw.opening", { name: file.name }), bar);
  notices.show("upload", words, { label: text.t("draw.cancel"), action: cancel });
  signal.addEventListener("abort", () => notices.show("upload"));

  try {
    const limit = asVotes ? setup.limits.votesBytes : setup.limits.pictureBytes;
    if (file.size > limit)
      throw new Refusal({ code: "file_too_large", details: { megabytes: limit / 1e6 } });
    const show = await (asVotes ? openVotes : openPicture)(lab, file, signal, (done) => {
      bar.value = done;
    });
    if (!signal.aborted) show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!signal.aborted)
      lab.notify(text.t("draw.file_refused", { name: file.name, cause: text.explain(error) }));
  } finally {
    cancel();
  }
}

/** @param {Lab} lab @param {"picture" | "votes"} kind */
export function fileButton(lab, kind) {
  const { t } = lab.text;
  const accept = kind === "votes" ? ".npz,.npy" : "image/*,.heic,.heif,.tif,.tiff";
  const input = h("input", { type: "file", accept, hidden: true, testid: `${kind}-file` });
  input.addEventListener("change", () => {
    openFile(lab, input.files?.[0], kind === "votes" || undefined);
    input.value = ""; // or the same file could not be chosen twice
  });
  const title = t(`draw.${kind}_hint`);
  return h(
    "span",
    {},
    button(t(`draw.${kind}`), () => input.click(), { title }),
    input,
  );
}

/** Anywhere on the page. @param {Lab} lab */
export function acceptDroppedFiles(lab) {
  const { events, signal } = lab;
  /** @param {Event} event @param {DataTransfer | null} transfer */
  function take(event, transfer) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    openFile(lab, transfer.files[0]);
  }
  events.addEventListener("dragover", (event) => event.preventDefault(), { signal });
  events.addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  events.addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
}

/** @param {Lab} lab */
export function showSteps(lab) {
  const { picture } = lab.store.view;
  const { t } = lab.text;
  if (!picture) return;
  const steps = picture.steps.map(({ name, url }) =>
    h(
      "li",
      {},
      h("img", { src: url, alt: "" }),
      h("p", {}, t(`draw.steps.${name}`, { size: lab.model.size })),
    ),
  );
  const list = h("ol", { class: "picture-steps", testid: "picture-steps" }, steps);
  dialog(lab, t("draw.steps_title", { name: picture.name }), list);
}
