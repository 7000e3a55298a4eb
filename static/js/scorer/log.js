// What the scorer reads above the pad: refused taps, the state of the line, and the last plays.

import { dotted, playClock } from "../captions.js";
import { byId, fromTemplate, keyedList, setText } from "../dom.js";
import { scoreText } from "../format.js";
import { playsOf } from "../known.js";
import * as book from "./book.js";
import { askToRemove, playLabel } from "./scoring.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */
/** @typedef {{ id: string | number, label: string, detail: string, remove?: () => void }} Row */

const LATEST = 20;
/** The server's own messages for these speak to a programmer. @type {Record<string, string>} */
const WORDS = {
  finished: "The match had been finished. Tell the organiser, who can reopen it.",
  confirmed: "The result had been confirmed. Tell the organiser.",
  forbidden: "Your link does not cover that match now. Tell the organiser.",
  id_taken: "The match has been removed.",
  not_found: "That play is not in the match any more.",
  not_started: "The match has not started.",
};

const showRefused = keyedList(byId("refused"), (/** @type {book.Tap & { id: string }} */ { key }) => {
  const parts = fromTemplate("refusal");
  parts.retry.addEventListener("click", () => book.retry(key));
  parts.discard.addEventListener("click", () => book.discard(key));
  byId("log").scrollTo(0, 0);
  /** @param {book.Tap} tap @param {string | undefined} shown */
  function update({ label, match, fixture, refusal, sentAs }, shown) {
    const doubt = sentAs !== undefined && refusal?.code === "forbidden" ? " An earlier try may have counted." : "";
    setText(parts.label, `Refused: ${label}${match === shown ? "" : `, in ${fixture}`}.`);
    setText(parts.why, refusal ? (WORDS[refusal.code] ?? refusal.message) + doubt : "");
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

/** @param {boolean} isConnected */
function showLine(isConnected) {
  const [waiting, all] = [book.pending().length, book.taps().length];
  const isHeldUp = book.line() === "retrying" || !isConnected;
  const care = book.isKept() ? "taps are kept on this device, and sent when it is back" : "taps are sent when it is back, if this page stays open";
  setText(byId("saved"), all > waiting ? `${all - waiting} refused` : waiting ? `${waiting} pending` : "All sent");
  byId("saved").classList.toggle("waiting", all > 0);
  setText(byId("line"), isHeldUp ? `No connection. Keep scoring: ${care}.` : "");
  byId("line").hidden = !isHeldUp;
}

/** @param {Match | null} match @param {readonly MatchEvent[]} standing @param {boolean} mayTap @param {boolean} isConnected */
export function showLog(match, standing, mayTap, isConnected) {
  showRefused(book.taps().flatMap((tap) => (tap.refusal ? { ...tap, id: tap.key } : [])), match?.id);
  showLine(isConnected || !match);
  /** @type {Row[]} */
  const waiting = book.pending().map(({ key, label, match: id, fixture }) => ({
    id: key,
    label: id === match?.id ? label : `${label}, in ${fixture}`,
    detail: "pending",
  }));
  /** @type {Row[]} */
  const counted = !match
    ? []
    : playsOf(match, standing).slice(-LATEST).map((play) => ({
        id: play.id,
        label: playLabel(match, play),
        detail: dotted(playClock(match, play), play.stood && scoreText(play.score)),
        remove: mayTap && match.status === "live" ? () => askToRemove(match, play) : undefined,
      }));
  showRows([...counted, ...waiting].reverse());
}
