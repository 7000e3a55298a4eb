// Setting a score outright, without erasing what the operator did not mean to touch.

import { momentText } from "../clock.js";
import { setText } from "../dom.js";
import { isolated, scoreText } from "../format.js";
import { call, codeOf, Problem } from "./api.js";
import { fieldsOf, onSubmit, problemOf } from "./controls.js";
import { ask } from "./dialog.js";
import { pairDraft } from "./draft.js";
import { reread } from "./known.js";
import { mayCorrect } from "./session.js";
import * as typed from "./typed.js";
import { counted } from "./words.js";
import { correct } from "./writes.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */
/** @typedef {ReturnType<typeof typed.moment>} Moment */

const TRIES = 12;
const SEVERAL = 2;

/** @param {string} id @returns {Promise<MatchEvent[]>} */
const eventsOf = async (id) => (await call("GET", `api/matches/${id}/events`)).events;

/** Asks first, if that score would remove several plays. @param {Match} match @param {number[]} score */
export async function mayRemovePlays(match, score) {
  if (score.every((total, side) => total >= match.score[side])) return true;
  const lost = (await eventsOf(match.id)).filter((event) => event.score[event.team - 1] > score[event.team - 1]).length;
  if (lost < SEVERAL) return true;
  const text = `The score would go from ${scoreText(match.score)} to ${scoreText(score)}. Undo brings the plays back.`;
  return ask({ title: `Remove ${counted(lost, "play")}?`, text, button: `Remove ${counted(lost, "play")}` });
}

/** @type {import("./editor.js").Part} */
export function scoreForm(parts, latest) {
  const form = parts.scores;
  const { home, away, clock, note } = fieldsOf(form);
  const draft = pairDraft([home, away]);

  /**
   * Once the operator has been told, the next press goes through.
   * @param {Match} match @param {(number | null)[]} totals
   */
  function refuseIfOvertaken({ teams, score }, totals) {
    const overtaken = [0, 1].filter((side) => {
      const seen = draft.followed[side];
      return seen && totals[side] !== null && ![Number(seen), totals[side]].includes(score[side]);
    });
    const changes = overtaken.map(
      (side) => `${isolated(teams[side])} went from ${draft.followed[side]} to ${score[side]}`,
    );
    for (const side of overtaken) draft.followed[side] = "";
    if (!changes.length) return;
    throw new Problem(`Not set: while you typed, ${changes.join(", and ")}. Press again if you still mean it.`);
  }

  /**
   * The same score with another clock can only mean the last play's.
   * @param {Match} match @param {Moment} moment @param {string} [why]
   */
  async function retime(match, moment, why) {
    if (!moment) throw new Problem(`It stands at ${scoreText(match.score)} already.`);
    const last = (await eventsOf(match.id)).at(-1);
    if (!last) throw new Problem("There is no play yet to give that time to.");
    const change = { method: "PATCH", path: `/events/${last.id}`, body: { ...moment, note: why } };
    await correct(form, match, "Change the last play’s time", change);
    return `The last play is now at ${momentText(match, moment)}.`;
  }

  /**
   * A total that was not typed is the match's latest. `if_seq` makes sure of that, and a play that comes in
   * between only means another try. Returns what was done, in words.
   * @param {(number | null)[]} totals @param {Moment} moment @param {string} [why]
   */
  async function set(totals, moment, why) {
    const seen = latest();
    const scoreFor = (/** @type {Match} */ match) => totals.map((total, side) => total ?? match.score[side]);
    refuseIfOvertaken(seen, totals);
    if (String(scoreFor(seen)) === String(seen.score)) return retime(seen, moment, why);
    if (moment?.added) throw new Problem("For a goal in stoppage time, use Add… beside the plays.");
    if (!(await mayRemovePlays(seen, scoreFor(seen)))) return "";
    for (let tries = 0, match = latest(); tries < TRIES; tries++, match = await reread(match.id)) {
      refuseIfOvertaken(match, totals);
      const score = scoreFor(match);
      const body = { score, elapsed: moment?.elapsed, note: why, if_seq: match.seq };
      try {
        const after = await correct(form, seen, `Set ${scoreText(score)}`, {
          method: "PUT",
          path: "/score",
          body,
        });
        const unused =
          moment && after.elapsed !== moment.elapsed ? " The clock was not used: change a play to move it." : "";
        return `Set to ${scoreText(score)}.${unused}`;
      } catch (error) {
        if (codeOf(error) !== "stale") throw error;
      }
    }
    throw new Problem("Not set: the match keeps changing. Add, change or strike a play instead.");
  }

  onSubmit(form, async () => {
    setText(parts.scoreSet, "");
    const sent = draft.typed();
    const totals = sent.map((text) => (text === null ? null : typed.total(text, latest())));
    const entered = [clock, note].map((field) => ({ field, text: field.value }));
    const done = await set(totals, typed.moment(clock.value), typed.note(note.value));
    if (!done) return;
    setText(parts.scoreSet, done);
    draft.release(sent, latest().score);
    for (const { field, text } of entered) if (field.value === text) field.value = "";
  });
  form.addEventListener("input", () => setText(parts.scoreSet, ""));

  return ({ match }) => {
    draft.follow(match.score);
    setText(parts.team1, match.teams[0]);
    setText(parts.team2, match.teams[1]);
    setText(parts.setScore, match.status === "finished" ? "Amend score" : "Set score");
    // A refusal stays in sight even where its cause has taken the form's use away.
    form.hidden = !mayCorrect(match) && !problemOf(home).textContent;
  };
}
