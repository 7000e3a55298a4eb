// The queue of taps, against a server that keeps Idempotency-Keys and a line that the test breaks.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { hashOf, requester } from "../../static/js/http.js";
import { matchStore } from "../../static/js/store.js";
import { tapQueue } from "../../static/js/taps.js";
import * as wishes from "../../static/js/wishes.js";
import { memoryStorage } from "./storage.js";

beforeEach(() => mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1e12 }));
afterEach(() => mock.timers.reset());

async function pass(seconds = 0) {
  for (let step = 0; step <= seconds * 4; step++) {
    if (step) mock.timers.tick(250);
    for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
  }
}

const answer = (status, body) => ({ status, ok: status < 300, json: async () => body });
const refusal = (status, code) => answer(status, { error: { code, message: `Refused: ${code}` } });
const never = (signal) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

const CUP = { id: "cup", sport: "football", teams: ["Sweden", "Norway"], status: "live", score: [0, 0], elapsed: 0, seq: 0 };

/** `fault(count, signal)` stands in for the line: it may run `count`, and gives what the page receives. */
function world(storage = memoryStorage()) {
  const answers = new Map();
  const server = { counted: [], requests: 0, fault: null, match: CUP, events: [] };
  /** Another person's change, or the effect of a call. */
  server.change = (changes, events = server.events) => {
    const score = [1, 2].map((team) => events.filter((event) => event.team === team).length);
    Object.assign(server, { events, match: { ...server.match, score, ...changes, seq: server.match.seq + 1 } });
  };
  async function fetch(address, { method, headers, body, signal }) {
    const [url, key, sent] = [new URL(address), headers["Idempotency-Key"], JSON.parse(body ?? "{}")];
    const path = url.pathname.split("/cup")[1];
    function count() {
      if (method === "GET") return answer(200, path ? { events: server.events } : server.match);
      if (answers.has(key)) return answers.get(key);
      if (Number(sent.if_seq ?? url.searchParams.get("if_seq") ?? server.match.seq) !== server.match.seq) return refusal(409, "stale");
      const added = path === "/events" ? [{ id: server.match.seq + 1, team: sent.team, points: 1 }] : [];
      server.counted.push(sent.note ?? path);
      server.change({}, [...server.events.filter(({ id }) => path !== `/events/${id}`), ...added]);
      return answers.set(key, answer(200, { ...server.match, event: added[0]?.id })).get(key);
    }
    server.requests++;
    return server.fault ? server.fault(count, signal, method) : count();
  }
  function tab(options = {}) {
    const request = requester("http://host/", fetch);
    const store = matchStore(request);
    const queue = tapQueue({ name: "test", store, request, storage: () => storage, ...options });
    store.learnMatch("cup", { match: server.match, events: server.events, message: { type: "snapshot" } });
    queue.resume("anna");
    return { ...queue, store, add: (wish) => queue.add("cup", wish), seen: () => queue.expected("cup") };
  }
  return { server, tab };
}

const play = (note, team = 1) => ({ ...wishes.addPlay(CUP, { team, points: 1, note }), anySender: true });
const undo = (queue) => wishes.removePlay("Undo", queue.plays("cup").findLast((own) => own.key));
const minus = (queue) => wishes.removeGoal(queue.seen(), queue.plays("cup"), 1);
const goals = (...teams) => teams.map((team, at) => ({ id: 100 + at, team, points: 1 }));
const codes = (queue) => queue.list().map((tap) => tap.refusal?.code);

test("quick taps show at once, and go one at a time in order", async () => {
  const { server, tab } = world();
  server.fault = (count) => new Promise((resolve) => setTimeout(() => resolve(count()), 300));
  const queue = tab();
  for (const note of "abcde") queue.add(play(note));

  assert.deepEqual(queue.seen().score, [5, 0]);
  assert.equal(server.requests, 1);
  await pass(3);
  assert.deepEqual([server.counted, queue.list(), server.requests], [[..."abcde"], [], 5]);
});

const FAULTS = {
  "lost answers": (count, signal) => count() && never(signal),
  "no network": () => Promise.reject(new TypeError("Failed to fetch")),
  "a 503 after it has counted": (count) => count() && refusal(503, "unavailable"),
  "a proxy's own 404": () => answer(404, { detail: "no route" }),
  "a Wi-Fi portal's page": () => ({ status: 200, ok: true, json: () => Promise.reject(new SyntaxError()) }),
};
for (const [name, fault] of Object.entries(FAULTS)) {
  test(`taps count once through five minutes of ${name}`, async () => {
    const { server, tab } = world();
    server.fault = fault;
    const queue = tab();
    for (const note of "abc") queue.add(play(note));
    await pass(300);
    assert.deepEqual([queue.line(), codes(queue)], ["retrying", [undefined, undefined, undefined]]);
    assert.ok(server.requests < 100);

    server.fault = null;
    await pass(11);
    assert.deepEqual([server.counted, queue.list(), queue.line()], [[..."abc"], [], "open"]);
  });
}

