// @ts-check
// Pictures and files of votes: chosen, dropped or pasted.

import { Refusal } from "../shell/channel.js";
import { context } from "../shell/context.js";
import { h } from "../shell/dom.js";
import { go } from "../shell/navigation.js";
import { notify } from "../shell/notices.js";
import { view } from "../shell/store.js";
import { explain, t } from "../shell/text.js";
import { closeVotes, openVotes, votes } from "../shell/votes.js";
import { button } from "../widgets/controls.js";
import { dialog } from "../widgets/dialog.js";
import { replace } from "./source.js";

/** @type {{name: string, pixels: string, steps: {name: string, url: string}[]} | null} */
export let lastPicture = null;
let uploads = 0;

/** @param {File} file */
async function openPicture(file) {
  const { base, limits } = context.setup;
  if (file.size > limits.pictureBytes) {
    throw new Refusal({
      code: "file_too_large",
      details: { megabytes: limits.pictureBytes / 1e6 },
    });
  }
  const turn = ++uploads;
  const query = view.model ? `?${new URLSearchParams({ model: view.model })}` : "";
  const { reply, error } = await fetch(`${base}lab/picture${query}`, { method: "POST", body: file })
    .then((response) => response.json())
    .catch(() => ({ error: { code: "upload_failed" } }));
  if (turn !== uploads) return;
  if (error) throw new Refusal(error);
  lastPicture = { name: file.name, ...reply };
  if (votes.file) closeVotes();
  replace({ pixels: reply.pixels });
}

/** @param {File | undefined} file @param {boolean} [asVotes] */
async function openFile(file, asVotes = /\.np[yz]$/i.test(file?.name ?? "")) {
  if (!file) return;
  notify();
  try {
    if (!asVotes) return await openPicture(file);
    await openVotes(file);
    if (context.setup.page === "routing") context.reopen();
    else go("routing");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(t("draw.file_refused", { name: file.name, cause: explain(error) }));
  }
}

/** @param {"picture" | "votes"} kind */
export function fileButton(kind) {
  const accept = kind === "votes" ? ".npz" : "image/*,.heic,.heif,.tif,.tiff";
  const input = h("input", { type: "file", accept, hidden: true, testid: `${kind}-file` });
  input.addEventListener("change", () => {
    openFile(input.files?.[0], kind === "votes" || undefined);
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

/** Anywhere on the page. */
export function acceptDroppedFiles() {
  const { signal } = context;
  /** @param {Event} event @param {DataTransfer | null} transfer */
  function take(event, transfer) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    openFile(transfer.files[0]);
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
}

export function showSteps() {
  if (!lastPicture) return;
  const steps = lastPicture.steps.map(({ name, url }) =>
    h(
      "li",
      {},
      h("img", { src: url, alt: "" }),
      h("p", {}, t(`draw.steps.${name}`, { size: context.model.size })),
    ),
  );
  const list = h("ol", { class: "picture-steps", testid: "picture-steps" }, steps);
  dialog(t("draw.steps_title", { name: lastPicture.name }), list);
}
