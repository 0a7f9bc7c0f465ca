// @ts-check
// Following a run as it trains: which frame is wanted, which is shown, and whether it plays.

import { clamp } from "../../maths/numbers.js";
import { follow } from "../../state/follow.js";
import { knob } from "../../state/knobs.js";

/** @typedef {ReturnType<typeof followRun>} Training */

const ASK_EVERY = 250; // milliseconds. The server stops a run that nobody asks for
const LEAST_PACE = 500; // milliseconds for each frame, if it is there already
const THE_END = 99; // a frame past the last

/** @param {import("../../state/lab.js").Lab} lab @param {() => import("./choices.js").Choices} choices */
export function followRun(lab, choices) {
  const { view, update, watch, refresh } = lab.store;
  const wanted = knob(lab, "train.frame", 0, 0, THE_END);
  const key = () => JSON.stringify(choices());
  let [isPlaying, asked, shownAt, losses] = [false, 0, 0, 0];

  const reply = follow(
    lab,
    () => ({ choices: choices(), frame: isPlaying ? THE_END : wanted.get(), asked, losses }),
    async ({ choices, frame, losses }) => {
      try {
        return {
          of: JSON.stringify(choices),
          losses,
          ...(await lab.backend.train({ choices, frame })),
        };
      } catch (error) {
        // Go back to what is there, and then say why. A change of view would take the notice away.
        if (frame > 0) goTo(Math.max(view.curves.seen.length - 1, 0));
        throw error;
      }
    },
  );
  /** Null until the answer is for the present choices. */
  const run = () => (reply()?.of === key() && reply()?.losses === losses ? reply() : null);
  const last = () => (reply()?.steps.length ?? THE_END + 1) - 1;
  const position = () => Math.min(wanted.get(), last());
  const shown = () => Math.min(position(), (run()?.frames.length ?? 1) - 1);
  /** Whether it wants a frame that is not there yet. */
  const isWaiting = () => (run()?.frames.length ?? Infinity) <= (isPlaying ? last() : position());

  /** @param {number} frame */
  function goTo(frame) {
    isPlaying = false;
    wanted.set(clamp(frame, 0, last()));
  }

  function tick() {
    const isDue = performance.now() - shownAt >= LEAST_PACE;
    if (isPlaying && isDue && position() + 1 < (run()?.frames.length ?? 0)) {
      shownAt = performance.now();
      isPlaying = position() + 1 < last();
      wanted.set(position() + 1);
    }
    if (isWaiting() || (isPlaying && !run())) {
      asked++;
      refresh();
    }
  }
  const timer = setInterval(tick, ASK_EVERY);
  lab.signal.addEventListener("abort", () => clearInterval(timer));

  /** A run that has begun becomes the last run. @param {string} of */
  function startAfresh(of) {
    const { before, ...ended } = view.curves;
    update({ curves: { of, seen: [], before: ended.seen.length > 1 ? ended : before } });
  }
  watch(
    () => [key(), run()?.frames.slice(0, shown() + 1), view.curves],
    () => {
      const seen = run()?.frames.slice(0, shown() + 1) ?? [];
      if (view.curves.of !== key()) startAfresh(key());
      else if (seen.length > view.curves.seen.length) update({ curves: { ...view.curves, seen } });
    },
  );

  return {
    run,
    position,
    goTo,
    isWaiting,
    /** The steps of all frames. */
    steps: () => reply()?.steps ?? null,
    /** The network that is shown. */
    frame: () => run()?.frames[shown()] ?? null,
    isPlaying: () => isPlaying,
    isAtEnd: () => position() === last(),
    playOrPause() {
      if (isPlaying || isWaiting()) return goTo(shown());
      if (position() === last()) wanted.set(0);
      isPlaying = true;
      refresh();
    },
    /** For when the server has dropped the run. Asking for it again trains it again. */
    regain() {
      losses++;
      refresh();
    },
    reset() {
      goTo(0);
      startAfresh(key());
    },
  };
}