test("a reload neither loses nor doubles a tap whose answer was lost", async () => {
  const { server, tab } = world();
  server.fault = (count) => count() && new Promise(() => {});
  const before = tab();
  for (const note of "ab") before.add(play(note));
  server.fault = null;

  const after = tab();
  await pass();
  assert.deepEqual([server.counted, after.list()], [[..."ab"], []]);
});

test("two tabs on a line that fails at random count every tap once, in order", async () => {
  const { server, tab } = world();
  let seed = 7;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  server.fault = (count, signal) => pick([...Object.values(FAULTS), count, count, count])(count, signal);
  const tabs = [tab(), tab()];
  const notes = Array.from({ length: 60 }, (_, number) => `tap ${number}`);
  for (const note of notes) {
    pick(tabs).add(play(note));
    await pass(pick([0, 0, 1]));
  }
  await pass(400);
  assert.deepEqual(server.counted, notes);
});

test("an update's key hash ends the wait for a lost answer", async () => {
  const { server, tab } = world();
  server.fault = FAULTS["lost answers"];
  const queue = tab();
  const [first] = [queue.add(play("a")), queue.add(play("b"))];

  const update = (key, match, events) => queue.store.learnMatch("cup", { match, events, message: { type: "update", key_hash: hashOf(key), match } });

  update(first, server.match, server.events);
  assert.deepEqual([queue.list().length, queue.seen().score], [1, [2, 0]]);
  await pass();
  assert.deepEqual(server.counted, [..."ab"]);
});

test("the key hash is CRC-32", () => {
  assert.deepEqual([hashOf("123456789"), hashOf("")], ["cbf43926", "00000000"]);
});

test("a refused tap stays across a reload and holds a finish back, but not a play", async () => {
  const { server, tab } = world();
  server.fault = () => ((server.fault = null), refusal(409, "finished"));
  const before = tab();
  const [refused] = [before.add(play("a")), before.add(play("b"))];
  before.add(wishes.finish(before.seen()));
  await pass(60);

  const queue = tab();
  assert.deepEqual([server.counted, codes(queue), queue.seen().score], [["b"], ["finished", "changed"], [1, 0]]);
  assert.deepEqual(queue.list().map(queue.mayRetry), [true, false]);
  queue.retry(refused);
  await pass();
  assert.ok(queue.mayRetry(queue.list()[0]));
  queue.retry(queue.list()[0].key);
  await pass();
  assert.deepEqual([server.counted, queue.list()], [["b", "a", "/finish"], []]);
});

test("a discarded tap can be restored for a while", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  const keys = [..."ab"].map((note) => queue.add(play(note)));
  keys.forEach(queue.discard);
  assert.deepEqual([queue.seen().score, queue.all().length], [[0, 0], 2]);
  queue.retry(keys[0]);
  await pass(9);
  queue.retry(keys[1]);
  queue.resume("anna");
  await pass();
  assert.deepEqual([server.counted, queue.all()], [["a"], []]);
});

test("a tap waits for its maker, and another person must send it as their own", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  const key = queue.add({ label: "Strike", call: { method: "DELETE", path: "/events/7" } });
  queue.resume("ben");
  await pass();
  assert.deepEqual([codes(queue), server.requests], [["not_yours"], 0]);
  assert.match(queue.list()[0].refusal.message, /made by anna/);
  queue.retry(key);
  await pass();
  assert.deepEqual(server.counted, ["/events/7"]);
});

test("a lapsed session keeps a volunteer's plays for their next link", async () => {
  const { server, tab } = world();
  server.fault = () => refusal(401, "unauthorized");
  const queue = tab();
  for (const note of "ab") queue.add(play(note));
  await pass(60);
  assert.deepEqual([queue.line(), server.requests], ["paused", 1]);

  server.fault = null;
  queue.resume("ben");
  await pass();
  assert.deepEqual(server.counted, [..."ab"]);
});

test("a tap that may have counted is not sent again under another name", async () => {
  const { server, tab } = world();
  server.fault = FAULTS["lost answers"];
  const queue = tab();
  queue.add(play("a"));
  server.fault = () => refusal(401, "unauthorized");
  await pass(10);

  queue.resume("ben");
  await pass();
  assert.deepEqual([codes(queue), server.requests], [["in_doubt"], 2]);
});

test("a whole match that was scored with no line counts in order, with no question", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  for (const note of "abc") {
    queue.add(play(note));
    mock.timers.tick(45 * 60_000);
  }
  queue.resume("anna");
  await pass();
  assert.deepEqual(server.counted, ["a", "b", "c"]);
});

test("a new tap does not take yesterday's along", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  queue.add(play("a"));
  mock.timers.tick(86_400_000);
  queue.add(play("b"));
  queue.resume("anna");
  await pass();
  assert.deepEqual([codes(queue), server.counted], [["too_old"], ["b"]]);
});

