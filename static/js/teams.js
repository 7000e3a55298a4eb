// A match's two teams and its score, as all viewers' pages show them.

import { showColors } from "./colors.js";
import { animate, setText } from "./dom.js";
import { hasScore, loser, shortName } from "./format.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Parts } from "./dom.js" */

/** A name that is longer than this gives way to the team's short name. */
const ROOMY = 32;

/** @param {Match} match @param {number} side */
export function initials(match, side) {
  const name = shortName(match, side);
  if (match.short_names && [...name].length <= 4) return name;
  const words = name.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*/gu) ?? [name];
  const letters = words.length > 1 ? [words[0], words[words.length - 1]].map((word) => [...word][0]) : [...words[0]];
  return letters.slice(0, 2).join("").toUpperCase();
}

/**
 * Fills the parts `name1`, `score1`, any `crest1`, and team 2's, and sets the colours on the root.
 * @param {Parts} parts @param {Match} match @param {boolean} fresh
 */
export function showTeams(parts, match, fresh, { longest = ROOMY, apart = true } = {}) {
  const { root } = parts;
  const looks = JSON.stringify([match.teams, match.colors]);
  if (root.dataset.looks !== looks) showColors(root, match, apart);
  root.dataset.looks = looks;
  root.classList.toggle("provisional", Boolean(match.provisional));
  root.classList.toggle("unplayed", !hasScore(match));
  root.classList.toggle("hundreds", Math.max(...match.score) > 99);
  if (parts.dash) setText(parts.dash, hasScore(match) ? "–" : "v");
  match.teams.forEach((team, side) => {
    const [name, crest, score] = ["name", "crest", "score"].map((kind) => parts[kind + (side + 1)]);
    setText(name, team.length > longest ? shortName(match, side) : team);
    name.title = team;
    if (crest) crest.dataset.initials = initials(match, side);
    score.classList.toggle("beaten", loser(match) === side);
    if (setText(score, hasScore(match) ? match.score[side] : "") && fresh) {
      animate(score, [{ color: "var(--flash)", transform: "scale(1.14)", offset: 0.12 }], 1100);
    }
  });
}
