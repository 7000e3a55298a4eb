// What differs from one sport to another. No other script compares a sport's name.
// The rules of feeds, clocks and shoot-outs are also in the server's match/sports.py, and a test holds the two together.

/** @import { Format, Sport } from "../scorewire.js" */

/**
 * @typedef {object} SportRules
 * @property {boolean} hasFeed Otherwise it is kept by hand, and has +1 and −1 in the console.
 * @property {number} overtimeSeconds
 * @property {boolean} hasShootouts
 * @property {Format | null} stoppageTime Where the clock counts up in minutes and runs on past a period's end:
 *   the format that tells that end, if a match has none.
 * @property {number} overtimes How many a level match may have.
 * @property {[first: string, later: string]} overtimeNames `#` stands for the number.
 * @property {string} unit What a score counts.
 * @property {string[]} plays The names of the plays that score 1, 2 and so on.
 * @property {number} usualPoints
 * @property {number} highestScore
 * @property {number} leadStep The lead's chart grows by so much.
 */

/** @type {Record<Sport, SportRules>} */
export const SPORTS = {
  basketball: {
    hasFeed: true,
    overtimeSeconds: 300,
    hasShootouts: false,
    stoppageTime: null,
    overtimes: Infinity,
    overtimeNames: ["OT", "#OT"],
    unit: "point",
    plays: ["Free throw", "Two-pointer", "Three-pointer"],
    usualPoints: 2,
    highestScore: 255,
    leadStep: 5,
  },
  football: {
    hasFeed: false,
    overtimeSeconds: 900,
    hasShootouts: true,
    stoppageTime: { periods: 2, seconds: 2700 },
    overtimes: 2,
    overtimeNames: ["ET1", "ET#"],
    unit: "goal",
    plays: ["Goal"],
    usualPoints: 1,
    highestScore: 999,
    leadStep: 1,
  },
};

/** @param {{ sport: Sport }} match */
export const rulesOf = ({ sport }) => SPORTS[sport];
