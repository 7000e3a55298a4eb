// The queue behind a scorer's buttons. A tap is any write to a match, and counts exactly once, in order.
//
// A tap is stored before it is sent, and leaves the store only when it is known to have counted or a person
// discards it. The oldest is sent, with its own Idempotency-Key, again and again until the server answers.
// So a reload loses nothing, and two tabs need no lock: both send the same tap with the same key. Each tap
// is an item of its own in the store, so that two tabs never write over each other's.

/** @typedef {[number, number]} Pair */
/** @typedef {{ method: string, path: string, body?: object }} Call `path` follows `api/matches/ID`. */
/** @typedef {{ code: string, message: string }} Refusal */

/**
 * @typedef {object} Wish What a page asks for.
 * @property {string} match The match's id.
 * @property {string} label The tap in words, for the page to list it by.
 * @property {Call} [call] Without one, `resolve` is asked for it when the tap's turn has come.
 * @property {Pair} [points] What it adds to each team's score.
 */

/**
 * @typedef {object} Progress
 * @property {string} key
 * @property {number} at When it was made, by the device's clock, and later than every tap before it.
 * @property {number} [retriedAt]
 * @property {Call} [resolved]
 * @property {string} [sentAs] The caller who sent it. While this is set, it may have counted already.
 * @property {Refusal} [refusal] It stays, unsent, until `retry` or `discard`.
 */

/** @typedef {Wish & Progress} Tap */

/**
 * @typedef {object} Options
 * @property {string} name Pages that give one name share one queue.
 * @property {string | URL} server The server's address, with its last slash.
 * @property {() => void} onChange Called whenever `list()` or `line()` may have changed.
 * @property {(match: any, tap: Tap) => void} [onAnswer] Gets the match before its tap leaves the list. After
 *   a lost answer, that match may be older than the one that the page holds: compare their `seq`.
 * @property {(tap: Tap) => Promise<Call | Refusal>} [resolve] If it throws, it is asked again later.
 * @property {() => Storage} [storage]
 * @property {typeof fetch} [fetch]
 */

const PATIENCE_MS = 6_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4_000;
const TOO_OLD_MS = 3_600_000;

const REFUSALS = {
  held: "Not sent, because a tap before it was refused.",
  too_old: "Not sent, because it was made over an hour ago. Check the score first.",
  in_doubt: "This may have counted under the earlier sign-in. Check the score first.",
};

/** `crypto.randomUUID` is missing from pages that are served over plain HTTP. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The `key_hash` of the update that a key makes: its CRC-32.
 * @param {string} key
 */
export function hashOf(key) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(key)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

/**
 * The score as it will be once a match's pending taps have counted.
 * @param {readonly number[]} score
 * @param {Tap[]} taps
 */
export function withPending(score, taps) {
  const pending = taps.filter((tap) => !tap.refusal);
  return score.map((total, side) => pending.reduce((sum, tap) => Math.max(0, sum + (tap.points?.[side] ?? 0)), total));
}

/**
 * Nothing is sent until `resume` is called.
 * @param {Options} options
 */
