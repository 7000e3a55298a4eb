// The time on a match's own clock, for a play that may reach the server long after it was tapped.

import { momentAt, secondsAt } from "./clock.js";
import { hasKnownTime, likelyNow } from "./time.js";

/** @import { Match } from "../scorewire.js" */

/** A running clock cannot be read without the server's time. @param {Match} match */
const readableClock = ({ clock }) => (clock && (!clock.since || hasKnownTime()) ? clock : undefined);

/** The seconds that a match's clock reads now, or undefined where that is not known. @param {Match} match */
export function secondsNow(match) {
  const clock = readableClock(match);
  return clock && secondsAt(match, clock, likelyNow());
}

/** A play's `elapsed` and `added`, or nothing where that is left to the server. @param {Match} match */
export function momentNow(match) {
  const clock = readableClock(match);
  return clock ? momentAt(match, clock, likelyNow()) : {};
}
