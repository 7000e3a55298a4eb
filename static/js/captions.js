// The words that go with a score: the clock, and what is to be said of a match or its result.

import { clockText, momentText } from "./clock.js";
import { byId, setText } from "./dom.js";
import { courtName, dotted, plannedTime, scoreText, shootoutText } from "./format.js";
import { knowsTime, serverNow } from "./time.js";

/** @import { Match, State } from "../scorewire.js" */
/** @import { Play } from "./known.js" */

let shownAt = 0;

/**
 * The scorer's clock as it was `delay` seconds ago. It stands still while the page cannot know that it runs.
 * @param {Match} match @param {State & { delay: number }} state
 */
export function scorersClock(match, { connection, stale, delay }) {
  if (match.clock?.since && !knowsTime()) return "";
  if (connection === "live" && !stale) shownAt = serverNow() - delay * 1000;
  return clockText(match, shownAt);
}

/** A play's time, or "" if it has none. @param {Match} match @param {Play | undefined} play */
export const playClock = (match, play) => (play?.timed ? (play.origin === "inferred" ? "≈" : "") + momentText(match, play) : "");

/** When a fixture is to start, or "". @param {Match} match */
export const startTime = (match) => (match.status === "scheduled" && !match.postponed ? plannedTime(match, serverNow()) : "");

/** The last play's time, which stands in for the clock of a live match that has none. @param {Match | null} match @param {Play[]} plays */
export const lastPlayClock = (match, plays) => (match?.status === "live" && !match.clock ? playClock(match, plays.at(-1)) : "");

/**
 * Fills the line under a big score with the start time, the last play's time or the running clock.
 * @param {Match} match @param {Play[]} plays @param {State & { delay: number }} state
 */
export function showCaption(match, plays, state) {
  const [start, lastPlay] = [startTime(match), lastPlayClock(match, plays)];
  setText(byId("clock-label"), start ? "Starts" : lastPlay && "Last play");
  setText(byId("clock"), start || lastPlay || scorersClock(match, state));
}

/** @param {Match} match */
export const placeOf = ({ court }) => (court ? courtName(court) : "");

/** @param {Match} match */
export function resultNote(match) {
  const shootout = shootoutText(match) ? `${scoreText(match.score)} ${shootoutText(match)}` : "";
  return dotted(match.replay && "Replay", shootout, match.awarded && "Awarded", match.confirmed ? "Confirmed" : match.provisional && "Provisional");
}
