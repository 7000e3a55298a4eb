// The console's store of matches.

import { matchStore } from "../store.js";
import { request } from "./api.js";
import { matchName } from "./words.js";

export const store = matchStore(request);
export const { matches: known, deleted, learn, reread } = store;
/** @type {Set<string>} */
const askedFor = new Set();

/** A match as it is known, or else from the server. @param {string} id */
export const findMatch = async (id) => known.get(id) ?? reread(id);

/** A match's name, or its id until the server has told of it. @param {string} id */
export function nameOf(id) {
  const match = known.get(id);
  if (match) return matchName(match);
  if (!askedFor.has(id)) reread(id).catch(() => {});
  askedFor.add(id);
  return id;
}
