// The taps that need a person's eye: those that were refused, and those that wait for the line.

import { byId, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { inWords } from "./api.js";
import { discard, taps } from "./writes.js";

/** @import { Tap } from "../taps.js" */

const parts = partsOf(byId("tray"));
const showRows = keyedList(parts.rows, tapRow);

/** @param {Tap & { id: string }} first */
function tapRow({ key }) {
  const row = fromTemplate("tap");
  row.retry.addEventListener("click", () => taps.retry(key));
  row.discard.addEventListener("click", () => discard(key));
  /** @param {Tap} tap */
  function update({ label, refusal, sentAs }) {
    const doubt = sentAs === undefined || refusal?.code === "in_doubt" ? "" : "It may have counted already.";
    setText(row.label, `${label}.`);
    setText(row.why, `${refusal ? inWords(refusal).message : ""} ${doubt}`);
    row.retry.hidden = !refusal;
  }
  return { root: row.root, update };
}

export function showTray() {
  const all = taps.list();
  const refused = all.filter((tap) => tap.refusal).length;
  const waiting = taps.line() === "open" ? 0 : all.length - refused;
  const cause = taps.line() === "paused" ? "until you are signed in" : "because the server does not answer";
  const care = taps.isKept() ? "Nothing is lost." : "Keep this page open.";
  showRows(all.filter((tap) => tap.refusal || waiting).map((tap) => ({ ...tap, id: tap.key })));
  setText(
    parts.summary,
    [refused && `${refused} refused.`, waiting && `${waiting} waiting ${cause}. ${care}`].filter(Boolean).join(" "),
  );
  parts.root.hidden = !refused && !waiting;
  document.body.classList.toggle("has-tray", !parts.root.hidden);
}

addEventListener("beforeunload", (event) => taps.isKept() || event.preventDefault());
