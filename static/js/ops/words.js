// Matches, feeds and counts in the console's words.

import { clock, fixture, isolated, isUnnamed } from "../format.js";

/** @import { Health } from "./api.js" */

/** A match's teams, or its id until they are named. @param {{ id: string, teams: readonly string[] }} match */
export const matchName = (match) => (isUnnamed(match) ? match.id : fixture(match));

/** Sorts "Court 2" before "Court 10". */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The time of day with its seconds, as the browser's locale writes it. @param {string} at */
export const exactTime = (at) => new Date(at).toLocaleTimeString();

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
