// @ts-check
// The thread on which the site computes. transport.js is the other side.

import { Refusal } from "../calls.js";
import { ANSWERS } from "./answers.js";
import { trackedReader } from "./files.js";
import { createGraphs } from "./graphs.js";
import { pack } from "./tensor.js";

/** From the first message. @type {import("./routing.js").Site} */
let site;

addEventListener("message", async ({ data: { contents, id, call, request } }) => {
  if (contents) {
    const read = trackedReader(contents.sizes, (progress) => postMessage({ progress }));
    site = { contents, read, graphs: createGraphs(read) };
    return;
  }
  try {
    const reply = pack(await ANSWERS[call](site, request));
    postMessage({ id, reply }, { transfer: reply.buffers });
  } catch (error) {
    const isRefusal = error instanceof Refusal;
    if (!isRefusal) console.error(error);
    const { message = String(error) } = /** @type {Error} */ (error);
    const { code, details } = isRefusal ? error : { code: "browser_failed", details: {} };
    postMessage({ id, error: { code, details, message } });
  }
});
