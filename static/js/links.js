// Links between the viewers' pages. Each carries the spoiler delay on.

import { ROOT } from "./address.js";
import { isUnnamed } from "./format.js";

/** @import { Match } from "../scorewire.js" */

/** @param {string} path @param {number} delay */
export const pageAddress = (path, delay) => ROOT.pathname + path + (delay ? `?delay=${delay}` : "");

/** @param {string} team @param {number} delay */
export const teamAddress = (team, delay) => pageAddress(`teams/${encodeURIComponent(team)}`, delay);

/** False for a place that is not yet decided, for TBD, and for a match that nobody has named. @param {Match} match @param {number} side */
export const isTeam = ({ teams, places }, side) =>
  teams[side] !== places?.[side] && teams[side].toUpperCase() !== "TBD" && !isUnnamed({ teams });

/** Makes the parts `teamLink1` and `teamLink2` lead to their teams' pages. @param {Record<string, HTMLElement>} parts @param {Match} match @param {number} delay */
export function linkTeams(parts, match, delay) {
  for (const side of [0, 1]) {
    const link = parts[`teamLink${side + 1}`];
    if (isTeam(match, side)) link.setAttribute("href", teamAddress(match.teams[side], delay));
    else link.removeAttribute("href");
  }
}

/** Equal for names that a reader takes for the same, much as the server has it. @param {string} name */
export const teamKey = (name) =>
  name.normalize("NFKD").toUpperCase().replace(/[‘’`ʼ]/g, "'").replace(/\p{Pd}/gu, "-").replace(/\p{Cf}/gu, "").replace(/\s+/g, " ").trim();
