// @ts-check
// Numbers with a shape, as the graphs take and give them.

/** @param {number[]} sizes */
export const product = (sizes) => sizes.reduce((all, size) => all * size, 1);

export class Tensor {
  isImages = false;

  /** @param {Float32Array | Int32Array | Uint16Array | Uint8Array} data  The last axis varies fastest.
   * @param {readonly number[]} shape */
  constructor(data, shape) {
    this.data = data;
    this.shape = [...shape];
  }

  /** @param {number[]} shape */
  static zeros = (shape) => new Tensor(new Float32Array(product(shape)), shape);

  /** Tensors of one shape, along a new first axis. @param {Tensor[]} tensors */
  static stack(tensors) {
    const all = Tensor.zeros([tensors.length, ...tensors[0].shape]);
    for (const [n, { data }] of tensors.entries()) all.data.set(data, n * data.length);
    return all;
  }

  get length() {
    return this.shape[0];
  }

  /** One entry of the first axis, which shares its numbers with this. @param {number} n */
  at(n) {
    const [, ...inner] = this.shape;
    const [size, index] = [product(inner), n < 0 ? n + this.length : n];
    return new Tensor(this.data.subarray(index * size, (index + 1) * size), inner);
  }

  entries() {
    return Array.from({ length: this.length }, (_, n) => this.at(n));
  }

  /** A copy of some entries. @param {number[]} indices */
  pick(indices) {
    return Tensor.stack(indices.map((n) => this.at(n)));
  }

  /** With axes of length 1 in front. */
  lifted(axes = 1) {
    return new Tensor(this.data, [...Array(axes).fill(1), ...this.shape]);
  }

  copy() {
    return new Tensor(this.data.slice(), this.shape);
  }

  /** Images in [0, 1], (…, H, W), as grey bytes. @param {number[]} leading  The axes to keep. */
  pictures(...leading) {
    const levels = new Uint8ClampedArray(this.data.length); // which rounds as PyTorch does
    for (let at = 0; at < levels.length; at++) levels[at] = Math.fround(this.data[at] * 255);
    const shape = [...leading, 1, ...this.shape.slice(-2)];
    return Object.assign(new Tensor(new Uint8Array(levels.buffer), shape), { isImages: true });
  }

  /** The same for one image of (3, H, W). */
  colourPicture() {
    return Object.assign(this.pictures(), { shape: this.shape });
  }
}

/** A message as `unpack` in backends/wire.js reads it. Its buffers are copies. @param {unknown} message */
export function pack(message) {
  /** @type {ArrayBuffer[]} */
  const buffers = [];
  const text = JSON.stringify(message, (_, value) => {
    if (!(value instanceof Tensor)) return value;
    const type = { 1: "uint8", 2: "float16", 4: "float32" }[value.data.BYTES_PER_ELEMENT];
    const { shape, isImages } = value;
    return { $buffer: buffers.push(value.data.slice().buffer) - 1, type, shape, isImages };
  });
  return { text, buffers };
}
