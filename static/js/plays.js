// The match page's list of plays, the latest first. A correction changes its row in place.

import { playClock } from "./captions.js";
import { animate, byId, fromTemplate, keyedList, setText } from "./dom.js";
import { scoreText, shortName } from "./format.js";
import { rulesOf } from "./sports.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Play } from "./known.js" */

const LATEST = 8;
/** @type {Record<string, string>} */
const MARKS = {
  repaired: "The feed sent this play with a fault, which was corrected.",
  inferred: "The feed never sent this. The totals prove the points, but not when they came.",
};

/** @param {Match} match @param {Play} play */
function playName(match, { points, origin }) {
  const { plays, unit } = rulesOf(match);
  // Where plays differ in worth, inferred and manual points may be several of them.
  const isOnePlay = plays.length === 1 || (origin !== "inferred" && origin !== "manual");
  return (isOnePlay && plays[points - 1]) || `${points} ${unit}${points === 1 ? "" : "s"}`;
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
