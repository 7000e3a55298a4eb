// The chart of the lead over the match: team 1's above the line, team 2's below it.

import { momentText, periodEnd, periodName, periodOf } from "./clock.js";
import { byId, element, partsOf, setText } from "./dom.js";
import { shortName } from "./format.js";
import { leadFigures, leadOf } from "./known.js";
import { rulesOf } from "./sports.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Play } from "./known.js" */

const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120];
const parts = partsOf(byId("lead"));

/**
 * The x positions, from 0 to 100, of the plays and the labels. Plays are spaced evenly if most have no time.
 * @param {Match} match @param {Play[]} plays @returns {{ places: number[], end: number, labels: [number, string][] }}
 */
function timeAxis(match, plays) {
  const last = plays.at(-1);
  if (!last || 2 * plays.filter((play) => play.origin === "manual" && !play.timed).length >= plays.length) {
    return { places: plays.map((_, index) => (100 * (index + 1)) / (plays.length + 1)), end: 100, labels: [[0, "Start"], [100, "Latest"]] };
  }
  const byPeriod = match.format && !rulesOf(match).stoppageTime;
  const step = 60 * (TICK_MINUTES.find((minutes) => minutes * 60 * 6 > last.elapsed) ?? 360);
  const count = byPeriod ? periodOf(match, last) : Math.floor(last.elapsed / step) + 1;
  const scale = 100 / (byPeriod ? periodEnd(match, count) : count * step);
  const places = plays.map((play) => scale * play.elapsed);
  /** @type {(_: unknown, index: number) => [number, string]} */
  const label = byPeriod
    ? (_, index) => [(scale * (periodEnd(match, index) + periodEnd(match, index + 1))) / 2, periodName(match, index + 1)]
    : (_, index) => [scale * index * step, momentText(match, { elapsed: index * step })];
  // The last lead gets a short run of its own, or it would have no width.
  return { places, end: scale * last.elapsed + 1, labels: Array.from({ length: byPeriod ? count : count + 1 }, label) };
}

/** @param {Match} match @param {Play[]} all */
export function showChart(match, all) {
  const { biggest, changes } = leadFigures(all);
  const { leadStep } = rulesOf(match);
  const reach = leadStep * Math.ceil(Math.max(2, ...biggest) / leadStep);
  // A feed's gap ends with the play that revealed it: the time of the score just before that is not known.
  const plays = all.filter((play) => play.stood && (play.timed || play.origin === "manual" || play === all.at(-1)));
  const { places, end, labels } = timeAxis(match, plays);
  let [line, area, gaps, from] = ["M0 0", "M0 0", "", "0"];
  plays.forEach((play, index) => {
    const [x, y] = [places[index], (-50 * leadOf(play)) / reach].map((value) => value.toFixed(2));
    const afterGap = play.gap || all[all.indexOf(play) - 1] !== plays[index - 1];
    line += afterGap ? `M${x} ${y}` : `H${x}V${y}`;
    area += `${afterGap ? "V0" : ""}H${x}V${y}`;
    if (afterGap) gaps += `M${from}-50H${x}V50H${from}Z`;
    from = x;
  });
  for (const side of [1, 2]) {
    parts[`line${side}`].setAttribute("d", `${line}H${end}`);
    parts[`area${side}`].setAttribute("d", `${area}H${end}V0Z`);
    setText(parts[`team${side}`], shortName(match, side - 1));
    setText(parts[`reach${side}`], `+${reach}`);
    setText(parts[`biggest${side}`], biggest[side - 1]);
    setText(parts[`leader${side}`], shortName(match, side - 1));
  }
  parts.gaps.setAttribute("d", gaps);
  parts.legend.hidden = !gaps;
  parts.axis.replaceChildren(
    ...labels.map(([place, text]) => {
      const label = element("span", text);
      label.style.left = `${place}%`;
      return label;
    }),
  );
  setText(parts.changes, changes);
  const lead = leadOf(match);
  const now = lead ? `${match.teams[lead > 0 ? 0 : 1]} by ${Math.abs(lead)}` : "level";
  parts.plot.setAttribute("aria-label", `The lead over the match. Latest: ${now}.`);
}
