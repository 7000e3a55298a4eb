// The scorer's book: what the server has told of each match, and the taps that it has not counted yet.

import { ROOT } from "../address.js";
import { fixture } from "../format.js";
import { hashOf, tapQueue, withPending } from "../taps.js";
import { ask } from "./ask.js";
import { remembered } from "./memory.js";

/** @import { Match, MatchEvent, MatchState } from "../../scorewire.js" */
/** @import * as Taps from "../taps.js" */

/**
 * @typedef {object} Extras
 * @property {string} [fixture] Its match in words, since a court's page may have moved on.
 * @property {Partial<Match>} [expects] What it changes, besides the score.
 * @property {number} [strikes] The id of the event that it removes.
 * @property {string} [undoes] The key of the play that it takes back.
 * @property {number} [catchUps] How often the clock has been put right for the same late start.
 */
/** @typedef {Taps.Tap & Extras} Tap */
/** @typedef {{ key: string, match: string, team: number, points: number, event?: number, undoneBy?: string }} OwnPlay */

const OWN_PLAYS_KEPT = 200;

/** The plays that were tapped on this device. The server's undo goes by token, which two people may share. */
const ownPlays = remembered("plays", /** @type {OwnPlay[]} */ ([]));
/** The score before the tap that is on its way. */
const before = remembered("before", { key: "", score: /** @type {readonly number[]} */ ([0, 0]) });
/** @type {Map<string, Match>} */
const known = new Map();
/** The key of a tap that the known score may hold already, or may not: only an update says whose it is. */
let doubted = "";

export const listeners = {
  change() {},
  /** @type {(tap: Tap, match: Match) => void} */
  counted() {},
};

const queue = tapQueue({ name: "scorer", server: ROOT, resolve: strikeOwn, onAnswer, onChange });
export const { line, isKept, resume, pause, retry } = queue;

/** @type {(match?: string) => Tap[]} */
export const taps = queue.list;
/** @param {string} [match] */
export const pending = (match) => taps(match).filter((tap) => !tap.refusal);
/** @param {string} match */
const onItsWay = (match) => pending(match).find((tap) => tap.sentAs !== undefined);

/** The match as it will be once its pending taps have counted. @param {string} id @returns {Match | null} */
export function expected(id) {
  const [match, waiting, { key, score }] = [known.get(id), pending(id), before.get()];
  if (!match) return null;
  const isInDoubt = key === doubted && waiting.some((tap) => tap.key === key);
  const changes = waiting.map((tap) => tap.expects);
  return Object.assign({}, match, ...changes, { score: withPending(isInDoubt ? score : match.score, waiting) });
}

/** @param {Match} match @param {Omit<Taps.Wish, "match"> & Extras} wish */
export const add = (match, wish) => queue.add(Object.assign({ match: match.id, fixture: fixture(match) }, wish));

/** Takes a match from an answer or a snapshot. @param {Match} match @param {boolean} certain It outranks a higher `seq`. */
export function learn(match, certain = false) {
  if (!certain && match.seq <= (known.get(match.id)?.seq ?? -1)) return;
  known.set(match.id, match);
  doubted = onItsWay(match.id)?.key ?? doubted;
}

/** @param {string} id @param {MatchState} state */
export function learnState(id, { match, message }) {
  if (!message) return;
  if (!match) return void known.delete(id);
  if (message.type === "snapshot") return learn(match, true);
  if (match.seq > (known.get(id)?.seq ?? -1)) known.set(id, match);
  if (!message.key_hash) return;
  /** @param {{ key: string }} tapped */
  const madeIt = ({ key }) => hashOf(key) === message.key_hash;
  // The plays after a new one are sent again with their new scores, but their ids are older.
  const event = Math.max(...message.events.map((sent) => sent.id));
  ownPlays.set(ownPlays.get().map((play) => (madeIt(play) ? { ...play, event } : play)));
  const tap = taps(id).find(madeIt);
  if (tap) listeners.counted(tap, match);
  queue.seen(message.key_hash);
}

