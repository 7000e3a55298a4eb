// The latest that is known of each match's feed.

import { rulesOf } from "../sports.js";
import { call, oneAtATime } from "./api.js";
import { deleted, known, learn } from "./known.js";

/** @import { Feed, Health } from "./api.js" */

const ALARMING_SHARE = 0.3;

/** @type {Map<string, Feed>} */
export const feeds = new Map();
/** The `seq` at which each finished match's feed was asked for. @type {Map<string, number>} */
const askedAt = new Map();
/** @type {readonly string[]} */
let wanted = [];

/** @param {Health | undefined} health */
export const isAlarming = (health) => (health?.faulty ?? 0) >= ALARMING_SHARE;

/** @param {Feed[]} latest */
export function learnFeeds(latest) {
  for (const feed of latest) feeds.set(feed.match.id, feed);
  learn(latest.map((feed) => feed.match));
}

/** An item that comes after the finish adds an anomaly, and leaves `seq` as it was. @param {string} id */
export function feedChanged(id) {
  askedAt.delete(id);
}

const loadWanted = oneAtATime(async () => {
  for (const id of wanted) {
    const match = known.get(id);
    if (match?.status !== "finished" || !rulesOf(match).hasFeed) continue;
    if (askedAt.get(id) === match.seq || deleted.has(id)) continue;
    askedAt.set(id, match.seq);
    await call("GET", `api/matches/${id}/feed`).then(
      (feed) => learnFeeds([feed]),
      () => feedChanged(id),
    );
  }
});

/**
 * The poll of live feeds leaves finished matches out, so each of these is asked for when it has changed.
 * @param {readonly string[]} ids
 */
export function loadFinishedFeeds(ids) {
  wanted = ids;
  loadWanted();
}
