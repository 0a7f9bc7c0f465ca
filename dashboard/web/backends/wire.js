// @ts-check
// Messages as JSON with arrays beside it. wire.py is the other side.

/** @type {Record<string, any>} Half precision stays as its bits; see `fromHalf`. */
const TYPES = { float32: Float32Array, float16: Uint16Array, uint8: Uint8Array };

/**
 * An array comes back as nested lists, whose innermost are typed arrays or images.
 * @param {string} text @param {ArrayBuffer[]} buffers
 */
export function unpack(text, buffers) {
  return JSON.parse(text, (_, value) =>
    value?.$buffer === undefined
      ? value
      : nested(new TYPES[value.type](buffers[value.$buffer]), value.shape, value.isImages),
  );
}

/** @param {Float32Array} data @param {number[]} shape @param {boolean} isImages @returns {any} */
function nested(data, [count, ...inner], isImages) {
  if (isImages && inner.length === 2)
    return { width: inner[1], height: inner[0], channels: count, data };
  if (!inner.length) return data;
  const size = data.length / count;
  const parts = [];
  for (let n = 0; n < count; n++)
    parts.push(nested(data.subarray(n * size, (n + 1) * size), inner, isImages));
  return parts;
}

/** @param {ArrayBuffer} frame  The JSON and then each buffer, each after its length. */
export function fromFrame(frame) {
  const parts = [];
  for (let at = 0; at < frame.byteLength; ) {
    const end = at + 4 + new DataView(frame).getUint32(at, true);
    parts.push(frame.slice(at + 4, end));
    at = end;
  }
  return unpack(new TextDecoder().decode(parts[0]), parts.slice(1));
}

/** @param {string} text @param {ArrayBuffer} file */
export function toFrame(text, file) {
  const parts = [new TextEncoder().encode(text), file];
  return new Blob(parts.flatMap((part) => [Uint32Array.of(part.byteLength), part]));
}

/** The number that 16 bits stand for. @param {number} bits */
export function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}
