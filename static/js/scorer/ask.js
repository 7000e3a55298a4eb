// The scorer's page's calls, other than its taps.

import { ROOT } from "../address.js";

const PATIENCE_MS = 6_000;

/**
 * Gives the server's JSON, which has `error` if it refuses. Throws if the server itself has not answered.
 * @param {string} path @param {object} [body] It is posted.
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const abort = new AbortController();
  const patience = setTimeout(() => abort.abort(), PATIENCE_MS);
  try {
    const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(new URL(path, ROOT).href, { ...post, cache: "no-store", signal: abort.signal });
    const answer = await response.json();
    if (response.ok || (answer.error?.code && response.status < 500 && response.status !== 429)) return answer;
    throw new Error(`${path} answered ${response.status}.`);
  } finally {
    clearTimeout(patience);
  }
}
