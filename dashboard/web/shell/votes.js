// @ts-check
// A file of votes from another network. It stays in this tab's memory, and out of links.

import { ask, Refusal, sendVotes } from "./channel.js";
import { context } from "./context.js";
import { update, view } from "./store.js";

/** @type {{file: {name: string, content: ArrayBuffer, digest: string, shape: number[]} | null}} */
export const votes = { file: null };

function startAfresh() {
  const { iterations, iteration, line, voter, output, whatIf, arrangement } =
    context.setup.defaults;
  return { iterations, iteration, line, voter, output, whatIf, arrangement };
}

/** @param {File} file */
export async function openVotes(file) {
  const { limits } = context.setup;
  if (file.size > limits.votesBytes) {
    throw new Refusal({ code: "file_too_large", details: { megabytes: limits.votesBytes / 1e6 } });
  }
  const content = await file.arrayBuffer();
  const { digest, shape, iterations, routed } = await sendVotes(content);
  votes.file = { name: file.name, content, digest, shape };
  const fresh = startAfresh();
  Object.assign(view, fresh, {
    iterations: Math.min(iterations, limits.iterations),
    whatIf: { ...fresh.whatIf, routingOff: !routed },
  });
  context.reopen();
}

export function closeVotes() {
  votes.file = null;
  context.reopen();
  update(startAfresh());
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
