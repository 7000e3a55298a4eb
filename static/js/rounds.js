// Lays knock-out matches out as a bracket, from the places that lead from one to the next.

import { byTime } from "./days.js";
import { dotted } from "./format.js";

/** @import { Match } from "../scorewire.js" */
/**
 * `paired`: each two neighbours feed one match of the next round. `aside`: it is played among losers.
 * @typedef {{ id: string, matches: Match[], paired: boolean, aside: boolean }} Round
 */

const NAMES_FROM_THE_END = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {readonly Match[]} knockouts @returns {Round[]} */
export function roundsOf(knockouts) {
  const matches = [...knockouts].sort(byTime);
  const named = new Map(matches.map((match) => [match.id, match]));
  for (const match of matches) if (match.number != null) named.set(String(match.number), match);
  /** @param {Match} match @param {string} [outcome] */
  const feeders = (match, outcome = "winner") =>
    (match.places ?? []).flatMap((place) => named.get(place?.match(RegExp(`^${outcome}\\s+(?:match\\s+)?(\\S+)$`, "i"))?.[1] ?? "") ?? []);

  /** Each match's number of rounds before its final. The map's order is the bracket's, top to bottom. @type {Map<Match, number>} */
  const stepsBack = new Map();
  /** @param {Match} match @param {number} steps */
  function walk(match, steps) {
    if (stepsBack.has(match)) return;
    stepsBack.set(match, steps);
    for (const feeder of feeders(match)) walk(feeder, steps + 1);
  }
  const feeding = new Set(matches.flatMap((match) => feeders(match)));
  for (const match of [...matches.filter((match) => !feeding.has(match)), ...matches]) walk(match, 0);

  /** @type {Map<string, Match[]>} */
  const byName = new Map();
  for (const [match, steps] of stepsBack) {
    const isLinked = feeding.has(match) || feeders(match).length > 0;
    const linkedName = NAMES_FROM_THE_END[steps] ?? `Round of ${2 ** (steps + 1)}`;
    const guess = feeders(match, "loser").length ? "Placings" : isLinked ? linkedName : "Knock-out";
    const name = dotted(match.group, match.round ?? guess);
    byName.set(name, [...(byName.get(name) ?? []), match]);
  }

  /** @param {Round} round */
  const depth = (round) => Math.max(...round.matches.map((match) => stepsBack.get(match) ?? 0));
  /** @param {Round} round */
  const start = (round) => Math.min(...round.matches.map((match) => matches.indexOf(match)));
  const rounds = [...byName]
    .map(([id, matches]) => ({ id, matches, paired: false, aside: matches.every((match) => feeders(match, "loser").length) }))
    .sort((a, b) => Number(a.aside) - Number(b.aside) || start(a) - start(b));
  // Dates may be missing, so where all rounds are linked, the links give the order.
  if (rounds.filter((round) => !round.aside && !depth(round)).length === 1) {
    rounds.sort((a, b) => Number(a.aside) - Number(b.aside) || depth(b) - depth(a));
  }
  rounds.forEach((round, at) => {
    const next = rounds[at + 1]?.matches ?? [];
    const fed = next.flatMap((match) => feeders(match));
    round.paired = next.length * 2 === round.matches.length && round.matches.every((match, place) => match === fed[place]);
  });
  return rounds;
}
