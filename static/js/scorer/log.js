// What the scorer reads above the pad: refused taps, the state of the line, and the last plays.

import { playClock } from "../captions.js";
import { byId, fromTemplate, keyedList, setText } from "../dom.js";
import { dotted, fixture, scoreText } from "../format.js";
import { playsOf } from "../known.js";
import { playLabel } from "../wishes.js";
import { makerOf } from "./others.js";
import { askToRemove } from "./scoring.js";
import { store, taps } from "./state.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Tap } from "../taps.js" */
/** @typedef {{ id: string | number, label: string, detail: string, remove?: () => void }} Row */

const LATEST = 20;
/** The server's own messages for these speak to a programmer. @type {Record<string, string>} */
const WORDS = {
  finished: "The match had been finished. Tell the organiser, who can reopen it.",
  confirmed: "The result had been confirmed. Tell the organiser.",
  forbidden: "Your link does not cover that match now. Tell the organiser.",
  id_taken: "The match has been removed.",
  not_found: "The match has been removed.",
  stale: "The game had been moved. Discard this, and enter it in the match that has the game now.",
  not_started: "The match has not started.",
};

/** A court's page may have moved on from the tap's match. @param {Tap} tap @param {string | undefined} shown */
function labelOf({ label, match }, shown) {
  const other = store.matches.get(match);
  return match === shown ? label : `${label}, in ${other ? fixture(other) : "another match"}`;
}

const showRefused = keyedList(byId("refused"), (/** @type {Tap & { id: string }} */ { key }) => {
  const parts = fromTemplate("refusal");
  parts.retry.addEventListener("click", () => taps.retry(key));
  parts.discard.addEventListener("click", () => taps.discard(key));
  byId("log").scrollTo(0, 0);
  /** @param {Tap} tap @param {string | undefined} shown */
  function update(tap, shown) {
    const { refusal, sentAs, discardedAt } = tap;
    const doubt = sentAs !== undefined && refusal?.code === "forbidden" ? " An earlier try may have counted." : "";
    parts.root.classList.toggle("discarded", Boolean(discardedAt));
    setText(parts.label, `Refused: ${labelOf(tap, shown)}.`);
    setText(parts.why, refusal ? (WORDS[refusal.code] ?? refusal.message) + doubt : "");
    setText(parts.retry, discardedAt ? "Restore" : "Try again");
    parts.retry.toggleAttribute("disabled", !discardedAt && !taps.mayRetry(tap));
    parts.discard.toggleAttribute("disabled", Boolean(discardedAt));
  }
  return { root: parts.root, update };
});

const showRows = keyedList(byId("plays"), () => {
  const parts = fromTemplate("play");
  /** @param {Row} row */
  function update({ id, label, detail, remove }) {
    parts.root.classList.toggle("pending", typeof id === "string");
    setText(parts.label, label);
    setText(parts.detail, detail);
    parts.remove.hidden = !remove;
    parts.remove.onclick = remove ?? null;
  }
  return { root: parts.root, update };
});

/** After a move, the taps would start the emptied fixture again, so each needs a press of its own. */
const heldTogether = () => taps.list().filter(({ refusal }) => refusal && refusal.code !== "stale");

// In order, since a held Finish or Stop can go only once the taps before it are on their way.
byId("retry-all").addEventListener("click", () => {
  for (const tap of heldTogether()) if (taps.mayRetry(tap)) taps.retry(tap.key);
});

/** @param {boolean} isConnected */
function showLine(isConnected) {
  const [waiting, all] = [taps.pending().length, taps.list().length];
  const isHeldUp = taps.line() === "retrying" || !isConnected;
  const care = taps.isKept() ? "taps are kept on this device, and sent when it is back" : "taps are sent when it is back, if this page stays open";
  setText(byId("saved"), all > waiting ? `${all - waiting} refused` : waiting ? `${waiting} pending` : "All sent");
  byId("saved").classList.toggle("waiting", all > 0);
  setText(byId("retry-all"), `Try all ${heldTogether().length} again`);
  byId("retry-all").hidden = heldTogether().length < 2;
  setText(byId("line"), isHeldUp ? `No connection. Keep scoring: ${care}.` : "");
  byId("line").hidden = !isHeldUp;
}

/** @param {Match | null} match @param {boolean} mayTap @param {boolean} isConnected */
export function showLog(match, mayTap, isConnected) {
  showRefused(taps.all().flatMap((tap) => (tap.refusal ? { ...tap, id: tap.key } : [])), match?.id);
  showLine(isConnected || !match);
  const waiting = taps.pending().map((tap) => ({ id: tap.key, label: labelOf(tap, match?.id), detail: "pending" }));
  showRows([...(match ? countedRows(match, mayTap) : []), ...waiting].reverse());
}

/** @param {Match} match @param {boolean} mayTap @returns {Row[]} */
function countedRows(match, mayTap) {
  const plays = taps.plays(match.id).filter((play) => !play.pending);
  const told = playsOf(match, plays.flatMap((play) => play.event ?? []));
  return plays
    .map((play, index) => ({
      id: play.id ?? 0,
      label: playLabel(match, play),
      detail: dotted(makerOf(play), playClock(match, told[index]), told[index]?.stood && scoreText(told[index].score)),
      remove: mayTap && match.status === "live" ? () => askToRemove(match, play) : undefined,
    }))
    .slice(-LATEST);
}
