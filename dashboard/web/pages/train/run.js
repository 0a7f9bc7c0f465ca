// @ts-check
// Following a run as it trains: which frame is wanted, and which is the latest that is there.

import { Refusal } from "../../backends/calls.js";
import { same } from "../../maths/same.js";
import { inked } from "../../state/digit.js";
import { knob } from "../../state/knobs.js";
import { useEffect, useFollow, useLab, useLast, useRef, useSignal } from "../../ui/h.js";
import { guessesOf } from "../../views/guesses/guesses.js";
import { choicesOf } from "./choices.js";

/**
 * @typedef {ReturnType<typeof useTraining>} Training
 * @typedef {import("../../backends/calls.js").Frame} Frame
 */

const ASK_EVERY = 250; // milliseconds. The server stops a run that nobody asks for
const THE_END = 99; // a frame past the last

export function useTraining() {
  const lab = useLab();
  const { view, act, isPlaying } = lab;
  const choices = choicesOf(lab);
  // The curves are drawn up to the farthest frame that was reached, so going back leaves them whole.
  const [wanted, reached] = ["frame", "reached"].map((name) =>
    knob(lab, `train.${name}`, 0, 0, THE_END),
  );
  /** How often the run was asked for again while it trained, and because the server had dropped it. */
  const [polls, losses] = [useSignal(0), useSignal(0)];
  const framesThere = useRef(1);

  const answer = useFollow(
    () => ({
      request: { choices: choicesOf(lab), frame: isPlaying.value ? THE_END : wanted.get() },
      ...{ polls: polls.value, losses: losses.value },
    }),
    async ({ request, losses }) => {
      try {
        return { choices: request.choices, losses, ...(await lab.backend.train(request)) };
      } catch (error) {
        // Go back to the frames that are there, or the next call would try again unasked.
        isPlaying.value = false;
        if (wanted.get() >= framesThere.current) wanted.set(framesThere.current - 1);
        throw error;
      }
    },
  );
  const reply = useLast(answer); // a refusal leaves the frames
  const run = reply && same(reply.choices, choices) ? reply : null;
  framesThere.current = run?.frames.length ?? 1;
  const last = (reply?.steps.length ?? THE_END + 1) - 1;
  const position = Math.min(wanted.get(), last);
  const latest = Math.min(position, framesThere.current - 1);
  const isWaiting = framesThere.current <= (isPlaying.value ? last : position);
  const seen = run?.frames.slice(0, Math.max(position, reached.get()) + 1) ?? [];

  useEffect(() => {
    if (!isWaiting) return;
    const timer = setInterval(() => polls.value++, ASK_EVERY);
    return () => clearInterval(timer);
  }, [isWaiting]);

  const subject = run && { choices, frame: run.frames[latest], losses: run.losses };
  const read = useFollow(
    () => subject && { ...subject, source: inked(lab) },
    async ({ source, ...of }) => {
      try {
        return { ...of, guesses: source && (await guessesOf(lab, source, of.frame.model)) };
      } catch (error) {
        const code = error instanceof Refusal && error.code;
        if (code === "no_ink") return { ...of, guesses: null };
        if (code !== "run_gone") throw error;
        losses.value++; // asking for the run trains it again
        return null;
      }
    },
  );

  /** Back to the untrained network, with these knobs. @param {Record<string, number>} knobs
   * @param {boolean} isCompared  Whether the run so far becomes the one to compare with. */
  function restart(knobs, isCompared) {
    isPlaying.value = false;
    const compared = { choices, frames: seen.map(measuresOf) };
    act({
      knobs: { ...view.knobs, ...knobs, [wanted.name]: 0, [reached.name]: 0 },
      ...(isCompared && seen.length > 1 && { comparedRun: compared }),
    });
  }

  return {
    ...{ choices, run, seen, position, latest, last, isWaiting },
    /** The steps of all frames. */
    steps: reply?.steps ?? [0],
    /** The network whose guesses are on the screen. Every step number on the page is its step. */
    shown: useLast(read),
    /** @param {number} frame */
    go(frame) {
      const farthest = Math.max(frame, latest, reached.get());
      act({ knobs: { ...view.knobs, [wanted.name]: frame, [reached.name]: farthest } });
    },
    /** @param {Record<string, number>} knobs */
    startOver: (knobs) => restart(knobs, true),
    // The same choices give the same run, so it would be a poor exchange for another.
    reset: () => restart({}, !view.comparedRun),
  };
}

/** Rounded, since links hold them. @param {Frame} frame */
function measuresOf({ step, loss, accuracy, coupling }) {
  const rounded = (/** @type {number} */ value) => Number(value.toFixed(4));
  return { step, loss: rounded(loss), accuracy: rounded(accuracy), coupling: rounded(coupling) };
}
