// Which finished matches the console lists: the latest, and older ones page by page.

import { call, oneAtATime } from "./api.js";
import { learn, reread } from "./known.js";

/** @import { Match } from "../../scorewire.js" */

const PAGE = 50;
const LARGEST_PAGE = 500;

export let finished = { ids: /** @type {Set<string>} */ (new Set()), hasMore: false, isLoaded: false };
let wanted = PAGE;

export const loadFinished = oneAtATime(async () => {
  /** @type {Match[]} */
  const matches = [];
  let hasMore = true;
  while (hasMore && matches.length < wanted) {
    const before = matches.length ? `&before=${matches.at(-1)?.start_order}` : "";
    const limit = Math.min(LARGEST_PAGE, wanted - matches.length);
    const page = await call("GET", `api/matches?status=finished&limit=${limit}${before}`);
    matches.push(...page.matches);
    hasMore = Boolean(page.next);
  }
  const ids = new Set(matches.map((match) => match.id));
  for (const id of finished.ids) if (!ids.has(id)) reread(id).catch(() => {});
  finished = { ids, hasMore, isLoaded: true };
  learn(matches);
});

export function loadOlder() {
  wanted += PAGE;
  return loadFinished();
}
