// @ts-check
// Small images, and the text in which a view holds one.

/**
 * @typedef {{width: number, height: number, channels: number, data: Uint8Array}} Image
 *   Grey, or red, green and blue. The bytes go channel by channel and then row by row, as in torch.
 */

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** @param {Uint8Array} bytes */
export const base64Of = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Links hold a sample or a picture as a grey square in base 64, with no size beside it.
 * @param {string} pixels @returns {Image} */
export function imageOf(pixels) {
  const data = bytesOf(pixels);
  const side = Math.sqrt(data.length);
  return { width: side, height: side, channels: 1, data };
}

/** @param {number} width @param {number} height @param {(x: number, y: number) => number} levelAt
 * @returns {Image} */
export function greyImage(width, height, levelAt) {
  const data = new Uint8Array(width * height).map((_, at) =>
    levelAt(at % width, Math.floor(at / width)),
  );
  return { width, height, channels: 1, data };
}

/** @param {number} width @param {number} height
 * @param {(x: number, y: number) => number[]} colourAt  Red, green and blue. @returns {Image} */
export function colourImage(width, height, colourAt) {
  const area = width * height;
  const data = new Uint8Array(3 * area);
  for (let at = 0; at < area; at++) {
    const colour = colourAt(at % width, Math.floor(at / width));
    for (let channel = 0; channel < 3; channel++) data[channel * area + at] = colour[channel];
  }
  return { width, height, channels: 3, data };
}

/** Of the first channel. @param {Image} image @param {number} x @param {number} y */
export const levelAt = ({ width, data }, x, y) => data[y * width + x];
