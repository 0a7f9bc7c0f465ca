// @ts-check
// The steps that the reader has seen. Unlike the view, they outlast the tab.

const KEY = "capsule-lab/story";

/** The latest last. */
export function seenSteps() {
  try {
    return localStorage.getItem(KEY)?.split(" ") ?? [];
  } catch {
    return []; // blocked in an embedded frame
  }
}

/** @param {string} name */
export function markSeen(name) {
  try {
    localStorage.setItem(KEY, [...seenSteps().filter((each) => each !== name), name].join(" "));
  } catch {} // blocked, or full
}
