// Two people keep one match's score through delays, lost answers, outages and reloads, against a real server.
// Anna has the scorer's page, with the match's stream. Ben has a row of the console, which shows no plays.
// Afterwards the server's own updates are held against what each of them saw at each tap.
//
// Usage: node --experimental-websocket two_scorers.js SERVER SEED...  It prints what became of the taps.

import assert from "node:assert/strict";
import { setTimeout as pass } from "node:timers/promises";

import { hashOf, requester } from "../../static/js/http.js";
import { matchStore } from "../../static/js/store.js";
import { tapQueue } from "../../static/js/taps.js";
import * as wishes from "../../static/js/wishes.js";
import { watchBoard, watchMatch } from "../../static/scorewire.js";
import { memoryStorage } from "./storage.js";

const [server, ...seeds] = process.argv.slice(2).map((word, at) => (at ? Number(word) : `${word}/`));
const direct = requester(server, fetch, 60_000);
const STEPS = { anna: 32, ben: 45 };
const outcomes = {};

function randomFrom(seed) {
  let state = (seed * 2654435761) % 2147483647;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

/** `shown` gets what the person saw at each tap, by the tap's key. */
function person(name, id, seed, shown) {
  const [storage, random, lineRandom] = [memoryStorage(), randomFrom(seed), randomFrom(seed + 500)];
  const self = { isOnline: true, isCalm: false, page: null };

  function load() {
    self.page?.close();
    let isOpen = true;
    let watcher;
    async function line(url, options) {
      const fault = self.isCalm ? -1 : lineRandom(10);
      await pass(lineRandom(15));
      if (!isOpen || !self.isOnline || fault === 0) throw new TypeError("The request is lost.");
      const response = await fetch(url, { ...options, signal: undefined });
      const answer = await response.json();
      await pass(lineRandom(30));
      if (!isOpen || fault === 1 || fault === 2) throw new TypeError("The answer is lost.");
      return { ok: response.ok, status: response.status, json: async () => answer };
    }
    const request = requester(server, line, 60_000);
    const store = matchStore(request);
    const taps = tapQueue({ name, store, request, storage: () => (isOpen ? storage : assert.fail("closed")) });
    function listen(isUp) {
      watcher?.close();
      watcher = !isUp
        ? undefined
        : name === "anna"
          ? watchMatch(id, (state) => store.learnMatch(id, state), { server })
          : watchBoard(store.learnBoard, { server });
    }
    function close() {
      isOpen = false;
      listen(false);
      taps.pause();
    }
    listen(self.isOnline);
    taps.resume("local");
    self.page = { store, taps, listen, close };
  }

  function act(isLast) {
    const { taps, listen } = self.page;
    const [match, plays, team, choice] = [taps.expected(id), taps.plays(id), 1 + random(2), random(20)];
    const tap = (kind, wish, seen) => shown.set(taps.add(id, wish), { kind, name, ...seen });
    if (isLast) return match?.status === "live" && tap("finish", wishes.finish(match), { score: match.score });
    if (choice === 0) return load();
    if (choice === 1 || (choice < 6 && !self.isOnline)) return listen((self.isOnline = !self.isOnline));
    if (choice === 2) return listen(self.isOnline && random(2));
    if (!match || match.status !== "live") return;
    if (choice < 11) return tap("add", wishes.addPlay(match, { team, points: 1 }, Date.now()), { team });
    if (choice < 16 && name === "ben") {
      return match.score[team - 1] && tap("minus", wishes.removeGoal(match, plays, team), { team, seq: match.seq });
    }
    if (choice < 16) {
      const play = choice < 14 ? plays.findLast((other) => other.key) : plays[random(plays.length || 1)];
      return play && tap("remove", wishes.removePlay("Remove", play), { play });
    }
    const seen = { period: match.clock?.period, running: Boolean(match.clock?.since) };
    const next = { running: true, period: Math.min(4, (seen.period ?? 0) + 1) };
    const wish = choice < 18 ? wishes.setClock(match, next, Date.now()) : (seen.running ? wishes.stopClock : wishes.runClock)(match, Date.now());
    tap("clock", wish, seen);
  }

  /** `resume` spares the test the queue's rests between tries. */
  async function drain() {
    for (const { taps } = self.page; taps.pending().length; await pass(20)) taps.resume("local");
  }

  self.play = async () => {
    load();
    for (let step = 1; step <= STEPS[name]; step++) {
      await pass(random(60));
      // Mostly the line keeps up with the thumb, and now and then several taps wait.
      if (random(3) && self.isOnline) await drain();
      act(false);
    }
    // The finish is tapped on a page that has heard nothing for a while.
    self.page.listen(false);
    await pass(500);
    act(true);
    self.isOnline = self.isCalm = true;
    await drain();
    const held = self.page.taps.list();
    self.page.close();
    return held;
  };
  return self;
}

function check(updates, shown, held) {
  const keys = new Map([...shown.keys()].map((key) => [hashOf(key), key]));
  const counted = new Set();
  /** The plays that stand, with who added each, by which tap, and at which seq. */
  const plays = new Map();
  updates.slice(1).forEach(({ key_hash, events, retracted, seq, match: after }, index) => {
    const [key, before] = [keys.get(key_hash), updates[index].match];
    const tap = shown.get(key);
    assert.ok(tap && !counted.has(key), "every update is one tap's, and its only one");
    counted.add(key);
    assert.equal(retracted.length, Number(["remove", "minus"].includes(tap.kind)));
    const gone = plays.get(retracted[0]);
    if (tap.kind === "add") {
      const { id, team } = events.find((event) => !plays.has(event.id));
      assert.equal(team, tap.team);
      plays.set(id, { id, team, key, seq, name: tap.name });
    } else if (tap.kind === "remove") {
      assert.ok(gone.id === tap.play.id || gone.key === tap.play.key, "a removal takes the play that it named");
    } else if (tap.kind === "minus") {
      assert.ok(gone.team === tap.team && (gone.seq <= tap.seq || gone.name === tap.name), "−1 takes a goal that was seen");
      const struckMeanwhile = updates.filter((other) => other.seq > tap.seq && other.seq < seq && other.retracted.length);
      const isOwn = (update) => shown.get(keys.get(update.key_hash)).name === tap.name;
      assert.ok(gone.name === tap.name || struckMeanwhile.every(isOwn), "−1 takes no second goal for one slip");
    } else if (tap.kind === "clock") {
      assert.deepEqual([before.clock?.period, Boolean(before.clock?.since)], [tap.period, tap.running]);
    } else assert.deepEqual(after.score, tap.score);
    plays.delete(retracted[0]);
  });

  const heldKeys = new Set(held.map((tap) => tap.key));
  const slips = { add: 0, removal: 0 };
  for (const [key, { kind }] of shown) {
    assert.ok(!(counted.has(key) && heldKeys.has(key)), "a tap that has counted is not called refused");
    const outcome = counted.has(key) ? "counted" : heldKeys.has(key) ? "held" : "needless";
    outcomes[`${kind} ${outcome}`] = (outcomes[`${kind} ${outcome}`] ?? 0) + 1;
    if (outcome === "needless" && kind === "add") slips.add++;
    if (outcome === "needless" && ["remove", "minus"].includes(kind)) slips.removal++;
  }
  assert.equal(slips.add, slips.removal, "a goal vanishes only with the tap that took it back");
  assert.ok(held.every((tap) => tap.refusal.message && (!tap.adds || tap.refusal.code === "finished")));
}

const games = await Promise.all(
  seeds.map(async (seed) => {
    const [id, shown] = [`seed-${seed}`, new Map()];
    await direct("POST", "api/matches", { id, sport: "football", teams: [`Home ${seed}`, `Away ${seed}`] });
    const people = [person("anna", id, seed, shown), person("ben", id, seed + 1000, shown)];
    return { id, shown, held: (await Promise.all(people.map((one) => one.play()))).flat() };
  }),
);
const updates = [];
for (let page = {}; page.updates?.length !== 0; updates.push(...page.updates)) {
  page = await direct("GET", `api/updates${page.position ? `?after=${page.position}` : ""}`);
}
for (const { id, shown, held } of games) {
  console.error(`Checking ${id}`);
  check(updates.filter((update) => update.match.id === id), shown, held);
}
console.log(JSON.stringify(outcomes));
process.exit();
