// @ts-check
// Streamlit runs this inline, where relative imports fail. All else loads from the app's own route.

/** @param {import("./app.js").Component} host */
export default function (host) {
  // Only the browser knows a prefix that a proxy strips. Streamlit's scripts were found relative to
  // the address that the document came from, so ours are too. `location` has changed since then.
  const [arrival] = performance.getEntriesByType("navigation");
  const ours = (/** @type {string} */ path) => new URL(`lab/${path}`, arrival.name).href;
  const tab = /** @type {{capsuleLabStyles?: Promise<unknown>}} */ (window);
  // Streamlit would take a component's own styles away at each change of page.
  tab.capsuleLabStyles ??= new Promise((onload) => {
    const sheet = { rel: "stylesheet", href: ours("styles.css"), onload, onerror: onload };
    document.head.append(Object.assign(document.createElement("link"), sheet));
  });
  const loading = [import(ours("web/hosts/app.js")), tab.capsuleLabStyles];
  Promise.all(loading).then(([app]) => app.mount(host));
}
