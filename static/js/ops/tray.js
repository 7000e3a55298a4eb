// The taps that need a person's eye: those that were refused, and those that wait for the line.
//
// A thumb may be on its way down when one appears. So the notice ignores touches, and the list with its buttons
// opens only from the top bar.

import { byId, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { inWords } from "./api.js";
import { nameOf } from "./known.js";
import { taps } from "./writes.js";

/** @import { Tap } from "../taps.js" */

const parts = partsOf(byId("tray"));
const showRows = keyedList(parts.rows, tapRow);

/** @param {Tap} tap */
const labelOf = ({ label, match }) => `${label}, in ${nameOf(match)}.`;

/** @param {Tap & { id: string }} first */
function tapRow({ key }) {
  const row = fromTemplate("tap");
  row.retry.addEventListener("click", () => taps.retry(key));
  row.discard.addEventListener("click", () => taps.discard(key));
  /** @param {Tap} tap */
  function update(tap) {
    const { refusal, sentAs, discardedAt } = tap;
    const doubt = sentAs === undefined || refusal?.code === "in_doubt" ? "" : "It may have counted already.";
    row.root.classList.toggle("discarded", Boolean(discardedAt));
    setText(row.label, labelOf(tap));
    setText(row.why, `${refusal ? inWords(refusal).message : ""} ${doubt}`);
    setText(row.retry, discardedAt ? "Restore" : "Send again");
    row.retry.toggleAttribute("disabled", !discardedAt && !(refusal && taps.mayRetry(tap)));
    row.discard.toggleAttribute("disabled", Boolean(discardedAt));
  }
  return { root: row.root, update };
}

export function showTray() {
  const isHeldUp = taps.line() !== "open";
  const shown = taps.all().filter((tap) => tap.refusal || tap.discardedAt || isHeldUp);
  const refused = taps.list().filter((tap) => tap.refusal);
  const waiting = isHeldUp ? taps.pending().length : 0;
  const cause = taps.line() === "paused" ? "until you are signed in" : "because the server does not answer";
  const care = taps.isKept() ? "Nothing is lost." : "Keep this page open.";
  const last = refused.at(-1);
  const words = [
    last?.refusal && `Refused: ${labelOf(last)} ${inWords(last.refusal).message}`,
    waiting && `${waiting} waiting ${cause}. ${care}`,
  ];
  showRows(shown.map((tap) => ({ ...tap, id: tap.key })));
  setText(byId("tray-notice"), words.filter(Boolean).join(" "));
  setText(parts.summary, last ? `${refused.length} refused` : waiting ? `${waiting} waiting` : "Discarded");
  parts.root.hidden = !shown.length;
  if (!shown.length) parts.root.removeAttribute("open");
}

addEventListener("beforeunload", (event) => taps.isKept() || event.preventDefault());
