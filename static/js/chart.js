// The chart of the lead over the match: team 1's above the line, team 2's below it.

import { byId, element, partsOf, setText } from "./dom.js";
import { matchClock } from "./format.js";
import { isTimed } from "./plays.js";

const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 360];
const parts = partsOf(byId("lead"));
const leadOf = ({ score }) => score[0] - score[1];

/** Each play's place from 0 to 100, and the axis's labels: by the clock, or by order where clocks are missing. */
function timeAxis(sport, events) {
  const timed = events.filter((event, index) => isTimed(event, events[index - 1]));
  if (timed.length * 2 <= events.length) {
    const places = events.map((_, index) => (100 * (index + 1)) / (events.length + 1));
    return { places, end: 100, labels: ["Start", "Latest"] };
  }
  const last = events.at(-1).elapsed;
  const step = 60 * (TICK_MINUTES.find((minutes) => minutes * 60 * 6 > last) ?? TICK_MINUTES.at(-1));
  const steps = Math.floor(last / step) + 1;
  const places = events.map((event) => (100 * event.elapsed) / (steps * step));
  const labels = Array.from({ length: steps + 1 }, (_, index) => matchClock(sport, index * step));
  // The last lead gets a short run of its own, or it would have no width.
  return { places, end: places.at(-1) + 1, labels };
}

function leadChanges(leads) {
  const leaders = leads.filter(Boolean).map(Math.sign);
  return leaders.filter((leader, index) => index && leader !== leaders[index - 1]).length;
}

export function showChart({ match, events }) {
  const leads = events.map(leadOf);
  const biggest = [1, -1].map((sign) => leads.reduce((most, lead) => Math.max(most, sign * lead), 0));
  const reach = match.sport === "football" ? Math.max(2, ...biggest) : 5 * Math.ceil(Math.max(1, ...biggest) / 5);
  const { places, end, labels } = timeAxis(match.sport, events);
  const steps = leads.map((lead, index) => `H${places[index].toFixed(2)}V${((-50 * lead) / reach).toFixed(2)}`);
  const line = `M0 0${steps.join("")}H${end}`;
  for (const side of [1, 2]) {
    parts[`line${side}`].setAttribute("d", line);
    parts[`area${side}`].setAttribute("d", `${line}V0Z`);
    setText(parts[`team${side}`], match.teams[side - 1]);
    setText(parts[`reach${side}`], `+${reach}`);
    setText(parts[`biggest${side}`], biggest[side - 1]);
    setText(parts[`leader${side}`], match.teams[side - 1]);
  }
  parts.axis.replaceChildren(...labels.map((label) => element("span", label)));
  setText(parts.changes, leadChanges(leads));
  const lead = leadOf(match);
  const now = lead ? `${match.teams[lead > 0 ? 0 : 1]} by ${Math.abs(lead)}` : "level";
  parts.plot.setAttribute("aria-label", `The lead over the match. Latest: ${now}.`);
}
