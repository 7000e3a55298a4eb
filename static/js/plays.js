// The match page's list of plays, the latest first. A correction changes its row in place.

import { animate, byId, fromTemplate, keyedList, setText } from "./dom.js";
import { matchClock, scoreText } from "./format.js";

const LATEST = 8;
const BASKETS = { 1: "Free throw", 2: "Two-pointer", 3: "Three-pointer" };
const MARKS = {
  repaired: ["repaired", "The feed sent this play with a fault, which was corrected."],
  inferred: ["inferred", "The feed never sent this. The totals prove the points; the clock is an estimate."],
};

/** A score set without a clock takes the clock of the play before it, which says nothing of its own. */
export const isTimed = (event, before) => event.origin !== "manual" || event.elapsed > (before?.elapsed ?? 0);

/** The clock of the play at `index`, or "" where it has none. */
export function playClock(sport, events, index) {
  const event = events[index];
  if (!event || !isTimed(event, events[index - 1])) return "";
  return (event.origin === "inferred" ? "≈" : "") + matchClock(sport, event.elapsed);
}

function playName(sport, { points, origin }) {
  if (sport === "football") return points === 1 ? "Goal" : `${points} goals`;
  // Inferred and manual points may be several baskets.
  const basket = origin !== "inferred" && origin !== "manual" && BASKETS[points];
  return basket || (points === 1 ? "1 point" : `${points} points`);
}

function row() {
  const parts = fromTemplate("play");
  function update(event, { match, events, fresh }) {
    const [mark, why] = MARKS[event.origin] ?? ["", ""];
    parts.root.dataset.team = event.team;
    parts.mark.title = why;
    setText(parts.team, match.teams[event.team - 1]);
    const changes = [
      setText(parts.clock, playClock(match.sport, events, events.indexOf(event))),
      setText(parts.points, `+${event.points}`),
      setText(parts.name, playName(match.sport, event)),
      setText(parts.mark, mark),
      setText(parts.score, scoreText(event.score)),
    ];
    if (fresh && changes.includes(true)) animate(parts.root, [{ background: "var(--wash)", offset: 0.1 }], 1600);
  }
  return { root: parts.root, update };
}

const showRows = keyedList(byId("plays"), row);
const more = byId("more-plays");
let showAll = false;
let shown;

export function showPlays(state) {
  shown = state;
  const { events } = state;
  showRows(events.slice(showAll ? 0 : -LATEST).reverse(), state);
  byId("no-plays").hidden = events.length > 0;
  more.hidden = events.length <= LATEST;
  setText(more, showAll ? "Show the latest" : `Show all ${events.length}`);
}

more.addEventListener("click", () => {
  showAll = !showAll;
  showPlays({ ...shown, fresh: false });
});
