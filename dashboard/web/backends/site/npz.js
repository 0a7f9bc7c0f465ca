// @ts-check
// NumPy's .npy and .npz files, as npz.py reads them. fflate does the zipping.

import { range } from "../../maths/numbers.js";
import { Refusal } from "../calls.js";
import { fromHalf } from "../wire.js";
import { BUILD } from "./files.js";
import { product } from "./tensor.js";

/**
 * @typedef {{values: ArrayLike<any>, shape: number[], strides: number[]}} Stored  An array, or a view
 *   of one: entry (a, b, …) is values[a · strides[0] + b · strides[1] + …].
 * @typedef {Awaited<ReturnType<typeof openArchive>>} Archive
 */

const MAGIC = "\x93NUMPY";
const zipping = () => import(new URL("vendor/fflate.js", BUILD).href);
const latin = (/** @type {Uint8Array} */ bytes) => String.fromCharCode(...bytes);

/** By NumPy's letter and width. @type {Record<string, (from: DataView, at: number, little: boolean) => number>} */
const READERS = {
  f2: (from, at, little) => half(from.getUint16(at, little)),
  f4: (from, at, little) => from.getFloat32(at, little),
  f8: (from, at, little) => from.getFloat64(at, little),
  b1: (from, at) => from.getUint8(at),
  i1: (from, at) => from.getInt8(at),
  i2: (from, at, little) => from.getInt16(at, little),
  i4: (from, at, little) => from.getInt32(at, little),
  i8: (from, at, little) => Number(from.getBigInt64(at, little)),
  u1: (from, at) => from.getUint8(at),
  u2: (from, at, little) => from.getUint16(at, little),
  u4: (from, at, little) => from.getUint32(at, little),
  u8: (from, at, little) => Number(from.getBigUint64(at, little)),
};
/** @type {Record<string, string>} */
const TYPE_NAMES = { b: "bool", c: "complex", O: "object", U: "str", S: "bytes", V: "void" };

/** Weights are finite, but a file's numbers need not be. @param {number} bits */
function half(bits) {
  if ((bits & 0x7c00) !== 0x7c00) return fromHalf(bits);
  return bits & 1023 ? Number.NaN : fromHalf(bits) * Infinity;
}

/** The strides of an array whose last axis varies fastest. @param {number[]} shape */
export const stridesOf = (shape) => shape.map((_, axis) => product(shape.slice(axis + 1)));

/** @param {string} name @param {number} count @param {number} width @param {number} limit */
export function tooLarge(name, count, width, limit) {
  const megabytes = Math.ceil((count * width) / 1e6);
  return new Refusal({ code: "votes_too_large", details: { name, count, megabytes, limit } });
}

/** @template T @param {() => T} read */
function refusingDamage(read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal({ code: "not_npz" });
  }
}

/** A bare .npy counts as an archive that holds u_hat alone.
 * @param {ArrayBuffer} content @param {number} mostBytes  Of all that is unpacked. */
export async function openArchive(content, mostBytes) {
  const [{ unzipSync }, bytes] = [await zipping(), new Uint8Array(content)];
  const isBare = latin(bytes.subarray(0, MAGIC.length)) === MAGIC;
  /** @type {Map<string, number>} */
  const sizes = new Map(isBare ? [["u_hat.npy", bytes.length]] : []);
  const list = (/** @type {any} */ file) => !sizes.set(file.name, file.originalSize);
  if (!isBare) refusingDamage(() => unzipSync(bytes, { filter: list }));
  let bytesLeft = mostBytes;

  return {
    names: [...sizes.keys()].map((name) => name.replace(/\.npy$/, "")),
    /** @param {string} name @param {string} kinds  NumPy's letters for the types that it may have. */
    array(name, kinds) {
      const [wanted, size] = [`${name}.npy`, sizes.get(`${name}.npy`)];
      if (size === undefined) return null;
      if (size > bytesLeft)
        throw tooLarge(name, Math.floor(size / 4), 4, Math.floor(bytesLeft / 4));
      bytesLeft -= size;
      const filter = (/** @type {any} */ file) => file.name === wanted;
      return refusingDamage(() =>
        parsed(isBare ? bytes : unzipSync(bytes, { filter })[wanted], name, kinds),
      );
    },
  };
}

