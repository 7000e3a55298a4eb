// The snapshots that came in the page's head, so that the first score need not wait for a socket.

/** @import { WatchOptions } from "../scorewire.js" */

const opening = JSON.parse(globalThis.document?.getElementById("opening")?.textContent ?? "{}");

/**
 * The options for a watch. Only a stream's first watch gets the page's snapshot, and only if it has the same
 * delay: the server cannot know of a delay that the browser remembers.
 * @param {"match" | "matches"} stream @param {number} delay @returns {WatchOptions}
 */
export function watchOptions(stream, delay) {
  const snapshot = opening.delay === delay ? opening[stream] : undefined;
  delete opening[stream];
  return { delay, snapshot };
}
