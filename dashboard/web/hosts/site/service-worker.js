// @ts-check
// Serves the site when its host does not. The build copies this beside the home page, after a
// line that sets SITE, so every new build is a new worker, which replaces the one before it.

/** @type {any} */
const worker = self;
/** `files` has the start of each file's SHA-256. Those in `core` are kept before any page asks.
 * @type {{build: string, pages: string[], files: Record<string, string>, core: string[]}} */
const { build, pages, files, core } = worker.SITE;
const [ROOT, BUILD] = [new URL("./", location.href), new URL(build, location.href)];
const CACHE = `capsule-lab ${BUILD}`; // as in files.js
const PATIENCE = 3000; // milliseconds, after which a kept page is better than a new one

/** An address has one content, whatever `Vary` the host sends.
 * @param {URL | string} address */
const kept = (address, cacheName = CACHE) => caches.match(address, { cacheName, ignoreVary: true });

/** This site's other builds. Other sites on the same host have caches too. */
async function earlierBuilds() {
  return (await caches.keys()).flatMap((name) => {
    const [, folder, root] = name.match(/^capsule-lab ((.*\/)[^/]+\/)$/) ?? [];
    if (root !== ROOT.href || name === CACHE) return [];
    return [{ name, read: (/** @type {string} */ path) => kept(new URL(path, folder), name) }];
  });
}
/** @typedef {Awaited<ReturnType<typeof earlierBuilds>>[number]} Earlier */

/** @param {Earlier} earlier */
async function wasKeptWhole({ read }) {
  const contents = await (await read("contents.json"))?.json();
  return contents && (await Promise.all(Object.keys(contents.sizes).map(read))).every(Boolean);
}

/** @param {Response} response @param {string} digest */
async function hasDigest(response, digest) {
  const hash = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
  const digits = [...new Uint8Array(hash)].map((byte) => byte.toString(16).padStart(2, "0"));
  return digits.join("").startsWith(digest);
}

/** A page's address outlasts its build, so the browser or the host may still have an older one.
 * @param {string} page */
async function pageOfThisBuild(page) {
  const response = await fetch(new URL(page, ROOT), { cache: "reload" });
  const html = await response.text();
  if (!response.ok || !html.includes(build)) throw new Error(`${response.url} is not of ${build}`);
  return new Response(html, { headers: response.headers });
}

/** Keep all that the earlier builds kept. If this fails, they go on serving the site. */
async function install() {
  const [cache, earlier] = [await caches.open(CACHE), await earlierBuilds()];
  const wantsAll = (await Promise.all(earlier.map(wasKeptWhole))).some(Boolean);
  await Promise.all(
    Object.entries(files).map(async ([path, digest]) => {
      const address = new URL(path, BUILD);
      if (await kept(address)) return;
      const copies = await Promise.all(earlier.map(({ read }) => read(path)));
      // A response remembers its address, and a module's imports would lead to the old build.
      for (const copy of copies)
        if (copy && (await hasDigest(copy, digest)))
          return cache.put(address, new Response(copy.body, { headers: copy.headers }));
      if (wantsAll || copies.some(Boolean) || core.includes(path)) await cache.add(address);
    }),
  );
  // The pages come last, so offline.js takes them as the sign that this has finished.
  const fetched = await Promise.all(pages.map(pageOfThisBuild));
  await Promise.all(fetched.map((response, n) => cache.put(new URL(pages[n], ROOT), response)));
  await worker.skipWaiting();
}

async function activate() {
  for (const { name } of await earlierBuilds()) await caches.delete(name);
  await worker.clients.claim();
}

/** The host's page, unless the host fails or is slow. @param {URL} address */
async function promptly(address) {
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), PATIENCE);
  try {
    const { signal } = waiting;
    const response = await fetch(address, { cache: "no-cache", redirect: "manual", signal });
    await response.clone().arrayBuffer(); // a connection may also stall after the headers
    const asksToSignIn = response.status === 401;
    return response.status < 400 || asksToSignIn ? response : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** The host comes first, so that a new build shows at once. @param {Request} request */
async function page(request) {
  const address = new URL(request.url);
  const folder = new URL(address.pathname.replace(/(\/index\.html|\/)?$/, "/"), address);
  const copy = await kept(folder);
  if (!copy) return fetch(request);
  const isBare = `${address.pathname}/` === folder.pathname; // as the app's links are
  if (isBare) return Response.redirect(folder + address.search);
  return (await promptly(address)) ?? copy;
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.url.startsWith(BUILD.href))
    event.respondWith(kept(request.url).then((copy) => copy ?? fetch(request)));
  else if (request.mode === "navigate") event.respondWith(page(request));
});