/** @param {Uint8Array} file @param {string} name @param {string} kinds @returns {Stored} */
function parsed(file, name, kinds) {
  const from = new DataView(file.buffer, file.byteOffset, file.length);
  if (latin(file.subarray(0, MAGIC.length)) !== MAGIC) throw new RangeError("not an array");
  const [skip, length] =
    file[6] === 1 ? [10, from.getUint16(8, true)] : [12, from.getUint32(8, true)];
  const [header, start] = [latin(file.subarray(skip, skip + length)), skip + length];
  const [, order, kind = "V", digits] = header.match(/'descr': *'([<>|=])(\w)(\d*)/) ?? [];
  const [, sides] = /** @type {string[]} */ (header.match(/'shape': *\(([\d, L]*)\)/));
  const shape = sides.match(/\d+/g)?.map(Number) ?? [];
  const read = READERS[kind + digits];
  if (!kinds.includes(kind) || !(read || "US".includes(kind))) {
    const type = TYPE_NAMES[kind] ?? kind + digits;
    throw new Refusal({ code: "votes_type", details: { name, type } });
  }

  const [little, width] = [order !== ">", Number(digits) * (kind === "U" ? 4 : 1)];
  const count = product(shape);
  if (start + count * Math.max(width, Number(count > 1)) > file.length)
    throw new RangeError("cut short");
  /** @param {number} at */
  const text = (at) =>
    kind === "S"
      ? new TextDecoder().decode(file.subarray(at, at + width))
      : range(width / 4)
          .map((n) => String.fromCodePoint(from.getUint32(at + 4 * n, little)))
          .join("");
  const values = read
    ? new (kind === "f" ? Float32Array : Float64Array)(count).map((_, n) =>
        read(from, start + n * width, little),
      )
    : range(count).map((n) => text(start + n * width).replace(/\0+$/, ""));
  const isFortran = /'fortran_order': *True/.test(header);
  const strides = isFortran ? stridesOf(shape.toReversed()).reverse() : stridesOf(shape);
  return { values, shape, strides };
}

/** @typedef {import("./tensor.js").Tensor | string | string[] | number | number[] | boolean} Writable
 *   Plain numbers are whole, and an empty list is one of text. */

/** @param {Record<string, Writable>} arrays @returns {Promise<Uint8Array>} */
export async function archiveBytes(arrays) {
  const files = Object.entries(arrays).map(([name, value]) => [`${name}.npy`, npyBytes(value)]);
  return (await zipping()).zipSync(Object.fromEntries(files), { level: 0 });
}

/** @param {Writable} value */
function npyBytes(value) {
  const { type, shape, data } = typed(value);
  const sides = shape.map((side) => `${side},`).join("");
  const words = `{'descr': '${type}', 'fortran_order': False, 'shape': (${sides}), }`;
  const header = `${words.padEnd(Math.ceil((words.length + 11) / 64) * 64 - 11)}\n`;
  const start = `${MAGIC}\x01\0${String.fromCharCode(header.length % 256, header.length >> 8)}`;
  const file = new Uint8Array(start.length + header.length + data.byteLength);
  file.set(Array.from(start + header, (letter) => letter.charCodeAt(0)));
  file.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), 10 + header.length);
  return file;
}

/** @param {Writable} value */
function typed(value) {
  if (typeof value === "boolean") return { type: "|b1", shape: [], data: Uint8Array.of(+value) };
  if (typeof value === "object" && "data" in value) return { ...value, type: "<f4" };
  const [entries, shape] = Array.isArray(value) ? [value, [value.length]] : [[value], []];
  if (typeof entries[0] === "number")
    return { type: "<i8", shape, data: BigInt64Array.from(entries.map(BigInt)) };
  const texts = entries.map((text) => Array.from(`${text}`, (one) => one.codePointAt(0) ?? 0));
  const width = Math.max(1, ...texts.map(({ length }) => length));
  const data = new Uint32Array(width * texts.length);
  for (const [n, text] of texts.entries()) data.set(text, n * width);
  return { type: `<U${width}`, shape, data };
}
