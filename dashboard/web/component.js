// @ts-check
// Streamlit runs this inline, where relative imports fail. All else loads from the app's own route.

/** @param {import("./shell/mount.js").Host} host */
export default function (host) {
  const shell = import(`${location.origin}${host.data.base}lab/web/shell/mount.js`);
  shell.then(({ mount }) => mount(host));
  return () => shell.then(({ unmount }) => unmount(host.parentElement));
}
