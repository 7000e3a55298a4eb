// What a court's screen and overlay show: the live match, then its result for a while, then who is next.

import { watchCourt, watchMatches } from "../scorewire.js";
import { bySchedule, timeOf } from "./days.js";
import { isUnnamed } from "./format.js";
import { watchOptions } from "./opening.js";
import { serverNow } from "./time.js";

/** @import { Match, MatchState } from "../scorewire.js" */
/** @typedef {{ shown?: Match, next?: Match, last?: Match, isStale: boolean }} Programme */

const HOUR_MS = 3_600_000;
/** How long a result has the screen before the next fixture takes it. */
const RESULT_MS = 90_000;
/** A result that is older than this is no longer news. */
const STALE_MS = 600_000;
const NEARBY_MATCHES = 30;

/** The fixture to announce, as the server chooses a court's `next`. @param {Match[]} fixtures @param {Match | undefined} played @param {number} now */
function coming(fixtures, played, now) {
  const hasLapsed = (/** @type {Match} */ { scheduled_at, date_only }) => now - Date.parse(scheduled_at ?? "") > (date_only ? 36 : 12) * HOUR_MS;
  const isPassedOver = (/** @type {Match} */ match) => Boolean(played?.scheduled_at && !played.date_only && !match.date_only && timeOf(match) < timeOf(played));
  const waiting = fixtures.filter((match) => !match.postponed && !hasLapsed(match)).sort(bySchedule);
  return waiting.find((match) => !isPassedOver(match)) ?? waiting[0];
}

/**
 * `last` is the latest result besides the match that is `shown`.
 * @param {Match | null} current @param {readonly Match[]} matches The court's. @param {number} now @returns {Programme}
 */
export function programme(current, matches, now) {
  // The list may still have the current match as a fixture, since the two streams are not in step.
  const others = matches.filter(({ id }) => id !== current?.id);
  const age = (/** @type {Match} */ match) => now - Date.parse(match.finished_at ?? match.started_at);
  const wasPlayed = (/** @type {Match} */ match) => match.status === "finished" && match.ending !== "cancelled" && !isUnnamed(match);
  const before = others.filter((match) => wasPlayed(match) && age(match) < 12 * HOUR_MS).sort((a, b) => age(a) - age(b) || b.start_order - a.start_order)[0];
  const next = coming(others.filter(({ status }) => status === "scheduled"), current?.scheduled_at ? current : before, now);
  const rested = !current ? Infinity : current.status === "finished" ? age(current) : 0;
  if (next && rested > RESULT_MS) return { shown: next, last: current ?? before, isStale: false };
  return { shown: current ?? undefined, next, last: before, isStale: rested > STALE_MS };
}

/**
 * Returns what to call on each tick, since the programme also changes with the time.
 * @param {string} id @param {number} delay @param {(state: MatchState, programme: Programme) => void} render
 */
export function watchCourtDay(id, delay, render) {
  /** @type {MatchState | undefined} */
  let court;
  /** @type {readonly Match[]} */
  let matches = [];
  /** @type {unknown[]} */
  let rendered = [];

  function update(fresh = false, force = false) {
    if (!court) return;
    const now = programme(court.match, matches, serverNow() - delay * 1000);
    const parts = [now.shown, now.next, now.last, now.isStale];
    if (force || parts.some((part, index) => part !== rendered[index])) render({ ...court, fresh }, now);
    rendered = parts;
  }

  watchCourt(id, (state) => update((court = state).fresh, true), watchOptions("match", delay));
  watchMatches({ court: id, around: NEARBY_MATCHES }, (state) => void ((matches = state.matches), update()), watchOptions("matches", delay));
  return () => update();
}
