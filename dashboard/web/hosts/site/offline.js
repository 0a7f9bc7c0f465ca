// @ts-check
// Keeping the site for use with no network.

import { BUILD, isKept, readFile, trackedReader } from "../../backends/site/files.js";

/** A browser allows it only over HTTPS and on localhost. */
export const canWorkOffline = () => "serviceWorker" in navigator;

/** Keep the pages, and whatever a page goes on to import. @param {URL} root */
export async function keepPages(root) {
  const observer = new PerformanceObserver(async (list) => {
    for (const { name } of list.getEntries())
      if (name === new URL("plotly.js", BUILD).href && !(await isKept(name)))
        readFile(name).catch(() => {});
  });
  observer.observe({ type: "resource", buffered: true });
  await navigator.serviceWorker.register(new URL("service-worker.js", root));
  await navigator.serviceWorker.ready;
}

/** Keep every network too. @param {import("../../backends/site/contents.js").Contents} contents
 * @param {(progress: import("../../backends/site/files.js").Progress) => void} tell @returns {Promise<boolean>} */
export async function keepAll({ sizes }, tell) {
  const paths = Object.keys(sizes);
  const read = trackedReader(sizes, tell, true);
  await Promise.all(paths.map(async (path) => (await isKept(path)) || void (await read(path))));
  return (await Promise.all(paths.map(isKept))).every(Boolean);
}
