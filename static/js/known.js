// What a match's events prove, and what they only seem to.
//
// Points that a feed never sent, and those of a set score, come as one event for each team. The score between
// the two never stood: a feed that is joined at 48–48 has an event at 48–0.

import { periodOf } from "./clock.js";
import { rulesOf } from "./sports.js";

/** @import { Match, MatchEvent } from "../scorewire.js" */
/**
 * `stood`: its score is known to have been the match's. `timed`: its clock says when it happened.
 * `gap`: it stands for plays whose number or order is not known.
 * @typedef {MatchEvent & { stood: boolean, timed: boolean, gap: boolean }} Play
 */

/** @param {Match} match @param {readonly MatchEvent[]} events @returns {Play[]} */
export function playsOf(match, events) {
  /** @param {MatchEvent} event */
  const isSeveral = ({ points }) => points > rulesOf(match).plays.length;
  const stood = events.map((event, index) => {
    const next = events[index + 1];
    if (event.origin !== next?.origin) return true;
    // Older stores have no `interim`, but a set basketball score shows by its size.
    const setTogether = event.team < next.team && event.elapsed === next.elapsed && Math.min(event.points, next.points) > 3;
    return !(event.origin === "inferred" || event.interim || setTogether);
  });
  return events.map((event, index) => {
    const gap = isSeveral(event) || !stood[index] || stood[index - 1] === false;
    const timed = event.origin === "manual" ? event.elapsed > 0 : !(gap && event.origin === "inferred");
    return { ...event, gap, stood: stood[index], timed: Boolean(timed && stood[index] && !event.untimed) };
  });
}

/** @param {{ score: readonly number[] }} scored */
export const leadOf = ({ score }) => score[0] - score[1];

/** Each team's biggest lead, and how often the lead changed hands. @param {Play[]} plays */
export function leadFigures(plays) {
  const leads = plays.filter((play) => play.stood).map(leadOf);
  const leaders = leads.filter(Boolean).map(Math.sign);
  return {
    biggest: [1, -1].map((sign) => leads.reduce((most, lead) => Math.max(most, sign * lead), 0)),
    changes: leaders.filter((leader, index) => index && leader !== leaders[index - 1]).length,
  };
}

/**
 * Each team's points in each period so far: NaN where some may belong to another period.
 * @param {Match} match @param {Play[]} plays
 */
export function periodScores(match, plays) {
  const periods = plays.map((play) => periodOf(match, play));
  const playedOut = match.status === "finished" && !match.ending ? match.format?.periods : 1;
  const reached = Math.max(playedOut ?? 1, match.clock?.period ?? 1, ...periods);
  const rows = [0, 1].map(() => /** @type {number[]} */ (Array(reached).fill(0)));
  /** @param {Play} play */
  const isDated = (play) => play.timed && play.origin !== "inferred";
  let earliest = 1;
  plays.forEach((play, index) => {
    const latest = periods[plays.findIndex((later, at) => at >= index && isDated(later))] ?? Infinity;
    const from = isDated(play) && !play.gap ? latest : earliest;
    for (let period = from; period <= Math.min(latest, reached); period++) rows[play.team - 1][period - 1] += from === latest ? play.points : NaN;
    if (isDated(play)) earliest = latest;
  });
  return rows;
}
