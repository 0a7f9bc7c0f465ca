// @ts-check
// Keeping the site for use with no network.

import { BUILD, isKept, readFile, trackedReader } from "../../backends/site/files.js";

/** A browser allows it only over HTTPS and on localhost. */
export const canWorkOffline = () => "serviceWorker" in navigator;

/** Keep the pages, and whatever a page goes on to import. It ends when this build's worker serves
 * them, which after a rebuild is once it has all that the earlier build kept. @param {URL} root */
export async function keepPages(root) {
  const observer = new PerformanceObserver(async (list) => {
    for (const { name } of list.getEntries())
      if (name === new URL("plotly.js", BUILD).href && !(await isKept(name)))
        readFile(name).catch(() => {});
  });
  observer.observe({ type: "resource", buffered: true });
  const registration = await navigator.serviceWorker.register(new URL("service-worker.js", root));
  if (!registration.installing && !(await isKept(root.href))) await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker && !["activated", "redundant"].includes(worker.state))
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
}

/** @typedef {import("../../backends/site/contents.js").Contents} Contents */

/**
 * Whether the whole site is kept, and whether the browser has promised not to clear it for space.
 * Each answer is also the key of its sentence in site.toml.
 * @param {URL} root @param {Contents} contents @returns {Promise<Keeping>}
 * @typedef {"not_kept" | "kept" | "kept_for_now"} Keeping
 */
export async function keeping(root, { sizes }) {
  const found = await Promise.all([root.href, ...Object.keys(sizes)].map(isKept));
  if (!found.every(Boolean)) return "not_kept";
  return (await navigator.storage?.persisted?.()) ? "kept" : "kept_for_now";
}

/** Keep the pages and every network. @param {URL} root @param {Contents} contents
 * @param {(progress: import("../../backends/site/files.js").Progress) => void} tell */
export async function keepAll(root, contents, tell) {
  navigator.storage?.persist?.().catch(() => {}); // not awaited: Firefox asks, and may get no answer
  const read = trackedReader(contents.sizes, tell, true);
  const keep = async (/** @type {string} */ path) =>
    (await isKept(path)) || void (await read(path));
  const pages = isKept(root.href).then((found) => (found ? undefined : keepPages(root)));
  await Promise.all([pages, ...Object.keys(contents.sizes).map(keep)]);
  return keeping(root, contents);
}
