// @ts-check
// What the board shows, in words. maths/board.js chooses each claim by this digit's own numbers.

import { claimsOf } from "../../maths/board.js";
import { chosenIteration, inked } from "../../state/digit.js";
import { sentence, useLab } from "../../ui/h.js";

/** @param {import("../../state/lab.js").Lab} lab @param {string} table  Of the catalogue.
 * @param {import("../../maths/board.js").Claim[]} claims */
export const said = ({ rich }, table, claims) =>
  claims.map(([key, values]) => [rich(`${table}.${key}`, values), " "]);

/** @param {{guesses: import("./guesses.js").Guesses | null}} props */
export function Sentence({ guesses }) {
  const lab = useLab();
  if (!guesses) return sentence(!inked(lab) && lab.t("home.empty"));
  const claims = claimsOf(guesses, chosenIteration(lab, guesses.trace));
  return sentence(said(lab, "agreement.says", claims));
}
