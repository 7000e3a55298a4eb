// Says whether what a page shows is live, in its #health pill and its #notice.

import { breakName } from "./clock.js";
import { byId, setText } from "./dom.js";
import { sentenceCase } from "./format.js";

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

/** @param {State} state @param {Match | null} match */
export function matchHealth(state, match) {
  const health = connectionHealth(state);
  if (health !== "live") return health;
  if (!match) return "waiting";
  if (match.status !== "live") return match.status;
  return breakName(match) ? "break" : state.silent.includes(match.id) ? "silent" : "live";
}

/** With its match, a break or a finish says which kind it is. @param {string} health @param {Match | null} [match] */
export function healthLabel(health, match) {
  if (match && health === "break") return breakName(match);
  return match?.ending && health === "finished" ? sentenceCase(match.ending) : WORDS[health][0];
}

/** @param {string} health @param {Match | null} [match] */
export function showHealth(health, match) {
  document.body.dataset.health = health;
  document.body.classList.toggle("out-of-date", ["connecting", "lost", "stale"].includes(health));
  setText(byId("health"), healthLabel(health, match));
  setText(byId("notice"), WORDS[health][1] ?? "");
}