test("yesterday's tap waits for a person", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  const key = queue.add(play("a"));
  mock.timers.tick(86_400_000);
  queue.resume("anna");
  await pass();
  assert.deepEqual([codes(queue), server.counted], [["too_old"], []]);

  queue.retry(key);
  await pass();
  assert.deepEqual(server.counted, ["a"]);
});

test("−1 is held if somebody takes a goal back first, even between its check and its call", async () => {
  for (const moment of ["GET", "DELETE"]) {
    const { server, tab } = world();
    server.change({}, goals(1, 1));
    server.fault = (count, _, method) => {
      if (method === moment && server.events.length === 2) server.change({}, goals(1));
      return count();
    };
    const queue = tab();
    queue.add(minus(queue));
    await pass(1);
    assert.deepEqual([server.match.score, codes(queue), queue.seen().score], [[1, 0], ["changed"], [1, 0]]);
  }
});

test("a person's own taps are no change to their −1", async () => {
  const { server, tab } = world();
  server.change({}, goals(1, 1));
  server.fault = FAULTS["a 503 after it has counted"];
  const queue = tab();
  for (const wish of [() => play("a"), () => play("b", 2), minus, minus]) queue.add(wish(queue));
  assert.deepEqual(queue.seen().score, [1, 1]);
  server.fault = null;
  await pass(5);
  assert.deepEqual([server.events.map((event) => event.id), queue.list()], [[100, 3], []]);
});

test("Undo knows its play by the answer alone, and offers nothing once that has gone", async () => {
  const { server, tab } = world();
  server.change({}, goals(1));
  const queue = tab();
  queue.add(play("a"));
  await pass();
  assert.deepEqual(undo(queue).removes.id, 2);

  server.change({}, goals(1));
  assert.deepEqual(tab().plays("cup").map((seen) => seen.key), [undefined]);
  queue.add(undo(queue));
  await pass(1);
  assert.deepEqual([server.match.score, codes(queue)], [[1, 0], ["changed"]]);
});

test("a device's plays in an earlier match of the same id are not this one's", async () => {
  const storage = memoryStorage();
  world(storage).tab().add(play("a"));
  await pass();
  const { server, tab } = world(storage);
  server.change({ started_at: "2027-03-06T14:00:00Z" }, [{ id: 1, team: 1, points: 1 }]);
  assert.deepEqual(tab().plays("cup").map((seen) => seen.key), [undefined]);
});

test("a Stop is held if the next period has begun, and needless if somebody else has just stopped", async () => {
  const running = (period, elapsed) => ({ period, elapsed, since: new Date().toISOString() });
  for (const [clock, held] of [[running(2, 2700), ["changed"]], [{ period: 1, elapsed: 2761, since: null }, []]]) {
    const { server, tab } = world();
    server.change({ clock: running(1, 2760), format: { periods: 2, seconds: 2700 } });
    const queue = tab();
    server.change({ clock });
    queue.add(wishes.stopClock(queue.seen(), Date.now()));
    await pass(1);
    assert.deepEqual([server.counted, codes(queue)], [[], held]);
  }
});

test("a finish with a shoot-out is held if a goal has come", async () => {
  const { server, tab } = world();
  server.change({}, goals(1, 2));
  const queue = tab();
  server.change({}, goals(1, 2, 1));
  queue.add(wishes.finish(queue.seen(), [3, 4]));
  await pass(1);
  assert.deepEqual(server.counted, []);
  assert.match(queue.list()[0].refusal.message, /Sweden. went from 1 to 2/);
});

test("a play takes its time from the clock as it was just set, and never comes before the last", () => {
  const queue = world().tab();
  queue.pause();
  const times = [2821, 600].map((elapsed) => {
    queue.add(wishes.setClock(queue.seen(), { running: true, period: 1, elapsed }, Date.now()));
    const wish = wishes.addPlay(queue.seen(), { team: 1, points: 1 }, Date.now());
    queue.add(wish);
    return [wish.call.body.elapsed, wish.call.body.added];
  });
  assert.deepEqual(times, [[2700, 121], [2700, 121]]);
});

test("a clock that is stopped often with no line keeps its parts of a second", () => {
  const queue = world().tab();
  queue.pause();
  for (let times = 0; times < 10; times++) {
    queue.add(wishes.runClock(queue.seen(), Date.now()));
    mock.timers.tick(1900);
    queue.add(wishes.stopClock(queue.seen(), Date.now()));
  }
  assert.equal(Math.round(queue.seen().clock.elapsed), 19);
});

test("taps count in a browser that stores nothing, and the page can tell", async () => {
  const { server, tab } = world();
  const queue = tab({ storage: () => assert.fail("blocked") });
  for (const note of "ab") queue.add(play(note));
  assert.equal(queue.isKept(), false);
  await pass();
  assert.deepEqual([server.counted, queue.isKept()], [[..."ab"], true]);
});
