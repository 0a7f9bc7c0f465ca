// @ts-check
// A file of votes from another network. It lasts while the routing page is open, and stays out of links.

import { ask, Refusal, sendVotes } from "./channel.js";
import { context } from "./context.js";
import { borrow, giveBack, noChoices } from "./store.js";

/** @type {{file: {name: string, content: ArrayBuffer, digest: string, shape: number[]} | null}} */
export const votes = { file: null };

/** @param {File} file */
export async function openVotes(file) {
  const { limits } = context.setup;
  if (file.size > limits.votesBytes) {
    throw new Refusal({ code: "file_too_large", details: { megabytes: limits.votesBytes / 1e6 } });
  }
  const content = await file.arrayBuffer();
  const { digest, shape, iterations, routed } = await sendVotes(content);
  votes.file = { name: file.name, content, digest, shape };
  // The digit's own step and selection wait until the file is closed.
  const { whatIf, arrangement } = context.setup.defaults;
  borrow({
    ...noChoices(),
    arrangement,
    iterations: Math.min(iterations, limits.iterations),
    whatIf: { ...whatIf, routingOff: !routed },
  });
}

export function forgetVotes() {
  votes.file = null;
  giveBack();
}

export function closeVotes() {
  forgetVotes();
  context.reopen();
}

/** As `ask`, but a server that has lost the file is sent it again. @type {typeof ask} */
export async function askWithVotes(kind, fields) {
  try {
    return await ask(kind, fields);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "votes_gone" && votes.file)) throw error;
    await sendVotes(votes.file.content);
    return ask(kind, fields);
  }
}
