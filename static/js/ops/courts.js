// The list of courts: what is on, what is next, and the addresses that stay the same all weekend.

import { ROOT } from "../address.js";
import { startTime } from "../captions.js";
import { byId, element, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { courtName, hasScore, scoreText } from "../format.js";
import { call, oneAtATime } from "./api.js";
import { linkTo } from "./controls.js";
import { invite } from "./invite.js";
import { askToDelay } from "./move.js";
import { session } from "./session.js";
import { byName, matchName } from "./words.js";

/** @import { Match } from "../../scorewire.js" */
/** @typedef {{ id: string, match: Match | null, next: Match | null }} Court */

const parts = partsOf(byId("courts"));
const showRows = keyedList(parts.rows, courtRow);
const showOptions = keyedList(byId("known-courts"), (/** @type {{ id: string }} */ { id }) => ({
  root: element("option", id),
  update() {},
}));

/** @param {HTMLElement} link @param {Match | null} match */
function showMatch(link, match) {
  if (!match) {
    link.removeAttribute("href");
    return setText(link, "–");
  }
  const words = [
    matchName(match),
    startTime(match),
    hasScore(match) && scoreText(match.score),
    match.status === "finished" && (match.ending ?? "finished"),
  ];
  linkTo(link, `#row-${match.id}`);
  return setText(link, words.filter(Boolean).join(", "));
}

/** @param {Court} court */
function courtRow({ id }) {
  const row = fromTemplate("court");
  row.root.dataset.court = id;
  setText(row.name, courtName(id));
  setText(row.address, `${ROOT}api/courts/${id}/items`);
  linkTo(row.screen, `courts/${id}`);
  linkTo(row.overlay, `courts/${id}/overlay`);
  linkTo(row.scorer, `courts/${id}/score`);
  row.invite.addEventListener("click", () => invite("court", id));
  row.delay.addEventListener("click", () => askToDelay(id));
  /** @param {Court} court */
  function update({ match, next }) {
    row.invite.hidden = !session.token_required;
    row.delay.hidden = !next?.scheduled_at;
    showMatch(row.match, match);
    showMatch(row.next, next);
  }
  return { root: row.root, update };
}

/** Offers these matches' courts wherever one is typed, and this view once there is any. @param {Match[]} matches */
export function offerCourts(matches) {
  const ids = [...new Set(matches.flatMap((match) => match.court ?? []))];
  showOptions(ids.map((id) => ({ id })));
  if (ids.length) byId("to-courts").hidden = false;
}

export const refreshCourts = oneAtATime(async () => {
  /** @type {{ courts: Court[] }} */
  const { courts } = await call("GET", "api/courts");
  showRows(courts.sort((a, b) => byName(a.id, b.id)));
  parts.none.hidden = courts.length > 0;
  if (courts.length) byId("to-courts").hidden = false;
});
