// Matches, results and times in words.

/** @import { Match } from "../scorewire.js" */

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {readonly number[]} score */
export const scoreText = (score) => score.join("–");

/** @param {string} word */
export const sentenceCase = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");

/** Keeps a right-to-left name from reordering the numbers around it. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @param {{ teams: readonly string[] }} match */
export const fixture = ({ teams }) => teams.map(isolated).join(" v ");

/** A match that a feed started has these names until somebody gives it others. @param {{ teams: readonly string[] }} match */
export const isUnnamed = ({ teams }) => String(teams) === "Team 1,Team 2";

/** Joins the parts that are not empty. @param {unknown[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** "Round 3" for `3`. Any other label is its own name. @param {string} round */
export const roundName = (round) => (/^\d+$/.test(round) ? `Round ${round}` : round);

const LONG_NAME = 28;

/**
 * A team's short name. Without one, two long names lose their common first words, so that they can be told apart.
 * @param {Match} match @param {number} side 0 or 1
 */
export function shortName({ short_names, teams }, side) {
  const [own, other] = [teams[side], teams[1 - side]].map((name) => name.split(" "));
  const alike = own.findIndex((word, at) => word !== other[at] || at === own.length - 1 || at === other.length - 1);
  const isCut = alike > 0 && teams.every((name) => name.length > LONG_NAME);
  return short_names?.[side] || (isCut ? `…${own.slice(alike).join(" ")}` : teams[side]);
}

/** A match that was never played has no 0–0 to show. @param {Match} match */
export const hasScore = ({ status, ending, score }) =>
  status !== "scheduled" && (!ending || ending === "abandoned" || score.some(Boolean));

/** An awarded score was not played for, so the match has no plays, periods or lead to show. @param {Match} match */
export const isAwarded = ({ awarded, ending }) => Boolean(awarded) || ending === "forfeit";

/** A shoot-out decides only a level score. @param {Match} match */
export const shootoutText = ({ score, shootout }) =>
  shootout && score[0] === score[1] ? `(${scoreText(shootout)} on penalties)` : "";

/** The side that lost, 0 or 1, or -1 if none has. @param {Match} match */
export function loser({ status, ending, score, shootout }) {
  const [home, away] = (score[0] === score[1] && shootout) || score;
  const decided = status === "finished" && (!ending || ending === "forfeit") && home !== away;
  return decided ? Number(away < home) : -1;
}

/** "Court 2" for `2`. Any other id is its own name. @param {string} id */
export const courtName = (id) => (/^\d+$/.test(id) ? `Court ${id}` : sentenceCase(id.replaceAll("-", " ")));

export const timeOfDay = new Intl.DateTimeFormat([], { hour: "numeric", minute: "2-digit" }).format;
const DAY = new Intl.DateTimeFormat([], { weekday: "short", day: "numeric", month: "short" });

/** The start of the viewer's day, or of one so many days on. @param {number} now */
export function midnight(now, days = 0) {
  const date = new Date(now);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** A time in the viewer's zone, with its day unless that is today. @param {string} at @param {number} now */
export function when(at, now) {
  const moment = Date.parse(at);
  return (midnight(moment) === midnight(now) ? "" : `${DAY.format(moment)}, `) + timeOfDay(moment);
}

const DATE = new Intl.DateTimeFormat([], { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });

/** When a match is or was to start, or "". A date with no time is the same in every zone. @param {Match} match @param {number} now */
export const plannedTime = ({ scheduled_at, date_only }, now) =>
  !scheduled_at ? "" : date_only ? DATE.format(Date.parse(scheduled_at)) : when(scheduled_at, now);