export function tapQueue({
  name,
  server,
  onChange,
  onAnswer,
  resolve,
  storage = () => localStorage,
  fetch: send = fetch,
}) {
  const store = tapStore(`scorewire tap ${name} ${server} `, storage);
  /** @type {string | null} */
  let caller = null;
  /** @type {{ key: string, abort: AbortController } | null} */
  let flight = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let rest;
  let failures = 0;

  function advance() {
    const tap = caller === null || flight || rest ? undefined : store.all().find((other) => !other.refusal);
    if (tap && caller !== null) fly(tap, caller);
    onChange();
  }

  /**
   * @param {Tap} tap
   * @param {string} sender
   */
  async function fly(tap, sender) {
    const abort = new AbortController();
    const patience = setTimeout(() => abort.abort(), PATIENCE_MS);
    flight = { key: tap.key, abort };
    try {
      await deliver(tap, sender, abort.signal);
      failures = 0;
    } catch {
      if (store.get(tap.key)) rest = setTimeout(wake, Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++));
      else failures = 0;
    }
    clearTimeout(patience);
    flight = null;
    advance();
  }

  /**
   * Throws unless the server has given its own answer, which a proxy's error or a Wi-Fi portal's page is not.
   * @param {Tap} tap
   * @param {string} sender
   * @param {AbortSignal} signal
   */
  async function deliver(tap, sender, signal) {
    // The server keeps each caller's keys apart, so it could not tell that this tap has come before.
    if ((tap.sentAs ?? sender) !== sender) return refuse(tap, ours("in_doubt"));
    if (Date.now() - (tap.retriedAt ?? tap.at) > TOO_OLD_MS) return refuse(tap, ours("too_old"));
    const call = tap.call ?? tap.resolved ?? (await resolved(tap));
    if (!call) return;
    store.change(tap.key, { sentAs: sender });
    if (!tap.call) onChange();
    const response = await send(new URL(`api/matches/${tap.match}${call.path}`, server), {
      method: call.method,
      headers: { "Idempotency-Key": tap.key, ...(call.body && { "Content-Type": "application/json" }) },
      body: JSON.stringify(call.body),
      signal,
    });
    const answer = await response.json();
    if (response.ok && answer.id) {
      onAnswer?.(answer, tap);
      return store.remove(tap.key);
    }
    const { code, message } = answer.error;
    if (!code || response.status >= 500 || response.status === 429) throw new Error(message);
    // Only another tab can have used the key: it resolved this tap differently, and that has counted.
    if (code === "key_reused") return store.remove(tap.key);
    // Access is checked before the key, so such a refusal says nothing of an earlier try.
    store.change(tap.key, { sentAs: [401, 403].includes(response.status) ? tap.sentAs : undefined });
    if (response.status === 401) caller = null;
    else refuse(tap, { code, message });
  }

  /** @param {Tap} tap */
  async function resolved(tap) {
    const outcome = await resolve?.(tap);
    // Meanwhile another tab may have resolved it, or seen it count.
    const latest = store.get(tap.key);
    if (!latest || latest.resolved) return latest?.resolved;
    if (!outcome || "code" in outcome) return refuse(tap, outcome ?? ours("held"));
    store.change(tap.key, { resolved: outcome });
    return outcome;
  }

  /**
   * An undo or a finish that waits behind a refused tap was made in the belief that it would count, and
   * is held with it. A play stands by itself, and goes on.
   * @param {Tap} tap
   * @param {Refusal} refusal
   * @returns {undefined}
   */
  function refuse(tap, refusal) {
    store.change(tap.key, { refusal });
    for (const later of store.all()) {
      const isPlay = later.call?.method === "POST" && later.call.path === "/events";
      if (later.match === tap.match && later.at > tap.at && !later.refusal && !isPlay) {
        store.change(later.key, { refusal: ours("held") });
      }
    }
  }

  function wake() {
    clearTimeout(rest);
    rest = undefined;
    advance();
  }

  /** @param {string} key */
  function drop(key) {
    store.remove(key);
    if (flight?.key === key) flight.abort.abort();
    wake();
  }

  globalThis.addEventListener?.("online", wake);
  globalThis.addEventListener?.("storage", advance);

  return {
    /**
     * The taps that have not counted yet, oldest first: those of one match, or all.
     * @param {string} [match]
     */
    list: (match) => store.all().filter((tap) => match === undefined || tap.match === match),

    /** "paused" until `resume`, and again once the session has lapsed; "retrying" while no answer comes. */
    line: () =>
      caller === null ? "paused" : failures && store.all().some((tap) => !tap.refusal) ? "retrying" : "open",

    /** False if a reload would lose a tap, because the browser refuses to store it. */
    isKept: store.isKept,

    /** @param {Wish} wish */
    add(wish) {
      const at = Math.max(Date.now(), ...store.all().map((tap) => tap.at + 1));
      const tap = { ...wish, key: newKey(), at };
      store.put(tap);
      advance();
      return tap;
    },

    /**
     * Give it each update's `key_hash`, before showing that update: a tap may count before its answer comes.
     * @param {string | null | undefined} keyHash
     */
    seen(keyHash) {
      const tap = keyHash && store.all().find(({ key }) => hashOf(key) === keyHash);
      if (tap) drop(tap.key);
    },

    /**
     * Sends a refused tap again, in its old place.
     * @param {string} key
     */
    retry(key) {
      if (!store.get(key)?.refusal) return;
      store.change(key, { refusal: undefined, resolved: undefined, sentAs: undefined, retriedAt: Date.now() });
      wake();
    },

    discard: drop,

    /**
     * Starts sending, or tries again at once.
     * @param {string} [name] The session's `name`, where it has one.
     */
    resume(name = "") {
      caller = name;
      wake();
    },

    pause() {
      caller = null;
      onChange();
    },
  };
}

/** @param {keyof typeof REFUSALS} code */
const ours = (code) => ({ code, message: REFUSALS[code] });

/**
 * Taps by their keys. Those that the browser refuses to store are kept in memory.
 * @param {string} prefix
 * @param {() => Storage} storage Even naming `localStorage` throws where a browser blocks it.
 */
function tapStore(prefix, storage) {
  /** @type {Map<string, Tap>} */
  const unstored = new Map();

  /**
   * @template T
   * @param {(storage: Storage) => T} use
   */
  function ifAllowed(use) {
    try {
      return use(storage());
    } catch {
      return undefined;
    }
  }

  /** @type {(key: string) => Tap | undefined} */
  const get = (key) =>
    unstored.get(key) ?? ifAllowed((items) => JSON.parse(items.getItem(prefix + key) ?? "null")) ?? undefined;

  /** @param {Tap} tap */
  function put(tap) {
    unstored.set(tap.key, tap);
    ifAllowed((items) => {
      items.setItem(prefix + tap.key, JSON.stringify(tap));
      unstored.delete(tap.key);
    });
  }

  return {
    get,
    put,
    isKept: () => unstored.size === 0,
    all() {
      const names =
        ifAllowed((items) => Array.from({ length: items.length }, (_, index) => items.key(index) ?? "")) ?? [];
      const keys = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
      const taps = [...new Set([...keys, ...unstored.keys()])].flatMap((key) => get(key) ?? []);
      return taps.sort((a, b) => a.at - b.at || (a.key < b.key ? -1 : 1));
    },
    /**
     * A tap that has left the store stays out.
     * @param {string} key
     * @param {Partial<Tap>} change
     */
    change(key, change) {
      const tap = get(key);
      if (tap) put({ ...tap, ...change });
    },
    /** @param {string} key */
    remove(key) {
      unstored.delete(key);
      ifAllowed((items) => items.removeItem(prefix + key));
    },
  };
}
