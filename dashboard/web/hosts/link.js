// @ts-check
// Runs modules that came as text. hosts/linking.py lists them, and says why.

/**
 * A blob's address has no folder, so each import is pointed at the blob that was made before it.
 * @param {[string, string][]} modules  Paths and sources, with the entry module last.
 */
export function link(modules) {
  const addresses = new Map();
  let address = "";
  for (const [path, source] of modules) {
    const linked = source.replace(/"linked:(.+?)"/g, (_, name) => `"${addresses.get(name)}"`);
    const named = `${linked}\n//# sourceURL=capsule-lab/${path}`; // for the browser's debugger
    address = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
    addresses.set(path, address);
  }
  return import(address).finally(() => addresses.forEach(URL.revokeObjectURL));
}