/** @param {Match} match @param {Tap} tap */
function onAnswer(match, tap) {
  learn(match);
  listeners.counted(tap, known.get(match.id) ?? match);
}

function onChange() {
  const [first] = pending();
  const match = first && known.get(first.match);
  if (match && first.key !== before.get().key && first.key !== doubted) before.set({ key: first.key, score: match.score });
  const moot = taps().find(isMoot);
  if (!moot) return listeners.change();
  queue.discard(moot.key);
  for (const { key, refusal } of taps(moot.match)) if (refusal?.code === "held") retry(key);
}

/** A start or a finish that was refused only because somebody else made the same one first. @param {Tap} tap */
function isMoot({ match: id, refusal, expects, points }) {
  const match = known.get(id);
  if (!match || points || !["already_live", "finished"].includes(refusal?.code ?? "") || match.status !== expects?.status) return false;
  return !match.ending && `${expects.shootout ?? match.shootout}` === `${match.shootout}`;
}

export const refresh = onChange;

/** @param {Match} match @param {Omit<Taps.Wish, "match" | "call">} wish @param {{ team: number, points: number }} body */
export function addPlay(match, wish, body) {
  // A play starts a fixture.
  const { key } = add(match, { ...wish, call: { method: "POST", path: "/events", body }, expects: { status: "live" } });
  const play = { key, match: match.id, team: body.team, points: body.points };
  ownPlays.set([...ownPlays.get(), play].slice(-OWN_PLAYS_KEPT));
  listeners.change();
}

/** This device's latest play that still stands or is pending. @param {string} id @param {readonly MatchEvent[]} events */
export function latestOwn(id, events) {
  const listed = taps(id);
  /** @param {OwnPlay} play */
  const isGone = ({ key, event }) =>
    listed.some((tap) => (tap.refusal ? tap.key === key : event !== undefined && tap.strikes === event)) ||
    (event !== undefined && !events.some((other) => other.id === event));
  const own = ownPlays.get().filter((play) => play.match === id && !play.undoneBy && !isGone(play));
  const play = own.at(-1);
  // An operator may have changed it since.
  const { team, points } = events.find((event) => event.id === play?.event) ?? play ?? {};
  return play && team && points ? { ...play, team, points } : undefined;
}

/** @param {Match} match @param {OwnPlay} play @param {Omit<Taps.Wish, "match">} wish */
export function undo(match, play, wish) {
  // One that has not left the device need never be seen by anybody.
  if (pending().some((tap) => tap.key === play.key && tap.sentAs === undefined)) return discard(play.key);
  const { key } = add(match, { ...wish, undoes: play.key, strikes: play.event });
  ownPlays.set(ownPlays.get().map((own) => (own.key === play.key ? { ...own, undoneBy: key } : own)));
  listeners.change();
}

/** @param {Tap} tap @returns {Promise<Taps.Call | Taps.Refusal>} */
async function strikeOwn({ match, undoes }) {
  const play = ownPlays.get().find((own) => own.key === undoes);
  let id = play?.event;
  if (play && id === undefined) {
    // Its update has not come. The latest play that is just like it leaves the same score.
    /** @type {{ events: MatchEvent[], error?: Taps.Refusal }} */
    const { events, error } = await ask(`api/matches/${match}/events`);
    if (error) return error;
    const alike = events.filter(({ team, points, origin }) => origin === "manual" && team === play.team && points === play.points);
    id = ownPlays.get().find((own) => own.key === undoes)?.event ?? alike.sort((a, b) => a.id - b.id).at(-1)?.id;
  }
  return id === undefined ? { code: "not_found", message: "" } : { method: "DELETE", path: `/events/${id}` };
}

/** Drops a tap, and any undo of it. @param {string} key */
export function discard(key) {
  const kept = ownPlays.get().filter((play) => play.key !== key);
  ownPlays.set(kept.map((play) => (play.undoneBy === key ? { ...play, undoneBy: undefined } : play)));
  for (const tap of taps()) if (tap.undoes === key) queue.discard(tap.key);
  queue.discard(key);
}
