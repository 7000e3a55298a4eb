// Periods and match clocks in words. Times are arguments, so nothing here needs a page.

import { clock } from "./format.js";
import { rulesOf } from "./sports.js";

/** @import { Clock, Match } from "../scorewire.js" */
/** @typedef {{ elapsed: number, added?: number | null, period?: number | null }} Moment */

/** The `elapsed` at which a period ends: never, without a format. @param {Match} match @param {number} period */
export function periodEnd(match, period) {
  const { format } = match;
  if (!format) return Infinity;
  const overtimes = Math.max(0, period - format.periods);
  return (period - overtimes) * format.seconds + overtimes * (format.overtime ?? rulesOf(match).overtimeSeconds);
}

/** @param {Match} match @param {Moment} moment */
export function periodOf(match, { elapsed, period }) {
  if (period) return period;
  let found = 1;
  while (periodEnd(match, found) < elapsed) found++;
  return found;
}

/** "Q3", "H1", "OT", "2OT" or "ET1". @param {Match} match @param {number} period */
export function periodName(match, period) {
  const { format } = match;
  const overtime = format ? period - format.periods : 0;
  if (overtime <= 0) return `${format?.periods === 4 ? "Q" : format?.periods === 2 ? "H" : "P"}${period}`;
  return rulesOf(match).overtimeNames[Number(overtime > 1)].replace("#", String(overtime));
}

/** "45+3′" in football. In basketball "24:37" or, with a format, "Q3 4:12" left. @param {Match} match @param {Moment} moment */
export function momentText(match, moment) {
  const { elapsed, added } = moment;
  if (rulesOf(match).stoppageTime) return `${Math.ceil(elapsed / 60)}${added ? `+${Math.ceil(added / 60)}` : ""}′`;
  if (!match.format) return clock(elapsed);
  const period = periodOf(match, moment);
  return `${periodName(match, period)} ${clock(Math.max(0, periodEnd(match, period) - elapsed))}`;
}

/**
 * The seconds on the scorer's clock at the server's time `now`, with their fraction. Only stoppage time runs on
 * past a period's end.
 * @param {Match} match @param {Clock} clock @param {number} now
 */
export function readingAt(match, { period, elapsed, since }, now) {
  const seconds = elapsed + (since ? Math.max(0, now - Date.parse(since)) / 1000 : 0);
  return rulesOf(match).stoppageTime ? seconds : Math.min(seconds, Math.max(elapsed, periodEnd(match, period)));
}

/** @type {typeof readingAt} */
export const secondsAt = (match, clock, now) => Math.floor(readingAt(match, clock, now));

/** The time of a play that is made at `now`, as the server would give it. @param {Match} match @param {Clock} clock @param {number} now */
export function momentAt(match, clock, now) {
  const [seconds, end] = [secondsAt(match, clock, now), periodEnd(match, clock.period)];
  if (seconds > end && rulesOf(match).stoppageTime) return { elapsed: end, added: seconds - end };
  // The second at which a period starts belongs to the one before.
  return { elapsed: seconds + Number(seconds === periodEnd(match, clock.period - 1)) };
}

/** The period to start next, if the clock stands at the end of one. @param {Match} match @param {number} now */
export function nextPeriod(match, now) {
  const { clock, format } = match;
  const { stoppageTime, overtimes } = rulesOf(match);
  if (!clock || !format || (clock.since && stoppageTime) || clock.period >= format.periods + overtimes) return undefined;
  return secondsAt(match, clock, now) >= periodEnd(match, clock.period) ? clock.period + 1 : undefined;
}

/** What the scorer's clock reads at `now`, or "" if there is none. @param {Match} match @param {number} now */
export function clockText(match, now) {
  if (!match.clock || match.status !== "live") return "";
  const [{ period }, elapsed] = [match.clock, secondsAt(match, match.clock, now)];
  if (!rulesOf(match).stoppageTime) return momentText(match, { elapsed, period });
  const end = periodEnd(match, period);
  return elapsed > end ? `${clock(end)} +${clock(elapsed - end)}` : clock(elapsed);
}

/** A feed never says that a half has ended. We assume so after a play this near its end, once the feed has been
 * quiet for twice the time that was left, plus a minute. */
const LAST_PLAY_SECONDS = 120;

/**
 * "Half-time", "End of Q1" or "Break" while there is no play, and otherwise "".
 * @param {Match} match @param {number} [now] The server's time, for a clock that runs out.
 * @param {number} [quiet] The seconds since the match last changed.
 */
export function breakName(match, now = 0, quiet = 0) {
  const { clock, format } = match;
  if (match.status !== "live") return "";
  const nameOf = (/** @type {number} */ ended) => (ended * 2 === format?.periods ? "Half-time" : `End of ${periodName(match, ended)}`);
  if (clock && !clock.since) {
    const { period, elapsed } = clock;
    const ended = elapsed >= periodEnd(match, period) ? period : elapsed === periodEnd(match, period - 1) ? period - 1 : 0;
    return ended ? nameOf(ended) : "Break";
  }
  if (!format || rulesOf(match).stoppageTime) return "";
  if (clock) return secondsAt(match, clock, now) >= periodEnd(match, clock.period) ? nameOf(clock.period) : "";
  const period = periodOf(match, match);
  const left = periodEnd(match, period) - match.elapsed;
  const isHalf = period * 2 === format.periods && !match.untimed;
  return isHalf && (left === 0 || (left <= LAST_PLAY_SECONDS && quiet >= 2 * left + 60)) ? nameOf(period) : "";
}
