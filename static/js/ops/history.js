// A match's history of who did what, behind a tab that takes the place of its plays.

import { fromTemplate, keyedList, setText } from "../dom.js";
import { scoreText, sentenceCase, when } from "../format.js";
import { serverNow } from "../time.js";
import { call, oneAtATime, Problem } from "./api.js";
import { setPressed } from "./controls.js";
import { isOperator } from "./session.js";

/** @import { Score } from "../../scorewire.js" */
/**
 * @typedef {{ at: string, by: string | null, action: string, note: string | null, before: Score, after: Score }} Entry
 */

const LATEST_ENTRIES = 200;

/** @param {Entry & { id: number }} entry */
function entryRow({ at, by, action, note, before, after }) {
  const parts = fromTemplate("entry");
  const change = String(before) !== String(after) && `${scoreText(before)} to ${scoreText(after)}`;
  setText(parts.time, when(at, serverNow()));
  setText(parts.action, sentenceCase(action));
  setText(parts.what, [by && `by ${by}`, change].filter(Boolean).join(", "));
  setText(parts.note, note ?? "");
  return { root: parts.root, update() {} };
}

/** @type {import("./editor.js").Part} */
export function historyList(parts, latest) {
  const showEntries = keyedList(parts.history, entryRow);
  let askedAt = 0;

  const load = oneAtATime(async () => {
    askedAt = latest().seq;
    try {
      /** @type {{ history: Entry[] }} */
      const { history } = await call("GET", `api/matches/${latest().id}/history`);
      const entries = history.map((entry, id) => ({ ...entry, id }));
      const older = history.length > LATEST_ENTRIES ? `The latest ${LATEST_ENTRIES} of ${history.length}.` : "";
      showEntries(entries.slice(-LATEST_ENTRIES).reverse());
      setText(parts.historyEnd, history.length ? older : "Nobody has changed this match.");
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      setText(parts.historyEnd, error.message);
      askedAt = 0;
    }
  });

  /** @param {boolean} isShown */
  function show(isShown) {
    setPressed(parts.playsTab, !isShown);
    setPressed(parts.historyTab, isShown);
    parts.playsPage.hidden = isShown;
    parts.historyPage.hidden = !isShown;
    if (isShown) load();
  }
  parts.playsTab.addEventListener("click", () => show(false));
  parts.historyTab.addEventListener("click", () => show(true));

  return ({ match }) => {
    parts.historyTab.hidden = !isOperator();
    if (!parts.historyPage.hidden && askedAt !== match.seq) load();
  };
}
