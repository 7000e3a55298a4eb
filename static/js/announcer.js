// Tells a screen reader each new score once. No score on the page is itself in a live region.

import { byId, element } from "./dom.js";
import { hasScore, sentenceCase, shootoutText } from "./format.js";

/** @import { Match } from "../scorewire.js" */

const KEPT_MS = 20_000;
let told = new Map();

/** @param {Match} match */
function inWords(match) {
  const { teams, score, status, ending } = match;
  const scores = hasScore(match) ? `${teams[0]} ${score[0]}, ${teams[1]} ${score[1]}` : teams.join(" v ");
  return `${status === "finished" ? `${sentenceCase(ending ?? "final")}: ` : ""}${scores} ${shootoutText(match)}`.trim();
}

/**
 * Announces the scores that changed since the last call and, if `fresh`, those of new matches.
 * @param {readonly Match[]} matches @param {boolean} fresh
 */
export function announce(matches, fresh) {
  const before = told;
  told = new Map(matches.map((match) => [match.id, `${match.score} ${match.status}`]));
  for (const match of matches) {
    if (before.has(match.id) ? before.get(match.id) === told.get(match.id) : !fresh) continue;
    const line = byId("announcer").appendChild(element("p", inWords(match)));
    setTimeout(() => line.remove(), KEPT_MS);
  }
}
