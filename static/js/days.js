// Which of the viewer's days a match belongs to, and days in words. A day is the time of its midnight.

import { midnight, timeOfDay } from "./format.js";

/** @import { Match } from "../scorewire.js" */

const NEARBY = { "-1": "Yesterday", 0: "Today", 1: "Tomorrow" };
/** @type {Intl.DateTimeFormatOptions} */
const PARTS = { weekday: "short", day: "numeric", month: "short" };
const HALF_A_YEAR_MS = 180 * 86_400_000;
const WITHOUT_YEAR = new Intl.DateTimeFormat([], PARTS);
const WITH_YEAR = new Intl.DateTimeFormat([], { ...PARTS, year: "numeric" });

/** NaN unless the text is a date such as "2027-03-06". @param {string | null} text */
export const parseDay = (text) => (/^[1-8]\d{3}-\d\d-\d\d$/.test(text ?? "") ? new Date(`${text}T00:00`).getTime() : NaN);

/** @param {number} day */
export const isoDay = (day) => new Date(day + 43_200_000 - new Date(day).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** When a match is or was to be played. Infinity for a fixture that has no date. @param {Match} match */
export function timeOf({ status, scheduled_at, started_at, date_only }) {
  if (!scheduled_at) return status === "scheduled" ? Infinity : Date.parse(started_at);
  return Date.parse(date_only ? scheduled_at.replace("Z", "") : scheduled_at);
}

/** @param {Match} match */
export const dayOf = (match) => (isFinite(timeOf(match)) ? midnight(timeOf(match)) : Infinity);

/** The earliest first, and then as they were numbered or entered. @param {Match} a @param {Match} b */
export const byTime = (a, b) => timeOf(a) - timeOf(b) || (a.number ?? 0) - (b.number ?? 0) || a.start_order - b.start_order;

/** A fixture with only a date comes behind the timed ones of that day. @param {Match} match */
const dueTime = (match) => timeOf(match) + (match.date_only ? 86_400_000 - 1 : 0);

/** The order in which fixtures are expected to be played. @param {Match} a @param {Match} b */
export const bySchedule = (a, b) => dueTime(a) - dueTime(b) || byTime(a, b);

/** @param {number} day @param {number} today */
export function dayName(day, today) {
  if (!isFinite(day)) return "No date yet";
  const nearby = /** @type {Record<string, string>} */ (NEARBY)[Math.round((day - today) / 86_400_000)];
  return nearby ?? (Math.abs(day - today) < HALF_A_YEAR_MS ? WITHOUT_YEAR : WITH_YEAR).format(day);
}

/** A match's day, unless it is the `known` one, and its time if it has one. @param {Match} match @param {number} today */
export function dayAndTime(match, today, known = NaN) {
  if (!isFinite(timeOf(match))) return "";
  const time = match.date_only || (match.status === "finished" && dayOf(match) !== today) ? "" : timeOfDay(timeOf(match));
  return [dayOf(match) !== known && dayName(dayOf(match), today), time].filter(Boolean).join(", ");
}

/** The query that selects one day's matches. @param {number} day */
export const periodOfDay = (day) => ({ since: new Date(day).toISOString(), until: new Date(midnight(day, 1)).toISOString() });
