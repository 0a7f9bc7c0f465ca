// @ts-check
// A PDF in which each page is one picture. It needs no fonts, so any language will do.

import { rasterize } from "./downloads.js";

const SHARPNESS = 2; // pixels for each unit of a drawing
const QUALITY = 0.92;

/** @param {SVGElement[]} drawings @returns {Promise<Blob>} */
export async function pdfOf(drawings) {
  // Objects are numbered from 1. After these two, each page has three.
  const pageNumber = (/** @type {number} */ n) => 3 + 3 * n;
  const pages = drawings.map((_, n) => `${pageNumber(n)} 0 R`).join(" ");
  /** @type {BlobPart[][]} */
  const objects = [
    ["<</Type/Catalog/Pages 2 0 R>>"],
    [`<</Type/Pages/Count ${drawings.length}/Kids[${pages}]>>`],
  ];
  /** @param {string} entries @param {Blob} content */
  const stream = (entries, content) => [
    `<<${entries}/Length ${content.size}>>\nstream\n`,
    content,
    "\nendstream",
  ];

  for (const [n, drawing] of drawings.entries()) {
    const { canvas } = await rasterize(drawing, SHARPNESS);
    const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
    const [width, height] = [canvas.width / SHARPNESS, canvas.height / SHARPNESS];
    const [contents, picture] = [1, 2].map((after) => `${pageNumber(n) + after} 0 R`);
    const size = `/Width ${canvas.width}/Height ${canvas.height}`;
    objects.push(
      [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]`,
        `/Contents ${contents}/Resources<</XObject<</Picture ${picture}>>>>>>`,
      ],
      stream("", new Blob([`${width} 0 0 ${height} 0 0 cm /Picture Do`])),
      stream(
        `/Subtype/Image${size}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode`,
        jpeg,
      ),
    );
  }

  // The file ends with a table of where each object starts.
  let [file, table] = [new Blob(["%PDF-1.4\n"]), "0000000000 65535 f \n"];
  for (const [n, parts] of objects.entries()) {
    table += `${String(file.size).padStart(10, "0")} 00000 n \n`;
    file = new Blob([file, `${n + 1} 0 obj\n`, ...parts, "\nendobj\n"]);
  }
  const count = objects.length + 1;
  const trailer = `trailer\n<</Size ${count}/Root 1 0 R>>\nstartxref\n${file.size}\n%%EOF\n`;
  return new Blob([file, `xref\n0 ${count}\n`, table, trailer]);
}
