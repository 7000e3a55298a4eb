// Setting a score outright, without erasing what the operator did not mean to touch.

import { momentText } from "../clock.js";
import { setText } from "../dom.js";
import { scoreText } from "../format.js";
import { codeOf, Problem } from "./api.js";
import { fieldsOf, onSubmit, showForm } from "./controls.js";
import { pairDraft } from "./draft.js";
import { store } from "./known.js";
import { askAwaited, confirmRemovals, confirmUnlikely } from "./questions.js";
import { mayCorrect } from "./session.js";
import * as typed from "./typed.js";
import { correct } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */
/** @typedef {ReturnType<typeof typed.moment>} Moment */

/**
 * Two fields for a score. A total that was not typed is null, and so stays the match's latest.
 * @param {HTMLInputElement[]} inputs @param {() => Match} latest
 */
export function scoreDraft(inputs, latest) {
  const draft = pairDraft(inputs);
  draft.follow(latest().score);
  return {
    ...draft,
    read() {
      const { score } = latest();
      const totals = draft.typed().map((text) => (text === null ? null : typed.total(text, latest())));
      // The totals that the typed ones were meant to replace.
      const seen = draft.replaced().map((text, side) => (totals[side] === score[side] ? score[side] : text ? Number(text) : null));
      return { totals, seen, score: totals.map((total, side) => total ?? score[side]) };
    },
    /** Once the operator has been told of a change, their next press goes through. @param {unknown} error @returns {never} */
    refused(error) {
      if (codeOf(error) !== "changed" || !(error instanceof Problem)) throw error;
      draft.told(latest().score);
      throw new Problem(`${error.message} Press again if you still mean it.`);
    },
  };
}

/** @type {import("./editor.js").Part} */
export function scoreForm(parts, latest) {
  const form = parts.scores;
  const { home, away, clock, note } = fieldsOf(form);
  const draft = scoreDraft([home, away], latest);
  /** The score when the success message was shown. The message goes once the score changes. */
  let doneAt = "";

  /**
   * The same score with another clock can only mean the last play's.
   * @param {Match} match @param {Moment} moment @param {string} [why]
   */
  async function retime(match, moment, why) {
    if (!moment) throw new Problem(`It stands at ${scoreText(match.score)} already.`);
    const last = (await store.readEvents(match.id)).at(-1);
    if (!last) throw new Problem("There is no play yet to give that time to.");
    const change = { method: "PATCH", path: `/events/${last.id}`, body: { ...moment, note: why } };
    await correct(form, match, { label: "Change the last play’s time", call: change, seen: { score: match.score } });
    return `The last play is now at ${momentText(match, moment)}.`;
  }

  /** Returns what was done, in words. */
  async function set() {
    const [match, { totals, seen, score }] = [latest(), draft.read()];
    const [moment, why] = [typed.moment(clock.value), typed.note(note.value)];
    await confirmUnlikely(match, { ...moment });
    if (String(score) === String(match.score)) return retime(match, moment, why);
    if (moment?.added) throw new Problem("For a goal in stoppage time, use Add… beside the plays.");
    await confirmRemovals(match, score);
    const body = { score: totals, elapsed: moment?.elapsed, note: why, awaited: await askAwaited(match, score) };
    const wish = { label: `Set ${scoreText(score)}`, call: { method: "PUT", path: "/score", body }, seen: { score: seen } };
    const after = await correct(form, match, wish).catch(draft.refused);
    const unused = moment && after.elapsed !== moment.elapsed ? " The clock was not used: change a play to move it." : "";
    return `Set to ${scoreText(after.score)}.${unused}`;
  }

  onSubmit(form, async () => {
    setText(parts.scoreSet, "");
    const sent = draft.typed();
    const entered = [clock, note].map((field) => ({ field, text: field.value }));
    setText(parts.scoreSet, await set());
    doneAt = String(latest().score);
    draft.release(sent, latest().score);
    for (const { field, text } of entered) if (field.value === text) field.value = "";
  });
  form.addEventListener("input", () => setText(parts.scoreSet, ""));

  return ({ match }) => {
    draft.follow(match.score);
    if (String(match.score) !== doneAt) setText(parts.scoreSet, "");
    setText(parts.team1, match.teams[0]);
    setText(parts.team2, match.teams[1]);
    setText(parts.setScore, match.status === "finished" ? "Amend score" : "Set score");
    showForm(form, mayCorrect(match));
  };
}
