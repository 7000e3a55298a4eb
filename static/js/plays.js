// The match page's list of plays, the latest first. A correction changes its row in place.

import { playClock } from "./captions.js";
import { animate, byId, fromTemplate, keyedList, setText } from "./dom.js";
import { scoreText, shortName } from "./format.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Play } from "./known.js" */

const LATEST = 8;
const BASKETS = ["", "Free throw", "Two-pointer", "Three-pointer"];
/** @type {Record<string, string>} */
const MARKS = {
  repaired: "The feed sent this play with a fault, which was corrected.",
  inferred: "The feed never sent this. The totals prove the points, but not when they came.",
};

/** @param {Match} match @param {Play} play */
function playName({ sport }, { points, origin }) {
  if (sport === "football") return points === 1 ? "Goal" : `${points} goals`;
  // Inferred and manual points may be several baskets.
  const basket = origin !== "inferred" && origin !== "manual" && BASKETS[points];
  return basket || (points === 1 ? "1 point" : `${points} points`);
}

function row() {
  const parts = fromTemplate("play");
  /** @param {Play} play @param {Match} match @param {boolean} fresh */
  function update(play, match, fresh) {
    parts.root.dataset.team = String(play.team);
    parts.root.classList.toggle("gap", play.gap);
    parts.mark.title = MARKS[play.origin] ?? "";
    setText(parts.team, shortName(match, play.team - 1));
    const changes = [
      setText(parts.clock, playClock(match, play)),
      setText(parts.points, `+${play.points}`),
      setText(parts.name, playName(match, play)),
      setText(parts.mark, play.origin in MARKS ? play.origin : ""),
      setText(parts.score, play.stood ? scoreText(play.score) : ""),
    ];
    if (fresh && changes.includes(true)) animate(parts.root, [{ background: "var(--wash)", offset: 0.1 }], 1600);
  }
  return { root: parts.root, update };
}

const showRows = keyedList(byId("plays"), row);
const more = byId("more-plays");
let showAll = false;

/** @param {Match} match @param {Play[]} plays @param {boolean} fresh */
export function showPlays(match, plays, fresh) {
  const rows = plays.slice(showAll ? 0 : -LATEST).reverse();
  showRows(rows, match, fresh);
  const widest = rows.reduce((most, play) => Math.max(most, playClock(match, play).length), 0);
  byId("plays").style.setProperty("--clock", `${widest}ch`);
  byId("no-plays").hidden = plays.length > 0;
  more.hidden = plays.length <= LATEST;
  setText(more, showAll ? "Show the latest" : `Show all ${plays.length}`);
  more.onclick = () => {
    showAll = !showAll;
    showPlays(match, plays, false);
  };
}
