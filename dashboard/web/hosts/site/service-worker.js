// @ts-check
// Serves the site when there is no network. The build copies this beside the home page, after a
// line that sets SITE, so every new build is a new worker, which replaces the one before it.

/** @type {any} */
const worker = self;
/** `core` is all that is fetched whether or not a page has asked for it.
 * @type {{build: string, pages: string[], core: string[]}} */
const { build, pages, core } = worker.SITE;
const [ROOT, BUILD] = [new URL("./", location.href), new URL(build, location.href)];
const CACHE = `capsule-lab ${BUILD}`; // as in files.js

async function install() {
  const cache = await caches.open(CACHE);
  // A page's address outlasts its build, so the browser's own copy may be an older one.
  await cache.addAll(pages.map((page) => new Request(new URL(page, ROOT), { cache: "no-cache" })));
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  const addresses = core.map((path) => new URL(path, BUILD).href);
  await cache.addAll(addresses.filter((address) => !kept.has(address)));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    const [, root] = name.match(/^capsule-lab (.*\/)[^/]+\/$/) ?? [];
    if (root === ROOT.href && name !== CACHE) await caches.delete(name); // other sites keep theirs
  }
  await worker.clients.claim();
}

/** The network comes first, so that a new build shows at once. @param {URL} address */
async function page(address) {
  try {
    return await fetch(address, { cache: "no-cache", redirect: "manual" });
  } catch (error) {
    const folder = new URL(address.pathname.replace(/(\/index\.html|\/)?$/, "/"), address);
    const kept = await caches.match(folder, { cacheName: CACHE });
    if (!kept) throw error;
    const isBare = `${address.pathname}/` === folder.pathname; // as the app's links are
    return isBare ? Response.redirect(folder + address.search) : kept;
  }
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.url.startsWith(BUILD.href))
    event.respondWith(
      caches.match(request, { cacheName: CACHE }).then((kept) => kept ?? fetch(request)),
    );
  else if (request.mode === "navigate") event.respondWith(page(new URL(request.url)));
});
