// The words that go with a score: the clock, and what is to be said of a result.

import { clockText, momentText } from "./clock.js";
import { courtName, plannedTime, scoreText, shootoutText } from "./format.js";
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

/** "" where it has no time. @param {Match} match @param {Play | undefined} play */
export const playClock = (match, play) => (play?.timed ? (play.origin === "inferred" ? "≈" : "") + momentText(match, play) : "");

/** When a fixture is to start, or "". @param {Match} match */
export const startTime = (match) => (match.status === "scheduled" && !match.postponed ? plannedTime(match, serverNow()) : "");

/** @param {Match} match */
export const placeOf = ({ court }) => (court ? courtName(court) : "");

/** @param {(string | false | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {Match} match */
export function resultNote(match) {
  const shootout = shootoutText(match) ? `${scoreText(match.score)} ${shootoutText(match)}` : "";
  return dotted(shootout, match.awarded && "Awarded", match.confirmed ? "Confirmed" : match.provisional && "Provisional");
}
