// @ts-check

/** Lists and plain objects are compared by their contents, and all else by identity.
 * @param {any} a @param {any} b @returns {boolean} */
export function same(a, b) {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((each, n) => same(each, b[n]));
  if (a?.constructor !== Object || b?.constructor !== Object) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => same(a[name], b[name]));
}
