// The queue behind every button that writes to a match. A tap counts once, in order, and only on what its maker saw.
//
// A tap is stored before it is sent, and leaves only when it is known to have counted or a person discards it.
// The oldest is sent, with its own Idempotency-Key, again and again until the server answers. So a reload loses
// nothing, and two tabs need no lock: both send the same tap with the same key.
//
// A tap that rests on a play, a clock or a score is first checked against the server's match, and then sent with
// that match's `seq`, so that nothing can come in between. If what it rests on has changed, it is held.
// Every call also names the `seq` that its maker saw, so the server refuses it if the game has been moved since.

import { hashOf, newKey, Problem } from "./http.js";
import { storedMap } from "./storage.js";
import { whatChanged } from "./wishes.js";

/** @import { Match, MatchEvent, Score } from "../scorewire.js" */
/** @import { Request } from "./http.js" */
/** @import { MatchStore } from "./store.js" */
/** @import { Call, Expected, Play, Wish } from "./wishes.js" */

/**
 * @typedef {object} Progress
 * @property {string} key
 * @property {string} match The match's id.
 * @property {number} at When it was made, by the device's clock, and later than every tap before it.
 * @property {string} [by] Who was signed in then.
 * @property {number} [retriedAt]
 * @property {Call & { seq?: number }} [sent] The call as it goes out, and the `seq` that it was checked at.
 * @property {string} [sentAs] Who sent it. While this is set, it may have counted already.
 * @property {{ seq: number, score: Score }} [before] The match before it was sent. A later update may include it already.
 * @property {{ code: string, message: string }} [refusal] It is held until `retry` or `discard`.
 * @property {number} [discardedAt]
 */
/** @typedef {Wish & Progress} Tap */
/** @typedef {Play & { pending?: boolean, event?: MatchEvent }} SeenPlay It has a `key` if it was tapped here. */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4_000;
const TOO_OLD_MS = 3_600_000;
const RESTORABLE_MS = 8_000;
const MOST_RACES = 12;
const OWN_PLAYS_KEPT = 400;

/**
 * Nothing is sent until `resume` is called.
 * @param {object} options
 * @param {string} options.name Pages that give one name share one queue.
 * @param {MatchStore} options.store Its listeners also hear whenever a tap or the line has changed.
 * @param {Request} options.request
 * @param {(answer: Match, tap: Tap) => void} [options.onAnswer]
 * @param {string} [options.maker] Whose taps these are until `resume` names the session.
 * @param {() => Storage} [options.storage]
 */
