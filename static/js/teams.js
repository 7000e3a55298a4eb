// A match's two teams and its score, as the board, the match page and the overlay show them.

import { animate, setText } from "./dom.js";

// Cool kits at home and warm ones away, so that two teams never look alike. White reads on them all.
const KITS = [
  ["#2563eb", "#0f766e", "#6d4aed", "#0e7490", "#15803d"],
  ["#c2410c", "#d92632", "#cf2470", "#b45309"],
];

function kit(name, side) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  return KITS[side][hash % KITS[side].length];
}

function initials(name) {
  const words = name.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*/gu) ?? [name];
  const letters = words.length > 1 ? [words[0], words.at(-1)].map((word) => [...word][0]) : [...words[0]];
  return letters.slice(0, 2).join("").toUpperCase();
}

/** Fills the parts `name1`, `crest1`, `score1` and team 2's, and sets `--kit1` and `--kit2` on the root. */
export function showTeams(parts, { teams, score, status }, fresh) {
  teams.forEach((name, side) => {
    const part = (kind) => parts[kind + (side + 1)];
    if (setText(part("name"), name)) {
      part("name").title = name;
      part("crest").dataset.initials = initials(name);
      parts.root.style.setProperty(`--kit${side + 1}`, kit(name, side));
    }
    const beaten = status === "finished" && score[side] < score[1 - side];
    part("score").classList.toggle("beaten", beaten);
    if (setText(part("score"), score[side]) && fresh) {
      animate(part("score"), [{ color: "var(--flash)", transform: "scale(1.14)", offset: 0.12 }], 1100);
    }
  });
}
