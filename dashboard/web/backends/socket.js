// @ts-check
// The app's transport: a WebSocket that reconnects by itself, and asks again what went unanswered.

import { Refusal } from "./calls.js";
import { fromFrame, toFrame } from "./wire.js";

const SILENCE = 1500; // milliseconds without an answer before a ping, and again before giving up
const PING = JSON.stringify({ id: 0, call: "ping" });
const TOO_LARGE = 1009; // the code with which a server closes on a frame past its limit

/** At random around the given time, so that a room does not come back all at once. */
const pause = (/** @type {number} */ milliseconds) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds * (0.5 + Math.random())));

/**
 * @param {URL} routes  Where the app's own routes begin.
 * @param {(state: "open" | "busy" | "lost") => void} tell
 * @returns {import("./calls.js").Transport}
 */
export function socketTransport(routes, tell) {
  /** @type {Map<number, {frame: string | Blob, resolve: Function, reject: Function}>} */
  const unanswered = new Map();
  let socket = connect();
  let [lastId, failures, watchdog] = [0, 0, 0];
  // A long answer on a slow line looks like silence, so each time that we give up we wait longer.
  let patience = SILENCE;

  function connect() {
    const opened = new WebSocket(new URL("live", routes).href.replace("http", "ws"));
    opened.binaryType = "arraybuffer";
    opened.onopen = () => {
      for (const { frame } of unanswered.values()) opened.send(frame);
      if (!unanswered.size) tell("open");
      listen();
    };
    opened.onmessage = (event) => {
      if (failures) tell("open");
      failures = 0;
      const { id, reply, error } = fromFrame(event.data);
      const asker = unanswered.get(id);
      unanswered.delete(id);
      if (!unanswered.size) patience = SILENCE;
      listen();
      if (error) asker?.reject(new Refusal(error));
      else asker?.resolve(reply);
    };
    opened.onclose = ({ code }) => {
      for (const [id, { frame, reject }] of code === TOO_LARGE ? unanswered : []) {
        if (frame instanceof Blob && unanswered.delete(id))
          reject(new Refusal({ code: "upload_failed" }));
      }
      reconnect();
    };
    return opened;
  }

  async function reconnect() {
    clearTimeout(watchdog);
    Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    tell("lost");
    await pause(Math.min(100 * 2 ** failures++, 2000));
    socket = connect();
    listen();
  }

  /** A network can fall silent without closing the socket. Bytes still leaving are a sign of life. */
  function listen(pinged = false) {
    clearTimeout(watchdog);
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen && !unanswered.size) return;
    const unsent = socket.bufferedAmount;
    watchdog = window.setTimeout(() => {
      if (socket.bufferedAmount && socket.bufferedAmount < unsent) return listen();
      if (!pinged) {
        if (socket.readyState === WebSocket.OPEN) socket.send(PING);
        return listen(true);
      }
      patience = Math.min(2 * patience, 20 * SILENCE);
      reconnect();
    }, patience);
  }

  /** @param {number} id @param {string | Blob} frame */
  const exchange = (id, frame) =>
    new Promise((resolve, reject) => {
      unanswered.set(id, { frame, resolve, reject });
      if (socket.readyState === WebSocket.OPEN) socket.send(frame);
      if (unanswered.size === 1 && socket.readyState <= WebSocket.OPEN) listen();
    });

  return {
    async send(call, request, file) {
      for (;;) {
        const text = JSON.stringify({ id: ++lastId, call, request });
        try {
          return await exchange(lastId, file ? toFrame(text, file) : text);
        } catch (error) {
          if (!(error instanceof Refusal && error.code === "busy")) throw error;
          tell("busy");
          await pause(600);
          tell("open");
        }
      }
    },
    // Unlike `fetch`, this tells how far an upload has come.
    picture: (file, model, signal, progress) =>
      new Promise((resolve, reject) => {
        const upload = Object.assign(new XMLHttpRequest(), { responseType: "json" });
        upload.open("POST", new URL(`picture?${new URLSearchParams({ model })}`, routes));
        upload.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
        upload.onloadend = () => {
          const { reply, error = { code: "upload_failed" } } = upload.response ?? {};
          if (reply) resolve(reply);
          else reject(new Refusal(error));
        };
        signal.addEventListener("abort", () => upload.abort());
        upload.send(file);
      }),
  };
}
