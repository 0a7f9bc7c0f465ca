// @ts-check
// Streamlit runs this inline, where relative imports fail. All else loads from the app's own route.

/** @param {import("./app.js").Component} host */
export default function (host) {
  // Only the browser knows a prefix that a proxy strips. Streamlit's scripts were found relative to
  // the address that the document came from, so ours are too. `location` has changed since then.
  const [arrival] = performance.getEntriesByType("navigation");
  const app = import(new URL("lab/web/hosts/app.js", arrival.name).href);
  app.then(({ mount }) => mount(host));
  return () => app.then(({ unmount }) => unmount(host.parentElement));
}
