// @ts-check
// Streamlit runs this inline, where relative imports fail. All else loads from the app's own route.

/** @param {import("./app.js").Component} host */
export default function (host) {
  const app = import(`${location.origin}${host.data.base}lab/web/hosts/app.js`);
  app.then(({ mount }) => mount(host));
  return () => app.then(({ unmount }) => unmount(host.parentElement));
}
