// @ts-check
// The files of one build, kept for use offline. Pages and the worker both read them this way.

import { Refusal } from "../calls.js";

/** Its name is a hash of all that it holds, so no address ever serves two contents. */
export const BUILD = new URL("../../../", import.meta.url);

/** The same one that service-worker.js opens. Plain HTTP and some private windows have none. */
const openCache = async () => globalThis.caches?.open(`capsule-lab ${BUILD}`).catch(() => {});

/**
 * @param {string} path @param {(bytes: number) => void} [arrived]  Told of each piece.
 * @param {boolean} [untilKept]  Whether to wait for the disk, which no answer needs to.
 */
export async function readFile(path, arrived, untilKept = false) {
  const [address, cache] = [new URL(path, BUILD), await openCache()];
  const kept = await cache?.match(address, { ignoreVary: true });
  if (kept) return kept.arrayBuffer();

  const pieces = [];
  let response;
  try {
    arrived?.(0);
    response = await fetch(address);
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      pieces.push(piece.value);
      arrived?.(piece.value.length);
    }
  } catch {
    throw new Refusal({ code: "not_downloaded" });
  }
  if (!response.ok)
    throw new Refusal({ code: response.status === 404 ? "site_replaced" : "not_downloaded" });
  const content = new Blob(pieces, { type: response.headers.get("Content-Type") ?? "" });
  const keeping = cache?.put(address, new Response(content)).catch(() => {}); // the disk may be full
  if (untilKept) await keeping;
  return content.arrayBuffer();
}

/** @param {string} path */
export const isKept = async (path) =>
  Boolean(await (await openCache())?.match(new URL(path, BUILD), { ignoreVary: true }));

/** Make each thing once. What failed is tried again when it is next wanted.
 * @template T @param {(key: string) => Promise<T>} make @returns {(key: string) => Promise<T>} */
export function once(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) {
      made.set(key, make(key));
      made.get(key).catch(() => made.delete(key));
    }
    return made.get(key);
  };
}

/**
 * `readFile`, which tells how far all the downloads that are under way have come.
 * @param {Record<string, number>} sizes  In bytes, by path. A host may compress what it sends.
 * @param {(progress: Progress) => void} tell
 * @typedef {{done: number, total: number}} Progress  Both are 0 once nothing is under way.
 */
export function trackedReader(sizes, tell, untilKept = false) {
  let [done, total, active] = [0, 0, 0];
  /** Those who want a file at the same time share one download. @type {Map<string, Promise<ArrayBuffer>>} */
  const reading = new Map();
  return (/** @type {string} */ path) => {
    const content = reading.get(path) ?? read(path).finally(() => reading.delete(path));
    reading.set(path, content);
    return content;
  };

  /** @param {string} path */
  async function read(path) {
    let isCounted = false;
    /** @param {number} bytes */
    function arrived(bytes) {
      if (!isCounted) [isCounted, total, active] = [true, total + sizes[path], active + 1];
      done += bytes;
      tell({ done, total });
    }
    try {
      return await readFile(path, arrived, untilKept);
    } finally {
      if (isCounted && !--active) {
        [done, total] = [0, 0];
        tell({ done, total });
      }
    }
  }
}
