// @ts-check
// The site's transport. What was known when it was built comes from files, and the rest from a worker.

import { same } from "../../maths/same.js";
import { Refusal } from "../calls.js";
import { fromFrame, unpack } from "../wire.js";
import { modelIn } from "./contents.js";
import { once, readFile } from "./files.js";

/**
 * @param {import("./contents.js").Contents} contents
 * @param {(progress: import("./files.js").Progress) => void} tell  Of the networks' downloads.
 * @returns {import("../calls.js").Transport}
 */
export function siteTransport(contents, tell) {
  const compute = workerCalls(contents, tell);
  const bytes = once(readFile);
  const written = async (/** @type {string} */ path) => fromFrame(await bytes(`${path}.bin`));

  // A recording gives the first picture. Its network is fetched and run once that has been painted.
  const warmUp = once(async (model) => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return compute("trace", { model, ...modelIn(contents, model).recorded });
  });

  return {
    cannot: ["train"],
    /** @param {string} call @param {any} request */
    async send(call, request, file) {
      const { model: name, ...asked } = request;
      const { folder, recorded } = modelIn(contents, name);
      if (call === "about") return written(`${folder}/about`);
      if (call === "train") return written("results/run");
      if (call === "results") {
        const claims = `results/claims-${asked.language}-${asked.theme}`;
        return written(asked.of === "claims" ? claims : `${folder}/${asked.of}`);
      }
      if (call === "trace" && same(asked, recorded)) {
        const reply = await written(`${folder}/opening`);
        warmUp(name ?? contents.served).catch(() => {}); // the next call that needs it will say why
        return reply;
      }
      return compute(call, { ...request, file });
    },
    picture: () => Promise.reject(new Refusal({ code: "no_pictures_here" })),
  };
}

/** The worker starts with the first call. @param {import("./contents.js").Contents} contents
 * @param {(progress: import("./files.js").Progress) => void} tell */
function workerCalls(contents, tell) {
  /** @type {Map<number, {resolve: Function, reject: Function}>} */
  const unanswered = new Map();
  /** @type {Worker | undefined} */
  let worker;
  let lastId = 0;

  function start() {
    const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started.onmessage = ({ data: { progress, id, reply, error } }) => {
      if (progress) return tell(progress);
      if (error) unanswered.get(id)?.reject(new Refusal(error));
      else unanswered.get(id)?.resolve(unpack(reply.text, reply.buffers));
      unanswered.delete(id);
    };
    // It catches what a call throws, so this means that its own modules did not arrive.
    started.onerror = () => {
      started.terminate();
      worker = undefined;
      for (const { reject } of unanswered.values()) reject(new Refusal({ code: "not_downloaded" }));
      unanswered.clear();
    };
    started.postMessage({ contents });
    return started;
  }

  /** @param {string} call @param {object} request */
  return (call, request) =>
    new Promise((resolve, reject) => {
      worker ??= start();
      unanswered.set(++lastId, { resolve, reject });
      worker.postMessage({ id: lastId, call, request });
    });
}