export function tapQueue({ name, store, request, onAnswer, maker, storage }) {
  // Each tap is an item of its own, so that two tabs never write over each other's.
  const stored = storedMap(`scorewire tap ${name} `, storage);
  const memory = storedMap(`scorewire queue ${name} `, storage);
  /** @type {string | null} */
  let sender = null;
  /** @type {{ key: string, abort: AbortController } | null} */
  let flight = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let rest;
  let failures = 0;

  /** @type {(match?: string) => Tap[]} */
  const all = (match) =>
    stored
      .values()
      .filter((tap) => (match ?? tap.match) === tap.match)
      .sort((a, b) => a.at - b.at || (a.key < b.key ? -1 : 1));
  /** @param {string} [match] */
  const list = (match) => all(match).filter((tap) => !tap.discardedAt);
  /** @param {string} [match] */
  const pending = (match) => list(match).filter((tap) => !tap.refusal);
  /** The plays that were tapped on this device and have counted. `start` tells a match from an earlier one with its id.
   * @type {() => (Play & { match: string, start: string, seq: number })[]} */
  const ownPlays = () => memory.get("plays") ?? [];

  /** A tap that has left the queue stays out. @param {string} key @param {Partial<Tap>} changes */
  function change(key, changes) {
    const tap = stored.get(key);
    if (tap) stored.set(key, { ...tap, ...changes });
  }

  /** A call that names the match's present `seq` as the one that was seen. @param {string} match @param {Call} [call] */
  const seenNow = (match, call) => (call?.body ? { ...call, body: { ...call.body, seen_seq: store.matches.get(match)?.seq } } : call);

  function advance() {
    for (const { key, discardedAt = Infinity } of all()) if (Date.now() - discardedAt >= RESTORABLE_MS) stored.delete(key);
    const [tap] = pending();
    if (tap && sender !== null && !flight && !rest) fly(tap, sender);
    store.learn([]);
  }

  function wake() {
    clearTimeout(rest);
    rest = undefined;
    advance();
  }

  /** @param {Tap} tap @param {string} caller */
  async function fly(tap, caller) {
    flight = { key: tap.key, abort: new AbortController() };
    try {
      await deliver(tap, caller, flight.abort);
      failures = 0;
    } catch (error) {
      const problem = error instanceof Problem ? error : new Problem(`That did not work: ${error}`);
      failures = problem.isPassing && stored.get(tap.key) ? failures + 1 : 0;
      if (failures) rest = setTimeout(wake, Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1)));
      else if (problem.status === 401) sender = null;
      else change(tap.key, { refusal: { code: problem.code, message: problem.message }, before: undefined });
    }
    flight = null;
    advance();
  }

  /** Whether an hour has passed with no tap since this one. Until then, its maker is still scoring offline. @param {Tap} tap */
  function wasAbandoned(tap) {
    const timeOf = (/** @type {Tap} */ { retriedAt, at }) => retriedAt ?? at;
    const times = [...pending().map(timeOf), Date.now()].filter((time) => time >= timeOf(tap)).sort((a, b) => a - b);
    return times.some((time, index) => times[index + 1] - time > TOO_OLD_MS);
  }

  /** Returns once the tap needs no more sending. @param {Tap} tap @param {string} caller @param {AbortController} abort */
  async function deliver(tap, caller, abort) {
    // The server keeps each caller's keys apart, so it could not tell that this tap has come before.
    if ((tap.sentAs ?? caller) !== caller) {
      throw new Problem(`This may have counted under the sign-in of ${tap.sentAs}. Check the score first.`, "in_doubt");
    }
    if ((tap.by ?? caller) !== caller && !tap.anySender) {
      throw new Problem(`This was made by ${tap.by}. If you send it, it goes under your name.`, "not_yours");
    }
    if (wasAbandoned(tap)) throw new Problem("This was made over an hour ago. Check the score first.", "too_old");
    let staleAt;
    for (let races = 0; races < MOST_RACES; races++) {
      const checked = stored.get(tap.key)?.sent ?? (tap.seen || !tap.call ? await check(tap) : tap.call);
      // Meanwhile another tab may have sent it, or a person discarded it.
      const latest = /** @type {Tap | undefined} */ (stored.get(tap.key));
      if (!latest || latest.discardedAt) return;
      const [sent, match] = [latest.sent ?? checked, store.matches.get(tap.match)];
      if (!sent) return stored.delete(tap.key);
      const before = latest.before ?? (match && { seq: match.seq, score: match.score });
      change(tap.key, { sent, sentAs: caller, before });
      try {
        const answer = await request(sent.method, `api/matches/${tap.match}${sent.path}`, sent.body, tap.key, abort);
        if (!answer.id) throw new Problem("That answer is not the server’s.", "no_answer");
        if (answer.teams) onAnswer?.(answer, tap);
        counted(tap.key, answer, answer.event);
        return answer.teams ? store.learn([answer]) : store.learnDeleted(tap.match);
      } catch (error) {
        if (!(error instanceof Problem) || error.isPassing) throw error;
        // Only another tab can have used the key: it checked this tap at another `seq`, and that has counted.
        if (error.code === "key_reused") return stored.delete(tap.key);
        // Access is checked before the key, so such a refusal says nothing of an earlier try.
        const mayHaveCounted = [401, 403].includes(error.status) && latest.sentAs !== undefined;
        if (!mayHaveCounted) change(tap.key, { sent: undefined, sentAs: undefined, before: undefined });
        // Twice stale at one `seq` is no race: the game has been moved.
        if (error.code !== "stale" || sent.seq === undefined || sent.seq === staleAt) throw error;
        staleAt = sent.seq;
      }
    }
    throw new Problem("The match keeps changing, so this could not be checked.", "busy");
  }

  /** The call for a tap that still means what it did, or null if it has nothing left to do. @param {Tap} tap */
  async function check({ match: id, call, removes, seen, expects }) {
    const match = await store.reread(id);
    const changed = seen && whatChanged(seen, match);
    if (changed && expects && !whatChanged(expects, match)) return null;
    if (changed) throw new Problem(changed, "changed");
    const { seq } = match;
    if (call) {
      const score = call.body?.score?.map((/** @type {number?} */ total, /** @type {number} */ side) => total ?? match.score[side]);
      return { ...call, body: { ...call.body, score, if_seq: seq }, seq };
    }
    const { key = "", team, points = 0, id: named = ownPlays().find((own) => own.key === key)?.id } = removes ?? {};
    // The play itself was held before it could count, so the two cancel.
    if (stored.get(key) && stored.get(key).sentAs === undefined) {
      stored.delete(key);
      return null;
    }
    const theirs = (await store.readEvents(id)).filter((event) => event.team === team);
    const play = seen ? theirs.at(-1) : theirs.find((event) => event.id === named && event.points === points);
    if (!play) {
      const why = seen ? "That team has no goal to take back." : "Somebody else has removed or changed that play.";
      throw new Problem(why, "changed");
    }
    const path = `/events/${play.id}`;
    if (play.points === points) return { method: "DELETE", path: `${path}?if_seq=${seq}`, seq };
    return { method: "PATCH", path, body: { points: play.points - points, if_seq: seq }, seq };
  }

  /** @param {string} key @param {Match} after The match just after the tap. @param {number} [id] Its play's. */
  function counted(key, { seq, started_at: start }, id) {
    const tap = /** @type {Tap | undefined} */ (stored.get(key));
    if (!tap) return;
    const { match, adds, removes, expects, sent } = tap;
    if (adds) memory.set("plays", [...ownPlays(), { ...adds, key, match, start, id, seq }].slice(-OWN_PLAYS_KEPT));
    if (removes) {
      // The match's stream may be down, and the play must not come back meanwhile.
      const struck = removes.id ?? ownPlays().find((own) => own.key === removes.key)?.id;
      const timeline = store.timelines.get(match);
      memory.set("plays", ownPlays().filter((own) => own.match !== match || own.id !== struck));
      if (timeline) timeline.events = timeline.events.filter((event) => event.id !== struck);
    }
    stored.delete(key);
    // Later taps were made with this one already on the screen, so its update must not get them held.
    const from = adds ? seq - 1 : removes || expects ? (sent?.seq ?? NaN) : NaN;
    for (const { key, seen } of all(match)) if (seen?.seq === from) change(key, { seen: { ...seen, seq } });
  }

  // An update tells whose tap it is, so a tap may be known to have counted before its answer comes.
  store.onUpdate(({ match, key_hash }, added) => {
    const { id, seq, score } = match;
    for (const { key, adds, before } of all(id)) {
      if (hashOf(key) !== key_hash) {
        if (before?.seq === seq - 1) change(key, { before: { seq, score } });
      } else if (!adds || added.length === 1) {
        counted(key, match, added[0]?.id);
        if (flight?.key === key) flight.abort.abort();
        wake();
      }
    }
  });
  globalThis.addEventListener?.("online", wake);
  globalThis.addEventListener?.("storage", advance);

  /** Drops a tap at once. @param {string} key */
  function drop(key) {
    stored.delete(key);
    if (flight?.key === key) flight.abort.abort();
    wake();
  }

  /** The match as it will be once its pending taps have counted. @param {string} id @returns {Expected | undefined} */
  function expected(id, waiting = pending(id)) {
    const [match, last] = [store.matches.get(id), store.timelines.get(id)?.events.at(-1)];
    if (!match) return undefined;
    const { seq, score: from } = waiting.find((tap) => tap.before && (tap.adds || tap.removes))?.before ?? match;
    const score = [...from];
    for (const { adds, removes } of waiting) {
      if (adds) score[adds.team - 1] += adds.points;
      if (removes) score[removes.team - 1] = Math.max(0, score[removes.team - 1] - removes.points);
    }
    const added = last?.elapsed === match.elapsed ? last.added : null;
    return Object.assign({ added }, match, ...waiting.map((tap) => tap.expects), { seq, score });
  }

  return {
    /** The taps that have not counted, oldest first: those of one match, or all. `pending` leaves the held ones out. */
    list,
    pending,
    /** As `list`, with the taps that were just discarded and can still be restored. */
    all,
    expected,
    drop,
    /** False if a reload would lose a tap, because the browser refuses to store it. */
    isKept: stored.isKept,
    /** "paused" until `resume`, and again once the session has lapsed; "retrying" while no answer comes. */
    line: () => (sender === null ? "paused" : failures && pending().length ? "retrying" : "open"),

    /** A match's plays as they will be, as far as the page knows them. @param {string} id @returns {SeenPlay[]} */
    plays(id) {
      const { seq = Infinity, events = [] } = store.timelines.get(id) ?? {};
      const [start, waiting] = [store.matches.get(id)?.started_at, pending(id)];
      const own = ownPlays().filter((play) => play.match === id && play.start === start);
      const keys = new Map(own.map((play) => [play.id, play.key]));
      /** @type {SeenPlay[]} */
      const plays = [
        ...events.map((event) => ({ team: event.team, points: event.points, id: event.id, key: keys.get(event.id), event })),
        ...own.filter((play) => play.seq > seq),
        ...waiting.flatMap(({ adds, key }) => (adds ? { ...adds, key, pending: true } : [])),
      ];
      /** @param {SeenPlay} play */
      const isRemoved = ({ id, key }) =>
        waiting.some(({ removes }) => (key && removes?.key === key) || (id !== undefined && removes?.id === id));
      return plays.filter((play) => !isRemoved(play));
    },

    /** Returns the tap's key. @param {string} match @param {Wish} wish */
    add(match, wish) {
      // Undoing a play that was never sent just deletes its tap, so that viewers never see it.
      const slip = pending(match).find((tap) => tap.key === wish.removes?.key && tap.sentAs === undefined);
      const [key, at] = [newKey(), Math.max(Date.now(), ...all().map((tap) => tap.at + 1))];
      if (slip) stored.delete(slip.key);
      else stored.set(key, { ...wish, call: seenNow(match, wish.call), match, key, at, by: maker });
      advance();
      return key;
    },

    /** False while a held tap would only be held again. @param {Tap} tap */
    mayRetry({ refusal, seen, match }) {
      const now = expected(match);
      return refusal?.code !== "changed" || Boolean(seen && now && !whatChanged(seen, now) && !seen.seq);
    },

    /** Sends a held tap in its old place, in the name of whoever is signed in, and restores a discarded one. @param {string} key */
    retry(key) {
      const { refusal, discardedAt, sentAs, sent, match, call } = stored.get(key) ?? {};
      const again = { refusal: undefined, by: maker, retriedAt: Date.now(), call: refusal?.code === "stale" ? seenNow(match, call) : call };
      const isOwn = sentAs === sender;
      if (discardedAt) change(key, { discardedAt: undefined });
      else if (refusal) change(key, { ...again, sent: isOwn ? sent : undefined, sentAs: isOwn ? sentAs : undefined });
      wake();
    },

    /** For a few seconds, `retry` still brings it back. @param {string} key */
    discard(key) {
      change(key, { discardedAt: Date.now(), before: undefined });
      setTimeout(advance, RESTORABLE_MS + 50);
      wake();
    },

    /** Starts sending, or tries again at once. @param {string} caller The session's name. */
    resume(caller) {
      sender = maker = caller;
      wake();
    },

    pause() {
      sender = null;
      advance();
    },
  };
}
