// Says whether what a page shows is live, in its #health pill and its #notice.

import { breakName } from "./clock.js";
import { byId, setText } from "./dom.js";
import { sentenceCase } from "./format.js";
import { knowsTime, serverNow } from "./time.js";

/** @import { Match, State } from "../scorewire.js" */

/** @type {Record<string, [label: string, notice?: string]>} */
const WORDS = {
  connecting: ["Connecting"],
  lost: ["Connection lost", "Connection lost. Scores may be out of date. Reconnecting…"],
  stale: ["Updates held up", "The server cannot reach its store, so scores may be out of date."],
  silent: ["Feed silent", "You are connected, but this match’s feed has gone quiet."],
  waiting: ["Not started"],
  scheduled: ["Coming up"],
  removed: ["Removed"],
  break: ["Break"],
  finished: ["Final"],
  live: ["Live"],
};

/** @param {State} state @returns {string} */
export const connectionHealth = ({ connection, stale }) => (connection === "live" && stale ? "stale" : connection);

/** For each state of a match: when the page got it, and the break that it last showed. @type {WeakMap<Match, { at: number, name: string }>} */
const breaks = new WeakMap();

/** Whether a break has begun or ended with no update, since this was last asked. @param {State & { delay?: number }} state @param {Match | null | undefined} match */
export function hasBreakChanged({ delay = 0 }, match) {
  if (!match) return false;
  const { at = performance.now(), name: before = "" } = breaks.get(match) ?? {};
  const name = breakName(match, knowsTime() ? serverNow() - delay * 1000 : 0, (performance.now() - at) / 1000);
  breaks.set(match, { at, name });
  return name !== before;
}

/** @param {Match} match */
export const breakOf = (match) => breaks.get(match)?.name ?? breakName(match);

/** @param {State & { delay?: number }} state @param {Match | null} match */
export function matchHealth(state, match) {
  const health = connectionHealth(state);
  hasBreakChanged(state, match);
  if (health !== "live") return health;
  if (!match) return "waiting";
  if (match.status !== "live") return match.status;
  return breakOf(match) ? "break" : state.silent.includes(match.id) ? "silent" : "live";
}

/** With its match, a break or a finish says which kind it is. @param {string} health @param {Match | null} [match] */
export function healthLabel(health, match) {
  if (match && health === "break") return breakOf(match);
  if (match?.postponed && health === "scheduled") return "Postponed";
  return match?.ending && health === "finished" ? sentenceCase(match.ending) : WORDS[health][0];
}

/** @param {string} health @param {Match | null} [match] */
export function showHealth(health, match) {
  document.body.dataset.health = health;
  document.body.classList.toggle("out-of-date", ["connecting", "lost", "stale"].includes(health));
  setText(byId("health"), healthLabel(health, match));
  setText(byId("notice"), WORDS[health][1] ?? "");
}
