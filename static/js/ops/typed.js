// Reads what an operator typed, or says what is wrong with it in words that need no manual.

import { clock } from "../format.js";
import { rulesOf } from "../sports.js";
import { Problem } from "./api.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */

const LONGEST_SECONDS = 86_400;
const NOTE_CHARACTERS = 500;

/** Full-width digits and no-break spaces become plain ones. @param {string} text */
const plain = (text) => text.normalize("NFKC").trim();

/** @param {string} text @param {string} what As a sentence's subject. @param {number} least @param {number} most */
export function wholeNumber(text, what, least, most) {
  const number = /^\d+$/.test(plain(text)) ? Number(plain(text)) : NaN;
  if (!(number >= least && number <= most)) throw new Problem(`${what} is a whole number from ${least} to ${most}.`);
  return number;
}

/** @param {string} text @param {Pick<Match, "sport">} match */
export const total = (text, match) => wholeNumber(text, "A score", 0, rulesOf(match).highestScore);

/**
 * "67" is minutes, "12:30" minutes and seconds, and "45+3" stoppage time. An empty field gives null.
 * @param {string} text
 */
export function moment(text) {
  if (!plain(text)) return null;
  const [, minutes, seconds = 0, added] =
    plain(text).match(/^(\d+)(?::([0-5]\d))?['’′]?(?:\s*\+\s*(\d+)['’′]?)?$/) ?? [];
  const read = { elapsed: Number(minutes) * 60 + Number(seconds), added: Number(added) * 60 || undefined };
  if (read.elapsed + (read.added ?? 0) <= LONGEST_SECONDS) return read;
  throw new Problem("Give the clock as minutes played, such as 67 or 45+3, or as 12:30.");
}

/**
 * A play's time as `moment` reads it, or "" if it has none.
 * @param {Pick<Match, "sport">} match @param {MatchEvent} event
 */
export function asTyped(match, { elapsed, added, untimed, origin }) {
  if (untimed || (origin === "manual" && !elapsed)) return "";
  if (!rulesOf(match).stoppageTime) return clock(elapsed);
  return `${Math.ceil(elapsed / 60)}${added ? `+${Math.ceil(added / 60)}` : ""}`;
}

/** Reads the id of a match, a court or a token. An empty field gives undefined. @param {string} text @param {string} what */
export function id(text, what) {
  const typed = text.trim();
  if (/^[\w-]{0,64}$/.test(typed)) return typed || undefined;
  const like = typed.normalize("NFKD").replace(/\p{M}/gu, "").match(/\w+/g)?.join("-").slice(0, 64);
  throw new Problem(
    `${what} has up to 64 letters from A to Z, digits, - and _, and no spaces.${like ? ` Try ${like}.` : ""}`,
  );
}

/** @param {string} text */
export function teamName(text) {
  if (!text.trim()) throw new Problem("Both teams need a name.");
  return text.trim();
}

/** @param {string} text */
export function note(text) {
  const { length } = [...text.trim()];
  if (length > NOTE_CHARACTERS)
    throw new Problem(`A note has at most ${NOTE_CHARACTERS} characters, and this has ${length}.`);
  return text.trim() || undefined;
}

/** A DELETE has no body, so its note goes in the query. @param {string | undefined} text */
export const noteQuery = (text) => (text ? `?note=${encodeURIComponent(text)}` : "");

/** A moment as a date-and-time field holds it, in the browser's zone. @param {string | number} at */
export function localTime(at) {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
