// The module's state logic, on a socket and a clock that the tests drive.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { once } from "node:events";
import { test } from "node:test";

import { followUpdates, watchAnomalies, watchBoard, watchCourt, watchMatch, watchMatches } from "../../static/scorewire.js";

const NOON = Date.parse("2027-03-06T12:00:00Z");
const at = (seconds) => new Date(NOON + seconds * 1000).toISOString();
const match = (id, more) => ({ id, status: "live", score: [0, 0], start_order: 1, started_at: at(0), ...more });
const ids = (list) => list.map(({ id }) => id);

function watching(t, watch, options) {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  t.mock.method(performance, "now", () => Date.now());
  const seen = { sockets: [], states: [] };
  class WebSocket {
    constructor(url) {
      this.url = url;
      seen.sockets.push(this);
    }
    close() {}
  }
  const watcher = watch((state) => seen.states.push((seen.state = state)), { server: "https://host/scores", WebSocket, ...options });
  t.after(watcher.close);
  seen.send = (...messages) => messages.forEach((message) => seen.sockets.at(-1).onmessage({ data: JSON.stringify(message) }));
  seen.wait = (seconds) => Array.from({ length: seconds * 10 }, () => t.mock.timers.tick(100));
  return seen;
}

const final = (onChange, options) => watchMatch("final", onChange, options);
const snapshot = (more) => ({ type: "snapshot", cursor: "c0", match: match("final"), events: [], ...more });
const update = (score, more) => ({ type: "update", cursor: "c1", match: match("final", { score }), events: [], retracted: [], ...more });

test("an update retracts, replaces by id, and sorts by total", (t) => {
  const seen = watching(t, final);
  seen.send(snapshot({ events: [{ id: 1, score: [2, 0] }, { id: 2, score: [2, 3] }, { id: 3, score: [4, 3] }] }));
  seen.send(update([3, 1], { retracted: [2], events: [{ id: 3, score: [4, 1] }, { id: 4, score: [2, 1] }] }));
  assert.deepEqual(ids(seen.state.events), [1, 4, 3]);
});

test("an update's key hash comes with that call and no other", (t) => {
  const seen = watching(t, final);
  seen.send(snapshot(), update([1, 0], { key_hash: "0badf00d" }), { type: "status", stale: true, silent: [] });
  assert.deepEqual(seen.states.map(({ message }) => message?.key_hash), [undefined, "0badf00d", undefined]);
  assert.deepEqual(seen.states.map(({ fresh }) => fresh), [false, true, false]);
});

test("a socket that falls silent is replaced, from the last cursor", (t) => {
  const seen = watching(t, final);
  seen.send(snapshot(), update([1, 0]));
  seen.wait(23);
  assert.equal(seen.state.connection, "lost");
  assert.equal(seen.sockets[1].url, "wss://host/scores/ws/matches/final?after=c1");
});

test("a repeat is ignored, and a hole is filled from the last cursor", (t) => {
  const seen = watching(t, final);
  const step = (seq) => update([seq, 0], { seq, cursor: `c${seq}` });
  seen.send(snapshot({ seq: 4 }), step(5), step(5), step(4), step(7));
  seen.wait(1);
  assert.equal(seen.sockets[1].url, "wss://host/scores/ws/matches/final?after=c5");
  seen.send({ type: "resumed", seq: 5, cursor: "c5" }, step(6), step(7), snapshot({ seq: 1 }), step(2));
  assert.deepEqual(seen.states.flatMap(({ message }) => message?.seq ?? []), [4, 5, 6, 7, 1, 2]);
});

test("under a delay, an update that still waits is no hole, and a hole starts from the past again", (t) => {
  const seen = watching(t, final, { delay: 10 });
  seen.send(snapshot({ seq: 1, now: at(0) }), update([1, 0], { seq: 2 }), update([2, 0], { seq: 3 }));
  assert.equal(seen.state.connection, "live");
  seen.send(update([9, 0], { seq: 5 }));
  seen.wait(10);
  assert.deepEqual([seen.sockets[1].url, seen.state.match.score], ["wss://host/scores/ws/matches/final?rewind=10", [2, 0]]);
});

test("what is not an id is refused at once", () => {
  for (const id of ["bad id!", "", "final\n", "x".repeat(65), undefined, null]) {
    assert.throws(() => watchMatch(id, () => {}), { code: "bad_request", message: /is not a match id/ });
    assert.throws(() => watchCourt(id, () => {}), { code: "bad_request", message: /is not a court id/ });
  }
  assert.throws(() => watchMatches({ competition: "Spring Cup" }, () => {}), { message: /is not a competition id/ });
  assert.throws(() => watchMatches({ court: "Court 1" }, () => {}), { message: /is not a court id/ });
});

test("a selection takes a Date", (t) => {
  const seen = watching(t, (onChange, options) => watchMatches({ since: new Date(NOON), around: 0 }, onChange, options));
  assert.deepEqual([...new URL(seen.sockets[0].url).searchParams], [["since", at(0)], ["around", "0"]]);
});

test("a replayed update waits only for the rest of the delay", (t) => {
  const seen = watching(t, final, { delay: 10 });
  seen.send(snapshot({ now: at(0) }), update([1, 0], { at: at(-6) }));
  seen.wait(3.9);
  assert.deepEqual(seen.state.match.score, [0, 0]);
  seen.wait(0.1);
  assert.deepEqual(seen.state.match.score, [1, 0]);
});

