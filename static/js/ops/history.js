// A match's history of who did what, behind a tab that takes the place of its plays, and undoing any of it.

import { fromTemplate, keyedList, setText } from "../dom.js";
import { scoreText, when } from "../format.js";
import { serverNow } from "../time.js";
import { call, oneAtATime, Problem } from "./api.js";
import { onPress, setPressed } from "./controls.js";
import { ask } from "./dialog.js";
import { isOperator, mayCorrect, session } from "./session.js";
import { correct } from "./writes.js";

/** @import { Score } from "../../scorewire.js" */
/**
 * @typedef {{ id: number, at: string, by: string | null, action: string, message: string, note: string | null,
 *   before: Score, after: Score, event?: number | null, undoable?: boolean }} Entry
 */

const LATEST_ENTRIES = 200;

/** @param {Entry} entry */
function makerOf({ by, before, after }) {
  const change = String(before) !== String(after) && `${scoreText(before)} to ${scoreText(after)}`;
  return [by && `by ${by}`, change].filter(Boolean).join(", ");
}

/** @type {import("./editor.js").Part} */
export function historyList(parts, latest) {
  const showEntries = keyedList(parts.history, entryRow);
  let [askedAt, undoneAt] = [0, 0];

  /** @returns {Promise<Entry[]>} */
  const read = async () => (await call("GET", `api/matches/${latest().id}/${isOperator() ? "history" : "activity"}`)).history;

  /** The call names the correction, so two people who mean the same one cannot take back two. @param {Entry} entry */
  function undo(entry) {
    const match = latest();
    ask({
      title: "Undo this?",
      text: `${entry.message} (${[when(entry.at, serverNow()), makerOf(entry)].filter(Boolean).join(", ")})`,
      noted: true,
      button: "Undo",
      async act(_, note, form) {
        const call = { method: "POST", path: "/undo", body: { of: entry.id, note } };
        const { score, seq } = await correct(form, match, { label: `Undo “${entry.message}”`, call });
        setText(parts.undone, `Undone. It stands at ${scoreText(score)}.`);
        undoneAt = seq;
      },
    });
  }

  /** @param {Entry} entry */
  function entryRow(entry) {
    const row = fromTemplate("entry");
    setText(row.time, when(entry.at, serverNow()));
    setText(row.message, entry.message);
    setText(row.what, makerOf(entry));
    setText(row.note, entry.note ?? "");
    row.undo.addEventListener("click", () => undo(entry));
    return { root: row.root, update: (/** @type {Entry} */ { undoable }) => (row.undo.hidden = !undoable || !mayCorrect(latest())) };
  }

  const load = oneAtATime(async () => {
    askedAt = latest().seq;
    try {
      const history = await read();
      const older = history.length > LATEST_ENTRIES ? `The latest ${LATEST_ENTRIES} of ${history.length}.` : "";
      showEntries(history.slice(-LATEST_ENTRIES).reverse());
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
  onPress(parts.undo, async () => {
    setText(parts.undone, "");
    const entry = (await read()).filter(({ undoable, by }) => undoable && (isOperator() || by === session.name)).at(-1);
    if (!entry) throw new Problem(`No correction ${isOperator() ? "" : "of yours "}still stands.`);
    undo(entry);
  });

  return ({ match }) => {
    parts.undo.hidden = !mayCorrect(match);
    if (match.seq > undoneAt) setText(parts.undone, "");
    parts.historyTab.hidden = !isOperator();
    if (!parts.historyPage.hidden && askedAt !== match.seq) load();
  };
}
