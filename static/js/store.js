// The latest that a page knows of each match, from its streams, its polls and the answers to its calls.

import { codeOf } from "./http.js";

/** @import { BoardMessage, BoardState, Match, MatchEvent, MatchLeft, MatchState, Update } from "../scorewire.js" */
/** @import { Request } from "./http.js" */
/** @typedef {ReturnType<typeof matchStore>} MatchStore */

/** @param {Request} request */
export function matchStore(request) {
  /** @type {Map<string, Match>} */
  const matches = new Map();
  /** A deleted match stays known, so that its row can keep its place for a while. @type {Set<string>} */
  const deleted = new Set();
  /** The events of the matches whose streams are followed. An answer may bring a later `seq` than theirs.
   * @type {Map<string, { seq: number, events: readonly MatchEvent[] }>} */
  const timelines = new Map();
  /** @type {(() => void)[]} */
  const listeners = [];
  /** @type {((update: Update, added: MatchEvent[]) => void)[]} */
  const updateListeners = [];

  /** @param {readonly Match[]} latest @param {boolean} certain Replace what is known, even if that has a higher `seq`. */
  function learn(latest, certain = false) {
    for (const match of latest) {
      if (certain || (matches.get(match.id)?.seq ?? -1) < match.seq) matches.set(match.id, match);
      if (certain) deleted.delete(match.id);
    }
    for (const listener of listeners) listener();
  }

  /** @param {string} id */
  function learnDeleted(id) {
    deleted.add(id);
    learn([]);
  }

  /** Asks the server how a match stands now. @param {string} id @returns {Promise<Match>} */
  async function reread(id) {
    try {
      const match = await request("GET", `api/matches/${id}`);
      learn([match]);
      return match;
    } catch (error) {
      if (codeOf(error) === "not_found") learnDeleted(id);
      throw error;
    }
  }

  return {
    matches,
    deleted,
    timelines,
    learn,
    learnDeleted,
    reread,
    /** @param {string} id @returns {Promise<MatchEvent[]>} */
    readEvents: async (id) => (await request("GET", `api/matches/${id}/events`)).events,
    /** @param {() => void} listener */
    onChange: (listener) => listeners.push(listener),
    /** Tells of each update of a match's own stream, with its new events, before `onChange` does.
     * @param {(update: Update, added: MatchEvent[]) => void} listener */
    onUpdate: (listener) => updateListeners.push(listener),

    /** Takes each state of `watchMatch`. @param {string} id @param {MatchState} state */
    learnMatch(id, { match, events, message }) {
      if (!message) return;
      if (!match) return learnDeleted(id);
      const before = new Set(timelines.get(id)?.events.map((event) => event.id));
      const added = events.filter((event) => !before.has(event.id));
      timelines.set(id, { seq: match.seq, events });
      if (message.type === "snapshot") return learn([match], true);
      if (match.seq > (matches.get(id)?.seq ?? -1)) matches.set(id, match);
      for (const listener of updateListeners) listener(message, added);
      learn([]);
    },

    /** Takes each state of `watchBoard`. @param {BoardState<BoardMessage | MatchLeft>} board */
    learnBoard({ message, matches: live, finished, fixtures }) {
      if (!message) return;
      if (message.type === "left") return void (matches.has(message.id) && learnDeleted(message.id));
      if (message.type !== "snapshot") return learn([message.match]);
      // A snapshot is certain, because the server's store may have been restored from a backup.
      const listed = [...live, ...finished, ...fixtures];
      learn(listed, true);
      // A live match or fixture that the snapshot lacks has been finished or deleted meanwhile.
      const ids = new Set(listed.map((match) => match.id));
      for (const { id, status } of matches.values()) {
        if (status !== "finished" && !ids.has(id) && !deleted.has(id)) reread(id).catch(() => {});
      }
    },
  };
}
