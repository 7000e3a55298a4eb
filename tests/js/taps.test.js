// The queue of taps, against a server that keeps Idempotency-Keys and a line that the test breaks.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { hashOf, tapQueue, withPending } from "../../static/js/taps.js";

beforeEach(() => mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1e12 }));
afterEach(() => mock.timers.reset());

async function pass(seconds = 0) {
  for (let step = 0; step <= seconds * 4; step++) {
    if (step) mock.timers.tick(250);
    for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
  }
}

function memoryStorage() {
  const items = new Map();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()].sort()[index],
    getItem: (name) => items.get(name) ?? null,
    setItem: (name, value) => items.set(name, value),
    removeItem: (name) => items.delete(name),
  };
}

const answer = (status, body) => ({ status, ok: status < 300, json: async () => body });
const refusal = (status, code) => answer(status, { error: { code, message: `Refused: ${code}` } });
const never = (signal) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** `fault(count, signal)` stands in for the line: it may run `count`, and gives what the page receives. */
function world(storage = memoryStorage()) {
  const keys = new Map();
  const server = { counted: [], requests: 0, fault: null };
  async function fetch(url, { method, headers, body, signal }) {
    const [key, call] = [headers["Idempotency-Key"], `${method} ${url.pathname} ${body}`];
    function count() {
      if (!keys.has(key)) server.counted.push(body ? JSON.parse(body).note : url.pathname.split("/cup")[1]);
      else if (keys.get(key) !== call) return refusal(409, "key_reused");
      keys.set(key, call);
      return answer(200, { id: "cup", seq: server.counted.length });
    }
    server.requests++;
    return server.fault ? server.fault(count, signal) : count();
  }
  function tab(options = {}) {
    const queue = tapQueue({
      name: "test",
      server: "http://host/",
      onChange() {},
      storage: () => storage,
      fetch,
      ...options,
    });
    queue.resume("anna");
    return queue;
  }
  return { server, tab };
}

const play = (note) => ({
  match: "cup",
  label: note,
  points: [1, 0],
  call: { method: "POST", path: "/events", body: { note } },
});
const UNDO = { match: "cup", label: "Undo", call: { method: "POST", path: "/undo" } };
const codes = (queue) => queue.list().map((tap) => tap.refusal?.code);

test("quick taps show at once, and go one at a time in order", async () => {
  const { server, tab } = world();
  server.fault = (count) => new Promise((resolve) => setTimeout(() => resolve(count()), 300));
  const queue = tab();
  for (const note of "abcde") queue.add(play(note));

  assert.deepEqual(withPending([2, 1], queue.list("cup")), [7, 1]);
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

  queue.seen(hashOf("another scorer's key"));
  assert.equal(queue.list().length, 2);
  queue.seen(hashOf(first.key));
  assert.deepEqual(withPending([1, 0], queue.list()), [2, 0]);
  await pass();
  assert.deepEqual(server.counted, [..."ab"]);
});

test("the key hash is CRC-32", () => {
  assert.deepEqual([hashOf("123456789"), hashOf("")], ["cbf43926", "00000000"]);
});

test("a refused tap stays across a reload and holds an undo back, but not a play", async () => {
  const { server, tab } = world();
  server.fault = () => ((server.fault = null), refusal(409, "finished"));
  const before = tab();
  const [refused, undo] = [before.add(play("a")), before.add(UNDO), before.add(play("b"))];
  await pass(60);

  const queue = tab();
  assert.deepEqual([server.counted, codes(queue)], [["b"], ["finished", "held"]]);
  assert.deepEqual(withPending([1, 0], queue.list()), [1, 0]);
  queue.discard(undo.key);
  queue.retry(refused.key);
  await pass();
  assert.deepEqual([server.counted, queue.list()], [[..."ba"], []]);
});

test("a lapsed session keeps the taps for whoever signs in next", async () => {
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

test("yesterday's tap waits for a person", async () => {
  const { server, tab } = world();
  const queue = tab();
  queue.pause();
  const { key } = queue.add(play("a"));
  mock.timers.tick(86_400_000);
  queue.resume("anna");
  await pass();
  assert.deepEqual([codes(queue), server.counted], [["too_old"], []]);

  queue.retry(key);
  await pass();
  assert.deepEqual(server.counted, ["a"]);
});

test("a tap without a call is resolved once, after the taps before it have counted", async () => {
  const { server, tab } = world();
  const resolve = async () => ({ method: "DELETE", path: `/events/${server.counted.length}` });
  server.fault = FAULTS["a 503 after it has counted"];
  const queue = tab({ resolve });
  queue.add(play("a"));
  queue.add({ match: "cup", label: "−1", points: [-1, 0] });
  server.fault = (count) => (server.counted.length === 1 ? count() : count() && refusal(503, "unavailable"));
  await pass(5);
  server.fault = null;
  tab({ resolve });
  await pass(5);
  assert.deepEqual([server.counted, queue.list()], [["a", "/events/1"], []]);
});

test("taps count in a browser that stores nothing, and the page can tell", async () => {
  const { server, tab } = world();
  const queue = tab({ storage: () => assert.fail("blocked") });
  for (const note of "ab") queue.add(play(note));
  assert.equal(queue.isKept(), false);
  await pass();
  assert.deepEqual([server.counted, queue.isKept()], [[..."ab"], true]);
});
