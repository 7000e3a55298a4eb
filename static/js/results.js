// The board's results. Its stream has only the last 12, so the rest of the viewer's day is fetched.

import { ROOT } from "./address.js";
import { midnight } from "./format.js";
import { serverNow } from "./time.js";

/** @import { BoardState, Match } from "../scorewire.js" */

const ON_THE_STREAM = 12;
const RETRY_MS = 5_000;

/** @param {Match} match */
export const finishedAt = (match) => Date.parse(match.finished_at ?? match.started_at);

/** @param {number} since @param {number} until */
async function fetchResults(since, until) {
  /** @type {Match[]} */
  const found = [];
  for (let before = ""; ; ) {
    const answer = await fetch(new URL(`api/matches?status=finished&limit=200${before}`, ROOT).href);
    /** @type {{ matches: Match[], next: string | null }} */
    const { matches, next } = await answer.json();
    const recent = matches.filter((match) => finishedAt(match) >= since);
    found.push(...recent.filter((match) => finishedAt(match) <= until));
    if (!next || !recent.length) return found;
    before = `&before=${matches.at(-1)?.start_order}`;
  }
}

/** `take` gets each of the board's states. `onFetched` is called when `list()` has grown. @param {() => void} onFetched */
export function dayResults(onFetched) {
  /** The latest that is known of each match, finished or not. @type {Map<string, Match>} */
  let known = new Map();
  /** The ids of the matches that finished last, in that order. @type {string[]} */
  let finishes = [];

  /** Only results older than the stream's, since a newer one would come ahead of the spoiler delay. @param {Match} oldest */
  async function fetchOlder(oldest, into = known) {
    const since = midnight(serverNow());
    if (into !== known || finishedAt(oldest) < since) return;
    try {
      for (const match of await fetchResults(since, finishedAt(oldest))) if (!into.has(match.id)) into.set(match.id, match);
      onFetched();
    } catch {
      setTimeout(() => fetchOlder(oldest, into), RETRY_MS);
    }
  }

  return {
    /** @param {BoardState} state */
    take({ message, matches, finished }) {
      if (message?.type === "update") {
        const { id, status } = message.match;
        if (status === "finished" && known.get(id)?.status !== status) finishes = [...finishes.slice(-ON_THE_STREAM), id];
        known.set(id, message.match);
      }
      if (message?.type !== "snapshot") return;
      finishes = [];
      known = new Map([...matches, ...finished].map((match) => [match.id, match]));
      if (finished.length >= ON_THE_STREAM) fetchOlder(finished[finished.length - 1]);
    },
    /** The results from `since` on, the latest first. @param {number} since */
    list(since) {
      for (const [id, match] of known) if (match.status === "finished" && finishedAt(match) < since - 86_400_000) known.delete(id);
      const results = [...known.values()].filter((match) => match.status === "finished" && finishedAt(match) >= since);
      // Times are in whole seconds, so two may be equal.
      return results.sort((a, b) => finishedAt(b) - finishedAt(a) || finishes.lastIndexOf(b.id) - finishes.lastIndexOf(a.id));
    },
  };
}
