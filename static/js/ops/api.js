// The console's HTTP calls, and their refusals in an operator's words.

import { ROOT } from "../address.js";
import { Problem, requester } from "../http.js";

export { codeOf, Problem } from "../http.js";

/** @import { Match, Score } from "../../scorewire.js" */

/**
 * @typedef {Record<string, number>} Kinds
 * @typedef {{ items: number, idle: number | null, faulty: number, kinds: Kinds, silent: boolean }} Health
 * @typedef {Health & { source: string | null, score: Score, use: string }} SourceHealth
 * @typedef {Health & { match: Match, viewers: number, sources: SourceHealth[] }} Feed
 * @typedef {{ n: number, item: string, verdict: string, reason: string | null, message: string }} Result
 */

export const request = requester(ROOT, fetch, 10_000);

/** The server's own messages for these speak of headers, routes and fields. @type {Record<string, string>} */
const WORDS = {
  unauthorized: "Your session has ended. Sign in, and try again.",
  finished: "The match has been finished.",
  not_finished: "The match is not finished any more.",
  confirmed: "The result has been confirmed, so it cannot be changed until that is lifted.",
  not_started: "The match has not started yet.",
  nothing_to_undo: "That has been undone already, or no longer stands.",
  stale: "The match changed first. Look at it again, and repeat this if you still mean it.",
};

/** @param {{ code: string, message: string }} refusal */
export const inWords = ({ code, message }) => new Problem(WORDS[code] ?? message, code);

/** @type {typeof request} */
export const call = (...details) => request(...details).catch((problem) => Promise.reject(inWords(problem)));

/**
 * Makes `load` safe to ask for at any time: one runs at a time, and one more after it if any was asked for.
 * @param {() => Promise<void>} load
 */
export function oneAtATime(load) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await load();
      }
    } finally {
      running = false;
    }
  };
}
