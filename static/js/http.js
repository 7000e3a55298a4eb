// The pages' HTTP calls.

const PATIENCE_MS = 6_000;

/** Something that could not be done, with a message for a person. */
export class Problem extends Error {
  /** @param {string} message @param {string} [code] The server's, "no_answer", or that of a held tap. */
  constructor(message, code = "", status = 0) {
    super(message);
    this.code = code;
    this.status = status;
  }

  /** The call may have taken effect, and may work when it is sent again. */
  get isPassing() {
    return this.code === "no_answer" || this.status >= 500 || this.status === 429;
  }
}

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Problem ? error.code : "");

/**
 * Answers the JSON, or throws a Problem. `key` is an Idempotency-Key, and `abort` ends the wait early.
 * @typedef {(method: string, path: string, body?: object, key?: string, abort?: AbortController) => Promise<any>} Request
 */

/** @param {string | URL} server Its address, with the last slash. @returns {Request} */
export function requester(server, send = fetch, patienceMs = PATIENCE_MS) {
  return async (method, path, body, key, abort = new AbortController()) => {
    const patience = setTimeout(() => abort.abort(), patienceMs);
    let response, answer;
    try {
      response = await send(new URL(path, server).href, {
        method,
        headers: { ...(body && { "Content-Type": "application/json" }), ...(key && { "Idempotency-Key": key }) },
        body: JSON.stringify(body),
        cache: "no-store",
        signal: abort.signal,
      });
      answer = await response.json();
    } catch {
      // As if nothing had come: a proxy's error page, or a Wi-Fi portal's, tells no more.
    }
    clearTimeout(patience);
    if (answer && response?.ok) return answer;
    if (answer?.error?.code) throw new Problem(answer.error.message, answer.error.code, response?.status);
    const doubt = method === "GET" ? "" : key ? " Try again." : " Check whether this took effect before you try again.";
    throw new Problem(`The server did not answer.${doubt}`, "no_answer");
  };
}

/** `crypto.randomUUID` is missing from pages that are served over plain HTTP. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The `key_hash` of the update that a key makes: its CRC-32. @param {string} key */
export function hashOf(key) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(key)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}
