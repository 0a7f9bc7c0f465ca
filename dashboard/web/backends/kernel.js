// @ts-check
// A notebook's transport: messages to the widget's own object in the kernel (hosts/notebook.py).

import { Refusal } from "./calls.js";
import { fromFrame } from "./wire.js";

/**
 * @typedef {object} Comm  What we use of anywidget's model.
 * @property {(name: string) => DataView<ArrayBuffer>} get
 * @property {(message: object, callbacks: undefined, buffers: ArrayBuffer[]) => void} send
 * @property {(event: string, listener: (...given: any[]) => void) => void} on
 */

const PATIENCE = 2000; // milliseconds
// Jupyter closes the kernel's connection on a message of over 10 MiB.
const MAX_MEGABYTES = 10;

/** @param {DataView<ArrayBuffer>} view */
export const fromView = ({ buffer, byteOffset, byteLength }) =>
  fromFrame(buffer.slice(byteOffset, byteOffset + byteLength));

/**
 * @param {Comm} comm @param {(isWaiting: boolean) => void} tell  A kernel is silent while a cell runs.
 * @returns {import("./calls.js").Transport}
 */
export function kernelTransport(comm, tell) {
  /** @type {Map<string, (outcome: any) => void>} */
  const unanswered = new Map();
  comm.on("msg:custom", (id, [frame]) => unanswered.get(id)?.(fromView(frame)));

  return {
    async send(call, request, file) {
      if (file && file.byteLength > MAX_MEGABYTES * 1e6)
        throw new Refusal({ code: "file_too_large", details: { megabytes: MAX_MEGABYTES } });
      // Not a count, since every view of one widget hears every answer.
      const id = Math.random().toString(36);
      const timer = setTimeout(tell, PATIENCE, true);
      const { reply, error } = await new Promise((resolve) => {
        unanswered.set(id, resolve);
        comm.send({ id, call, request }, undefined, file ? [file] : []);
      });
      unanswered.delete(id);
      clearTimeout(timer);
      tell(false);
      if (error) throw new Refusal(error);
      return reply;
    },
  };
}
