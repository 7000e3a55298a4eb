// What the console asks before a correction, where only the operator can know.

import { periodEnd } from "../clock.js";
import { fromTemplate } from "../dom.js";
import { clock, scoreText } from "../format.js";
import { rulesOf } from "../sports.js";
import { Problem } from "./api.js";
import { ask } from "./dialog.js";
import { feeds } from "./feeds.js";
import { store } from "./known.js";
import { counted } from "./words.js";

/** @import { Match } from "../../scorewire.js" */

const SEVERAL = 2;
const LONG_MATCH_SECONDS = 90 * 60;
const LONG_OVERTIME_SECONDS = 40 * 60;

/** Throws unless the operator says yes. @param {import("./dialog.js").Question} question */
async function insist(question) {
  if (!(await ask(question))) throw new Problem("Nothing was changed.");
}

/** Asks, if that score would remove several plays. @param {Match} match @param {number[]} score */
export async function confirmRemovals(match, score) {
  if (score.every((total, side) => total >= match.score[side])) return;
  const lost = (await store.readEvents(match.id)).filter(({ team, score: then }) => then[team - 1] > score[team - 1]);
  const remove = `Remove ${counted(lost.length, "play")}`;
  const text = `The score would go from ${scoreText(match.score)} to ${scoreText(score)}. Undo brings the plays back.`;
  if (lost.length >= SEVERAL) await insist({ title: `${remove}?`, text, button: remove });
}

/** Asks, if a play's worth or a time looks like a slip. @param {Match} match @param {{ points?: number, elapsed?: number }} typed */
export async function confirmUnlikely(match, { points = 0, elapsed = 0 }) {
  const { plays, unit } = rulesOf(match);
  if (points > plays.length) {
    await insist({ title: `${counted(points, unit)} at once?`, text: `One play scores at most ${plays.length}.`, button: `Yes, ${points}` });
  }
  const end = match.format ? periodEnd(match, match.format.periods) : LONG_MATCH_SECONDS;
  if (elapsed > Math.max(end, match.elapsed) + LONG_OVERTIME_SECONDS) {
    const text = "That is long after the match’s end. Write minutes and seconds with a colon, as in 9:30.";
    await insist({ title: `${Math.floor(elapsed / 60)} minutes into the match?`, text, button: `Yes, ${clock(elapsed)}` });
  }
}

/**
 * The choice for points that are added to a match whose feed may go on, or undefined where there is none.
 * @param {Match} match
 */
export function awaitedChoice({ id, status }) {
  const feed = feeds.get(id);
  const isFed = feed?.items || store.timelines.get(id)?.events.some((event) => event.origin !== "manual");
  if (status !== "live" || !isFed) return undefined;
  const { root } = fromTemplate("awaited-fields");
  const [missed, coming] = root.querySelectorAll("input");
  (feed?.silent ? coming : missed).checked = true;
  return { root, awaited: () => coming.checked };
}

/** A set score's `awaited`: asked for, if it adds points to a fed match. @param {Match} match @param {number[]} score */
export async function askAwaited(match, score) {
  const choice = score.some((total, side) => total > match.score[side]) && awaitedChoice(match);
  if (!choice) return undefined;
  const title = `From ${scoreText(match.score)} to ${scoreText(score)}`;
  await insist({ title, fields: choice.root, button: "Set score" });
  return choice.awaited();
}
