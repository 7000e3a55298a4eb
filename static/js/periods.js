// The table of each period's score, for a match that has a format.

import { periodName } from "./clock.js";
import { byId, element } from "./dom.js";
import { hasScore, isAwarded, shortName } from "./format.js";
import { periodScores } from "./known.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Play } from "./known.js" */

/** @param {Match} match @param {Play[]} plays */
export function showPeriods(match, plays) {
  const scores = match.format && hasScore(match) && !isAwarded(match) ? periodScores(match, plays) : [];
  const [known, unknown] = [scores.flat().some(Boolean), scores.flat().some(Number.isNaN)];
  byId("periods").hidden = !scores.length || (!known && (unknown || Boolean(match.ending)));
  const periods = Array.from({ length: Math.max(match.format?.periods ?? 0, scores[0]?.length ?? 0) }, (_, index) => index);
  const head = [element("td", ""), ...periods.map((index) => element("th", periodName(match, index + 1)))];
  const rows = scores.map((points, side) => [
    element("th", shortName(match, side)),
    ...periods.map((index) => element("td", Number.isNaN(points[index]) ? "?" : (points[index] ?? ""))),
  ]);
  byId("periods").querySelectorAll("tr").forEach((row, index) => row.replaceChildren(...([head, ...rows][index] ?? [])));
}
