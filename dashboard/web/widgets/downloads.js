// @ts-check

import { h } from "../shell/dom.js";
import { bytesOf } from "./image.js";

/** Save a file that the server made. @param {{name: string, content: string}} file */
export function save({ name, content }) {
  const href = URL.createObjectURL(new Blob([bytesOf(content)]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
