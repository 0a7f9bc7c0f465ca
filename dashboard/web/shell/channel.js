// @ts-check
// The WebSocket to the model. It reconnects by itself, and asks again whatever went unanswered.

import { context } from "./context.js";
import { view } from "./store.js";

export class Refusal extends Error {
  /** @param {{code: string, message?: string, details?: Record<string, string | number>}} error */
  constructor({ code, message, details = {} }) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** Fires "open", "close" and "busy". */
export const connection = new EventTarget();

/** @type {Map<number, {frame: string | Blob, resolve: (reply: any) => void, reject: Function}>} */
const unanswered = new Map();
/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
let failures = 0;

function connect() {
  const address = `${location.origin.replace("http", "ws")}${context.setup.base}lab/live`;
  socket = new WebSocket(address);
  socket.onopen = () => {
    for (const { frame } of unanswered.values()) socket?.send(frame);
    connection.dispatchEvent(new Event("open"));
  };
  socket.onmessage = (event) => {
    failures = 0;
    const { id, reply, error } = JSON.parse(event.data);
    const asker = unanswered.get(id);
    unanswered.delete(id);
    if (error) asker?.reject(new Refusal(error));
    else asker?.resolve(reply);
  };
  socket.onclose = () => {
    connection.dispatchEvent(new Event("close"));
    pause(Math.min(100 * 2 ** failures++, 2000)).then(connect);
  };
}

/** At random around the given time, so that a room does not come back all at once. */
const pause = (/** @type {number} */ milliseconds) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds * (0.5 + Math.random())));

/** @param {(id: number) => string | Blob} makeFrame @returns {Promise<any>} */
async function send(makeFrame) {
  if (!socket) connect();
  for (;;) {
    const id = ++lastId;
    const frame = makeFrame(id);
    try {
      return await new Promise((resolve, reject) => {
        unanswered.set(id, { frame, resolve, reject });
        if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
      });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "busy")) throw error;
      connection.dispatchEvent(new Event("busy"));
      await pause(600);
      connection.dispatchEvent(new Event("open"));
    }
  }
}

/** @param {string} kind @param {object} [fields] */
export function ask(kind, fields = {}) {
  const { setup, theme } = context;
  const request = { model: view.model, language: setup.language, theme, ...fields };
  return send((id) => JSON.stringify({ id, kind, request }));
}

/** @param {ArrayBuffer} file */
export function sendVotes(file) {
  return send((id) => {
    const header = new DataView(new ArrayBuffer(4));
    header.setUint32(0, id);
    return new Blob([header, file]);
  });
}
