// Matches, feeds and counts in the console's words.

import { clock, fixture, isolated } from "../format.js";

/** @import { Health } from "./api.js" */

/**
 * Its teams, or its id until they are named: all matches that a feed started have the same.
 * @param {{ id: string, teams: readonly string[] }} match
 */
export const matchName = (match) => (String(match.teams) === "Team 1,Team 2" ? match.id : fixture(match));

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {Health | undefined} health */
export function idleText(health) {
  const idle = Math.floor(health?.idle ?? -1);
  return idle < 0 ? "–" : idle < 60 ? `${idle} s` : clock(idle);
}

/** The commonest first. @param {Record<string, number>} kinds */
export function kindsText(kinds = {}) {
  const commonest = Object.entries(kinds).sort((a, b) => b[1] - a[1]);
  return commonest.map(([kind, count]) => `${count} ${kind}`.replaceAll(/[ _]/g, "\u00a0")).join(", ");
}

/** @param {string | null | undefined} source */
export const sourceName = (source) => (source ? isolated(source) : "Unnamed source");

/** @param {number} count @param {string} noun */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
