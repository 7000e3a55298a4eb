// What each button means: the call that it makes, what that rests on, and what it is expected to change.
//
// `match` is always the match as the person sees it. `now` is the server's time, where the page knows it.

import { momentAt, nextPeriod, periodEnd, periodName, periodOf, readingAt } from "./clock.js";
import { isolated, scoreText, shortName } from "./format.js";
import { rulesOf } from "./sports.js";

/** @import { Clock, Match, Score } from "../scorewire.js" */
/** @typedef {{ method: string, path: string, body?: any }} Call `path` follows `api/matches/ID`. */
/** @typedef {Match & { added?: number | null }} Expected `added` goes with `elapsed`: it is the last play's. */
/** @typedef {{ team: number, points: number, id?: number, key?: string }} Play `key` is that of the tap that added it. */
/**
 * A null total in `score` may be anything. `seq` stands for all of the match.
 * @typedef {Partial<Omit<Expected, "score">> & { score?: readonly (number | null)[] }} Facts
 */
/**
 * @typedef {object} Wish
 * @property {string} label The tap in words.
 * @property {Call} [call] In its body's `score`, a null stands for that team's total when it is sent.
 * @property {Play} [adds]
 * @property {Play} [removes] With neither `id` nor `key`, it is taken off that team's last play.
 * @property {Facts} [seen] It is held if any of these has changed by its turn.
 * @property {Facts} [expects] What it changes, besides its play. It needs no sending if somebody has done just that.
 * @property {boolean} [anySender] It may be sent under a later sign-in than its maker's.
 */

/** Two clocks that differ by less are the same to a person. */
const SAME_CLOCK_SECONDS = 3;

/** @param {Match} match @param {Play} play */
export const playLabel = (match, { team, points }) => `+${points} ${isolated(shortName(match, team - 1))}`;

/** The match with the format that the server gives it when its clock starts. @param {Match} match */
export const withFormat = (match) => ({ ...match, format: match.format ?? rulesOf(match).stoppageTime });

/**
 * A play keeps the time of its tap, however long it waits. It comes last, even on a clock that was set back.
 * @param {Expected} match @param {Play & { awaited?: boolean }} play @param {number} [now] @returns {Wish}
 */
export function addPlay(match, play, now) {
  const { clock, elapsed, added } = match;
  const onClock = clock && (now || !clock.since) ? momentAt(match, clock, now ?? 0) : undefined;
  const isEarlier = onClock && (onClock.elapsed - elapsed || (onClock.added ?? 0) - (added ?? 0)) < 0;
  const moment = isEarlier ? { elapsed, added } : onClock;
  return {
    label: playLabel(match, play),
    call: { method: "POST", path: "/events", body: { ...play, ...moment } },
    adds: { team: play.team, points: play.points },
    expects: { ...(moment && { added: null, ...moment }), ...(match.status === "scheduled" && { status: "live" }) },
  };
}

/** @param {string} label @param {Play} play @returns {Wish} */
export const removePlay = (label, { team, points, id, key }) => ({ label, removes: { team, points, id, key } });

/**
 * −1, where only the score is in sight. It means that team's last goal, so it is held if anybody else acts first.
 * @param {Match} match @param {readonly (Play & { pending?: boolean })[]} plays @param {number} team @returns {Wish}
 */
export function removeGoal(match, plays, team) {
  const label = `−1 ${isolated(shortName(match, team - 1))}`;
  const pending = plays.filter((play) => play.pending && play.team === team).at(-1);
  return pending ? removePlay(label, pending) : { label, removes: { team, points: 1 }, seen: { seq: match.seq } };
}

/** @type {Wish} */
export const START = {
  label: "Start the match",
  call: { method: "POST", path: "/start" },
  seen: { status: "scheduled" },
  expects: { status: "live" },
};

/**
 * The clock goes by when it was tapped, however late the tap arrives.
 * @param {Match} match @param {{ running: boolean, period?: number, elapsed?: number }} to @param {number} [now]
 * @returns {Wish}
 */
export function setClock(match, to, now, label = "Set the clock") {
  const [timed, { clock }, at] = [withFormat(match), match, new Date(now ?? Date.now())];
  const stood = clock ? readingAt(match, clock, at.getTime()) : match.elapsed;
  const isNewPeriod = to.period && to.period !== clock?.period && timed.format;
  const elapsed = to.elapsed ?? (isNewPeriod ? periodEnd(timed, Number(to.period) - 1) : stood);
  const period = to.period ?? clock?.period ?? periodOf(timed, { elapsed });
  return {
    label,
    call: { method: "PUT", path: "/clock", body: { ...to, at: now && at.toISOString() } },
    seen: { clock: clock ?? null },
    expects: { clock: { period, elapsed, since: to.running ? at.toISOString() : null }, format: timed.format },
  };
}

/** After a period's end, it starts the next. @param {Match} match @param {number} [now] */
export function runClock(match, now) {
  const period = nextPeriod(match, now ?? Date.now());
  return setClock(match, { running: true, period }, now, `Start ${period ? periodName(match, period) : "the clock"}`);
}

/** @param {Match} match @param {number} [now] */
export const stopClock = (match, now) => setClock(match, { running: false }, now, "Stop the clock");

/** @param {Match} match @param {Score} [shootout] @returns {Wish} */
export const finish = ({ score }, shootout) => ({
  label: `Finish at ${scoreText(score)}`,
  call: { method: "POST", path: "/finish", body: { shootout } },
  seen: { status: "live", score },
  expects: { status: "finished", score, ending: null, ...(shootout && { shootout }) },
});

/** @param {Clock | null | undefined} a @param {Clock | null | undefined} b */
function isSameClock(a, b) {
  if (!a || !b) return !a && !b;
  const [first, second] = [a, b].map(({ elapsed, since }) => elapsed - (since ? Date.parse(since) / 1000 : 0));
  return a.period === b.period && Math.abs(first - second) < SAME_CLOCK_SECONDS;
}

/** How a match differs from `facts`, in words, or "". @param {Facts} facts @param {Match} match */
export function whatChanged({ seq, status, score, clock, ...rest }, match) {
  const now = `It stands at ${scoreText(match.score)}.`;
  if (status && status !== match.status) {
    return match.status === "finished" ? `The match has been finished. ${now}` : `The match is ${match.status} now.`;
  }
  const totals = [0, 1].flatMap((side) => {
    const [was, is] = [score?.[side] ?? match.score[side], match.score[side]];
    return was === is ? [] : `${isolated(match.teams[side])} went from ${was} to ${is}`;
  });
  if (totals.length) return `Meanwhile, ${totals.join(", and ")}.`;
  if (clock !== undefined && !isSameClock(clock, match.clock)) {
    const state = match.clock && `${match.clock.since ? "runs" : "stands"} in ${periodName(match, match.clock.period)}`;
    return `The clock is not as it was at this tap. It ${state ?? "has not started"}.`;
  }
  /** @param {[string, unknown]} fact */
  const holds = ([name, value]) =>
    JSON.stringify(value) === JSON.stringify(match[/** @type {keyof Match} */ (name)] ?? null);
  const isSame = (seq ?? match.seq) === match.seq && Object.entries(rest).every(holds);
  return isSame ? "" : `Somebody else changed the match first. ${now}`;
}