for (const how of ["a status", "a reconnection"]) {
  test(`the end of a silence waits for the delay when ${how} tells of it`, (t) => {
    const seen = watching(t, final, { delay: 5 });
    seen.send(snapshot({ now: at(0) }), { type: "status", stale: false, silent: ["final"] });
    seen.wait(5);
    if (how === "a status") seen.send({ type: "status", stale: false, silent: [] });
    else {
      seen.sockets[0].onclose();
      seen.wait(1);
      seen.send(snapshot({ now: at(6) }));
    }
    seen.wait(4.9);
    assert.deepEqual(seen.state.silent, ["final"]);
    seen.wait(0.1);
    assert.deepEqual(seen.state.silent, []);
  });
}

test("a store that fails is told at once, whatever the delay", (t) => {
  const seen = watching(t, final, { delay: 60 });
  seen.send(snapshot({ now: at(0) }), { type: "status", stale: true, silent: [] });
  assert.equal(seen.state.stale, true);
});

test("a match is on one of the board's lists at a time", (t) => {
  const seen = watching(t, watchBoard);
  const lists = () => [seen.state.fixtures, seen.state.matches, seen.state.finished].map(ids);
  seen.send({ type: "snapshot", matches: [], fixtures: [match("untimed", { status: "scheduled" })] });
  seen.send({ type: "fixture", match: match("late", { status: "scheduled", scheduled_at: at(900) }) });
  seen.send({ type: "fixture", match: match("early", { status: "scheduled", scheduled_at: at(60) }) });
  assert.deepEqual(lists(), [["early", "late", "untimed"], [], []]);

  seen.send({ type: "update", match: match("early") });
  seen.send({ type: "update", match: match("late", { status: "finished", ending: "forfeit", finished_at: at(70) }) });
  assert.deepEqual(lists(), [["untimed"], ["early"], ["late"]]);
});

test("a correction does not make an old result recent", (t) => {
  const seen = watching(t, watchBoard);
  const result = (number) => match(`m${number}`, { status: "finished", finished_at: at(number) });
  const finished = Array.from({ length: 12 }, (_, index) => result(12 - index));
  seen.send({ type: "snapshot", matches: [], finished }, { type: "update", match: result(0) }, { type: "update", match: result(5) });
  assert.deepEqual(ids(seen.state.finished), ids(finished));
});

test("alerts are kept by id, and only cleared ones are forgotten", (t) => {
  const seen = watching(t, watchAnomalies);
  const cleared = Array.from({ length: 500 }, (_, index) => ({ id: `c${index}`, cleared_at: at(0) }));
  seen.send({ type: "snapshot", anomalies: [], alerts: [{ id: "open" }, ...cleared, { id: "last" }] });
  seen.send({ type: "alert", alert: { id: "last", cleared_at: at(1) } });
  assert.deepEqual(ids(seen.state.alerts), ["open", ...ids(cleared.slice(1)), "last"]);
});

test("outside a page, a missing server or WebSocket is named", () => {
  assert.throws(() => watchBoard(() => {}, { WebSocket: class {} }), /option `server`/);
  delete globalThis.WebSocket;
  assert.throws(() => watchBoard(() => {}, { server: "http://host" }), /option `WebSocket`/);
});

test("all updates go on from the last whole message after a cut or a 503", async (t) => {
  const event = (position) => `id: ${position}\r\ndata: ${JSON.stringify({ type: "deleted", id: "é", position })}\r\n\r\n`;
  const answers = [
    [200, "application/json", '{"updates": [], "position": "p0"}'],
    [200, "text/event-stream", `: ping\n\n${event("p1")}${event("p2").slice(0, 30)}`],
    [503, "text/html", "<h1>No upstream</h1>"],
    [200, "text/event-stream", event("p2")],
    [410, "application/json", '{"error": {"code": "gone", "message": "Start again."}}'],
  ];
  const [asked, got] = [[], []];
  const site = createServer((request, response) => {
    const [status, type, body] = answers[asked.push(request.url.split("=")[1]) - 1];
    response.writeHead(status, { "content-type": type }).end(body);
  }).listen(0, "127.0.0.1");
  t.after(() => site.close().closeAllConnections());
  t.mock.method(Math, "random", () => 0);
  await once(site, "listening");

  await assert.rejects(async () => {
    for await (const { position } of followUpdates({ after: "now", server: `http://127.0.0.1:${site.address().port}` })) got.push(position);
  }, { name: "ScorewireError", status: 410, code: "gone", message: "Start again." });

  assert.deepEqual([asked, got], [["now", "p0", "p1", "p1", "p2"], ["p1", "p2"]]);
});

test("a secret that cannot be sent is refused at once, and not quoted", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => assert.fail("Nothing is sent."));
  for (const options of [{ server: "https://host", token: "a\nsecret" }, { server: "https://me:secret@host" }]) {
    await assert.rejects(followUpdates(options).next(), ({ name, message }) => name === "TypeError" && !message.includes("secret"));
  }
  assert.equal(fetched.mock.callCount(), 0);
});
