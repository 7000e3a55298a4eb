// The console's HTTP calls, and their refusals in an operator's words.

/** @import { Match } from "../../scorewire.js" */

/**
 * @typedef {Record<string, number>} Kinds
 * @typedef {{ items: number, idle: number | null, faulty: number, kinds: Kinds, silent: boolean }} Health
 * @typedef {Health & { match: Match, viewers: number, sources?: (Health & { source: string | null })[] }} Feed
 * @typedef {{ n: number, item: string, verdict: string, reason: string | null, message: string }} Result
 */

/** The server's address, with any prefix that a proxy gives it. */
export const SERVER = new URL("../../../", import.meta.url);

const PATIENCE_MS = 10_000;

/** The server's own messages for these speak of headers, routes and fields. @type {Record<string, string>} */
const WORDS = {
  unauthorized: "Your session has ended. Sign in, and try again.",
  finished: "The match has been finished.",
  not_finished: "The match is not finished any more.",
  confirmed: "The result has been confirmed, so it cannot be changed until that is lifted.",
  not_started: "The match has not started yet.",
  stale: "The match changed first. Look at it again, and repeat this if you still mean it.",
};

/** Something that could not be done, with a message for the operator. */
export class Problem extends Error {
  /** @param {string} message @param {string} [code] The server's, or "no_answer". */
  constructor(message, code = "") {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Problem ? error.code : "");

/** @param {{ code: string, message: string }} refusal */
export const inWords = ({ code, message }) => new Problem(WORDS[code] ?? message, code);

/**
 * Answers the JSON, or throws a Problem.
 * @param {string} method @param {string} path @param {object} [body] @param {string} [key] An Idempotency-Key.
 * @returns {Promise<any>}
 */
export async function call(method, path, body, key) {
  const abort = new AbortController();
  const patience = setTimeout(() => abort.abort(), PATIENCE_MS);
  let response, answer;
  try {
    response = await fetch(new URL(path, SERVER).href, {
      method,
      headers: { ...(body && { "Content-Type": "application/json" }), ...(key && { "Idempotency-Key": key }) },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: abort.signal,
    });
    answer = await response.json();
  } catch {
    // As if nothing had come: a proxy's error page tells no more.
  }
  clearTimeout(patience);
  if (answer && response?.ok) return answer;
  if (answer?.error?.code) throw inWords(answer.error);
  const doubt = method === "GET" ? "" : key ? " Try again." : " Check whether this took effect before you try again.";
  throw new Problem(`The server did not answer.${doubt}`, "no_answer");
}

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
