// The time on a match's own clock, for a play that may reach the server long after it was tapped.

import { periodEnd } from "../clock.js";
import { knowsTime, serverNow } from "../time.js";

/** @import { Match } from "../../scorewire.js" */

/** The seconds that a match's clock reads now, or undefined where that is not known. @param {Match} match */
export function secondsNow({ clock }) {
  if (!clock?.since) return clock?.elapsed;
  return knowsTime()
    ? clock.elapsed + Math.max(0, Math.floor((serverNow() - Date.parse(clock.since)) / 1000))
    : undefined;
}

/** A play's `elapsed` and `added`, or nothing where that is left to the server. @param {Match} match */
export function momentNow(match) {
  const seconds = secondsNow(match);
  if (!match.clock || seconds === undefined) return {};
  const end = periodEnd(match, match.clock.period);
  return {
    elapsed: Math.min(seconds, end),
    added: match.sport === "football" && seconds > end ? seconds - end : undefined,
  };
}
