// @ts-check
// What every part of the routing page asks about.

import { inked } from "../../draw/source.js";
import { context } from "../../shell/context.js";
import { follow } from "../../shell/follow.js";
import { update, view } from "../../shell/store.js";
import { askWithVotes, votes } from "../../shell/votes.js";
import { chooseOutput } from "../../widgets/capsule.js";

export const iterations = () =>
  Math.min(view.iterations ?? context.model.iterations, context.setup.limits.iterations);

export const iteration = () => Math.min(view.iteration ?? Infinity, iterations() - 1);

/** Null while the canvas is empty. */
export function scene() {
  const subject = votes.file ? { votes: votes.file.digest } : inked() && { source: inked() };
  const { whatIf, voter, output } = view;
  return (
    subject && {
      ...subject,
      iterations: iterations(),
      iteration: iteration(),
      whatIf,
      voter,
      output,
    }
  );
}

/**
 * @param {string} kind @param {() => boolean} isOpen @param {(reply: any) => unknown} show
 * @param {() => object} [more]  Further fields of the request.
 */
export function followScene(kind, isOpen, show, more = () => ({})) {
  const request = () => (isOpen() && scene() ? { ...scene(), ...more() } : null);
  follow(kind, request, show, { via: askWithVotes });
}

/** A click on a chart. @param {(number | null)[]} pair */
export function pick([voter, output]) {
  if (output !== null) chooseOutput(output, voter === null ? {} : { voter });
  else update({ voter });
}
