// The latest that is known of each match, from the streams, the polls and the answers to calls.

import { call, codeOf } from "./api.js";
import { matchName } from "./words.js";

/** @import { BoardState, Match } from "../../scorewire.js" */

/** @type {Map<string, Match>} */
export const known = new Map();
/** A deleted match stays known, because its row keeps its place for a while. @type {Set<string>} */
export const deleted = new Set();
/** @type {Set<string>} */
const askedFor = new Set();
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onLearning = (listener) => listeners.push(listener);

/** @param {readonly Match[]} matches @param {boolean} certain They outrank a higher `seq`. */
export function learn(matches, certain = false) {
  for (const match of matches) {
    if (certain || (known.get(match.id)?.seq ?? 0) < match.seq) known.set(match.id, match);
    if (certain) deleted.delete(match.id);
  }
  for (const listener of listeners) listener();
}

/** @param {string} id */
export function learnDeleted(id) {
  deleted.add(id);
  learn([]);
}

/** Asks the server how a match stands now. @param {string} id @returns {Promise<Match>} */
export async function reread(id) {
  try {
    const match = await call("GET", `api/matches/${id}`);
    learn([match]);
    return match;
  } catch (error) {
    if (codeOf(error) === "not_found") learnDeleted(id);
    throw error;
  }
}

/** @param {BoardState} board */
export function learnBoard({ message, matches, finished, fixtures }) {
  if (!message) return;
  if (message.type !== "snapshot") return learn([message.match]);
  // A snapshot is certain, because the store may have been restored from a backup.
  const listed = [...matches, ...finished, ...fixtures];
  learn(listed, true);
  // One that it leaves out has been finished or deleted meanwhile.
  const ids = new Set(listed.map((match) => match.id));
  for (const { id, status } of known.values()) {
    if (status !== "finished" && !ids.has(id) && !deleted.has(id)) reread(id).catch(() => {});
  }
}

/** A match's name, or its id until the server has told of it. @param {string} id */
export function nameOf(id) {
  const match = known.get(id);
  if (match) return matchName(match);
  if (!askedFor.has(id)) reread(id).catch(() => {});
  askedFor.add(id);
  return id;
}
