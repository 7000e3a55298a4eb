// Every write to a match goes through one queue of taps, so a finish never overtakes the goals before it.

import { isolated } from "../format.js";
import { momentNow } from "../moment.js";
import { tapQueue, withPending } from "../taps.js";
import { call, codeOf, inWords, Problem, SERVER } from "./api.js";
import { known, learn, learnDeleted } from "./known.js";
import { isOperator } from "./session.js";
import { matchName } from "./words.js";

/** @import { Match, MatchEvent, Score } from "../../scorewire.js" */
/** @import { Call, Tap } from "../taps.js" */

/**
 * The writes that a form is waiting for, by key.
 * @type {Map<string, { form: Element, answer?: Match, resolve(match?: Match): void, reject(error: Error): void }>}
 */
const awaited = new Map();
/** For each match with a tap on its way, the score without it. @type {Map<string, { key: string, score: Score }>} */
const before = new Map();
/** @type {WeakSet<Element>} */
const toldOfFinish = new WeakSet();

export const taps = tapQueue({ name: "console", server: SERVER, resolve: takeBack, onAnswer, onChange });

/** @param {Match | { id: string }} answer @param {Tap} tap */
function onAnswer(answer, tap) {
  if (!("teams" in answer)) return learnDeleted(answer.id);
  learn([answer]);
  const waiter = awaited.get(tap.key);
  if (waiter) waiter.answer = answer;
}

function onChange() {
  const listed = taps.list();
  for (const { key, match: id, sentAs, refusal } of listed) {
    const match = known.get(id);
    if (match && sentAs !== undefined && !refusal && before.get(id)?.key !== key)
      before.set(id, { key, score: match.score });
  }
  for (const [key, waiter] of awaited) {
    const tap = listed.find((other) => other.key === key);
    if (tap && !tap.refusal) continue;
    awaited.delete(key);
    if (!tap?.refusal) waiter.resolve(waiter.answer);
    // The form shows the refusal beside what was typed. If it has been closed, the tray does.
    else if (waiter.form.isConnected) {
      taps.discard(key);
      waiter.reject(inWords(tap.refusal));
    }
  }
  learn([]);
}

/**
 * Resolves once it has counted, however long that takes, or throws its refusal.
 * @param {Element} form @param {Match} match @param {string} label @param {Call} call
 * @returns {Promise<Match>} The answer, or the match as it is known if another tab got that.
 */
export async function write(form, match, label, call) {
  const { key } = taps.add({ match: match.id, label: `${label}, in ${matchName(match)}`, call });
  const answer = new Promise((resolve, reject) => awaited.set(key, { form, resolve, reject }));
  onChange();
  return (await answer) ?? known.get(match.id);
}

/** @param {string} key */
export function discard(key) {
  awaited.get(key)?.reject(new Problem("Discarded before the server had answered."));
  awaited.delete(key);
  taps.discard(key);
}

/**
 * As `write`, for what a finished match takes only as an amendment. If the match is finished behind the
 * operator's back, they are told, and their next press amends it.
 * @param {Element} form @param {Match} match As the operator saw it. @param {string} label @param {Call} call
 */
export async function correct(form, match, label, call) {
  const amends = toldOfFinish.delete(form) || match.status === "finished";
  const path = amends ? `${call.path}${call.path.includes("?") ? "&" : "?"}amend=true` : call.path;
  try {
    return await write(form, match, label, { ...call, path });
  } catch (error) {
    if (codeOf(error) !== "finished" || !isOperator()) throw error;
    toldOfFinish.add(form);
    throw new Problem("The match has been finished meanwhile. Press again to amend its result.");
  }
}

/**
 * The `if_seq` for a write that two people must not both make. A feed would move it on all the time.
 * @param {Match} match
 */
export const unlessChanged = (match) =>
  match.sport === "football" && !taps.list(match.id).length ? match.seq : undefined;

/** +1 or −1. @param {Match} match @param {number} side @param {number} step */
export function tapGoal(match, side, step) {
  const label = `${step > 0 ? "+1" : "−1"} ${isolated(match.teams[side])}, in ${matchName(match)}`;
  // A goal that waits for the line keeps the minute of its tap, unless the clock itself is about to change.
  const clockIsSure = taps.list(match.id).every((tap) => tap.points);
  const body = { team: side + 1, ...(clockIsSure && momentNow(match)) };
  const call = step > 0 ? { method: "POST", path: "/events", body } : undefined;
  taps.add({ match: match.id, label, call, points: side ? [0, step] : [step, 0] });
}

/** −1 takes back a team's latest goal, which may still be on its way when it is tapped. @param {Tap} tap */
async function takeBack({ match, points }) {
  /** @type {MatchEvent[]} */
  let events;
  try {
    ({ events } = await call("GET", `api/matches/${match}/events`));
  } catch (error) {
    if (codeOf(error) !== "not_found") throw error;
    return { code: "not_found", message: "The match has been deleted." };
  }
  const goal = events.filter(({ team }) => points?.[team - 1]).at(-1);
  if (!goal) return { code: "no_goal", message: "That team has no goal to take back." };
  const path = `/events/${goal.id}`;
  return goal.points > 1 ? { method: "PATCH", path, body: { points: goal.points - 1 } } : { method: "DELETE", path };
}

/**
 * The score with a match's pending taps in it. The board's stream does not say whose tap an update is, so
 * while one is on its way, the score from before it is used: a later one may hold it already.
 * @param {Match} match @param {Tap[]} own
 */
export function expectedScore(match, own) {
  const earlier = before.get(match.id);
  const isOnItsWay = own.some((tap) => tap.key === earlier?.key && tap.points && !tap.refusal);
  return withPending(earlier && isOnItsWay ? earlier.score : match.score, own);
}
