// Every write to a match goes through one queue of taps, so a finish never overtakes the goals before it.

import { ROOT } from "../address.js";
import { tapQueue } from "../taps.js";
import { codeOf, inWords, Problem, request } from "./api.js";
import { known, store } from "./known.js";
import { isOperator } from "./session.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Call, Wish } from "../wishes.js" */

/**
 * The writes that a form is waiting for, by key.
 * @type {Map<string, { form: Element, answer?: Match, resolve(match?: Match): void, reject(error: Error): void }>}
 */
const waiting = new Map();
/** @type {WeakSet<Element>} */
const toldOfFinish = new WeakSet();

export const taps = tapQueue({
  name: `console ${ROOT}`,
  store,
  request,
  onAnswer: (answer, { key }) => Object.assign(waiting.get(key) ?? {}, { answer }),
});

/** The match with the operator's own pending taps in it. @param {Match} match */
export const expected = (match) => taps.expected(match.id) ?? match;

store.onChange(() => {
  for (const [key, waiter] of waiting) {
    const tap = taps.all().find((other) => other.key === key);
    if (tap && !tap.refusal && !tap.discardedAt) continue;
    waiting.delete(key);
    if (tap?.discardedAt) waiter.reject(new Problem("Discarded before the server had answered."));
    else if (!tap?.refusal) waiter.resolve(waiter.answer);
    else if (waiter.form.isConnected) {
      // The form shows the refusal beside what was typed. The tray keeps it too if the form is in a view that is
      // not shown, or if the tap is another person's. If the form has been closed, only the tray has it.
      const isSeen = !waiter.form.closest("section[hidden]") && !["not_yours", "in_doubt"].includes(tap.refusal.code);
      if (isSeen) taps.drop(key);
      waiter.reject(inWords(tap.refusal));
    }
  }
});

/**
 * Resolves once it has counted, however long that takes, or throws its refusal.
 * @param {Element} form @param {Match} match @param {Wish} wish
 * @returns {Promise<Match>} The answer, or the match as it is known if an update or another tab told of it first.
 */
export async function write(form, match, wish) {
  const key = taps.add(match.id, wish);
  /** @type {Promise<Match | undefined>} */
  const answer = new Promise((resolve, reject) => waiting.set(key, { form, resolve, reject }));
  return (await answer) ?? known.get(match.id) ?? match;
}

/**
 * As `write`, for what a finished match takes only as an amendment. If the match is finished behind the
 * operator's back, they are told, and their next press amends it.
 * @param {Element} form @param {Match} match As the operator saw it. @param {Wish & { call: Call }} wish
 */
export async function correct(form, match, { call, ...wish }) {
  const amends = toldOfFinish.delete(form) || match.status === "finished";
  const path = amends ? `${call.path}${call.path.includes("?") ? "&" : "?"}amend=true` : call.path;
  try {
    return await write(form, match, { ...wish, call: { ...call, path } });
  } catch (error) {
    if (codeOf(error) !== "finished" || !isOperator()) throw error;
    toldOfFinish.add(form);
    throw new Problem("The match has been finished meanwhile. Press again to amend its result.");
  }
}
