// `scorewire/testing`, from a project that has installed the package. test_package.py makes that project.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";

import { watchMatch } from "scorewire";
import { startServer } from "scorewire/testing";

const timeout = Number(process.env.TEST_PATIENCE ?? 20);
const ITEMS = ["0x781002", "0xf0101f", "0x168201a"];

test("a subscriber gets each update once through a repeat, a hole, a drop and a restart", async (t) => {
  const server = await startServer({ token: "a-token-for-this-test" });
  t.after(server.stop);
  const match = await server.subscribe("final");
  const next = async () => (await match.next({ timeout })).match.score;

  await server.disturb({ repeat: 1 });
  assert.equal((await server.send("final", ITEMS[0], { source: "main" }))[0].verdict, "accepted");
  await server.disturb({ skip: 1 });
  await server.send("final", ITEMS.slice(1));
  assert.deepEqual([await next(), await next(), await next()], [[2, 0], [2, 3], [4, 3]]);

  await server.dropConnections();
  await server.restart();
  await server.call("PUT", "/api/matches/final/score", { score: [5, 3] });
  assert.deepEqual(await next(), [5, 3]);
  await assert.rejects(match.next({ timeout: 0.01 }), /Waited 0.01 s on \/ws\/matches\/final .* 5-3/);
  await assert.rejects(server.disturb({ stal: 1 }), { name: "ScorewireError", code: "bad_request" });
  assert.equal((await fetch(`${server.url}/api/alerts`)).status, 401);

  const state = await new Promise((resolve) => t.after(watchMatch("final", resolve, { server: server.wsUrl }).close));
  assert.equal(state.events.length, 4);
  await server.stop();
  await assert.rejects(fetch(server.url));
});

test("a recording is replayed, and a file that is none is refused", async (t) => {
  const server = await startServer({ token: "a-token-for-this-test" });
  t.after(server.stop);
  const file = new URL("final.jsonl", import.meta.url);
  await server.send("final", ITEMS);
  await writeFile(file, await server.call("GET", "/api/matches/final/recording"));

  await server.replay("again", file, { teams: ["Otters", "Herons"] });

  const { teams, score } = await server.call("GET", "/api/matches/again");
  assert.deepEqual([teams, score], [["Otters", "Herons"], [4, 3]]);
  await assert.rejects(server.replay("other", "package.json"), /package.json is not a scorewire recording/);
});

test("a server that cannot start says why", async () => {
  await assert.rejects(startServer({ command: "./scorewire-is-not-here" }), /Cannot run .*ENOENT.*option `command`/);
  await assert.rejects(startServer({ heartbeat: -1 }), /--heartbeat/);
});
