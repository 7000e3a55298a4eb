// A real scorewire server for a test in Node. testing.d.ts describes it, and docs/testing.md is its manual.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { ScorewireError, watchMatch } from "../static/scorewire.js";

/** @import * as Api from "./testing.js" */
/** @import { MatchState, Snapshot, SocketOptions, Update } from "../static/scorewire.js" */

const PATIENCE = 10;
const LOG_CHARACTERS = 4_000;

/** @type {typeof Api.startServer} */
export async function startServer({ command = "scorewire", WebSocket, token, heartbeat, silentAfter, finishAfter } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "scorewire-"));
  const programs = programsOf(command, token);
  const options = flags({ store: join(folder, "scorewire.db"), heartbeat, "silent-after": silentAfter, "finish-after": finishAfter });
  /** @type {Api.Subscription[]} */
  const subscriptions = [];

  function cleanUp() {
    programs.abandon();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async function stop() {
    for (const subscription of subscriptions) subscription.close();
    await programs.stop();
    process.off("exit", cleanUp);
    cleanUp();
  }

  /** @param {string} port */
  async function serve(port) {
    const { output, ended } = programs.run(["serve", "--testing", "--port", port, ...options]);
    const [ready] = await Promise.race([once(createInterface(output), "line"), ended.then(() => [""])]);
    const url = /http:\S+$/.exec(ready)?.[0];
    if (!url) throw new Error(`\`${command} serve\` did not say where it listens. Is that scorewire?`);
    return url;
  }

  process.on("exit", cleanUp);
  const url = await serve("0").catch(async (error) => {
    await stop();
    throw error;
  });

  /** @type {Api.TestServer["call"]} */
  async function call(method, path, body) {
    const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
    const text = typeof body === "string" || body === undefined ? body : JSON.stringify(body);
    const response = await fetch(url + path, { method, headers, body: text ?? null });
    /** @type {any} */
    const answer = await (response.headers.get("content-type") === "application/json" ? response.json() : response.text());
    if (!response.ok) throw new ScorewireError(response.status, answer.error.code, answer.error.message);
    return answer;
  }

  return {
    url,
    wsUrl: url.replace("http", "ws"),
    call,
    stop,
    async send(id, items, { source } = {}) {
      const path = `/api/matches/${encodeURIComponent(id)}/items${source ? `?source=${encodeURIComponent(source)}` : ""}`;
      return (await call("POST", path, typeof items === "string" ? items : { items })).results;
    },
    async subscribe(id) {
      const subscription = subscribe(id, { server: url, WebSocket });
      subscriptions.push(subscription);
      await subscription.next();
      return subscription;
    },
    async replay(id, file, { speed = Infinity, teams } = {}) {
      const path = typeof file === "string" ? file : fileURLToPath(file.href);
      const how = [...flags({ url, match: id, speed }), ...(teams ? ["--teams", ...teams] : [])];
      const { output, ended } = programs.run(["replay", ...how, "--", path]);
      output.resume();
      await ended;
    },
    async disturb(disturbance) {
      await call("POST", "/api/testing/disturb", disturbance);
    },
    async dropConnections() {
      await call("POST", "/api/testing/drop");
    },
    async restart() {
      await programs.stop("serve");
      await serve(new URL(url).port);
    },
  };
}

/** @param {Record<string, string | number | undefined>} options */
const flags = (options) => Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));

/** Runs `scorewire` commands, and keeps those that have not ended. @param {string} command @param {string} [token] */
function programsOf(command, token) {
  // A developer's own SCOREWIRE_TOKEN or SCOREWIRE_STORE is for some other server.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SCOREWIRE_")));
  if (token) env.SCOREWIRE_TOKEN = token;
  /** @type {Map<import("node:child_process").ChildProcess, Promise<unknown>>} */
  const running = new Map();

  return {
    /** `ended` is rejected if the command fails, with what it said. @param {string[]} words */
    run(words) {
      const child = spawn(command, words, { env, stdio: ["ignore", "pipe", "pipe"] });
      let log = "";
      child.stderr.setEncoding("utf8").on("data", (text) => (log = (log + text).slice(-LOG_CHARACTERS)));
      const ended = once(child, "close").then(
        ([code, signal]) => {
          if (code !== 0) throw new Error(`\`${command} ${words[0]}\` ended with ${code ?? signal}. ${log}`.trim());
        },
        (cause) => {
          const advice = "Install scorewire with pip, and activate its environment or give the option `command`.";
          throw new Error(`Cannot run \`${command}\` (${cause.code}). ${advice}`, { cause });
        },
      );
      const forget = () => running.delete(child);
      running.set(child, ended.then(forget, forget));
      return { output: child.stdout, ended };
    },
    /** End those that run a subcommand, or all, and wait for that. @param {string} [subcommand] */
    async stop(subcommand) {
      const chosen = [...running].filter(([child]) => !subcommand || child.spawnargs[1] === subcommand);
      for (const [child] of chosen) child.kill();
      await Promise.all(chosen.map(([, ended]) => ended));
    },
    abandon() {
      for (const child of running.keys()) child.kill("SIGKILL");
    },
  };
}

/** @param {string} id @param {SocketOptions} options @returns {Api.Subscription} */
function subscribe(id, options) {
  /** @type {(Snapshot | Update)[]} */
  const queue = [];
  const arrivals = new EventTarget();
  /** @type {MatchState | undefined} */
  let latest;
  const watcher = watchMatch(
    id,
    (state) => {
      latest = state;
      if (state.message) queue.push(state.message);
      arrivals.dispatchEvent(new Event("change"));
    },
    options,
  );

  return {
    close: watcher.close,
    async next({ timeout = PATIENCE } = {}) {
      const signal = AbortSignal.timeout(timeout * 1000);
      for (;;) {
        const message = queue.shift();
        if (message) return message;
        await once(arrivals, "change", { signal }).catch(() => {
          const score = latest?.match?.score.join("-") ?? "none";
          const connection = latest?.connection ?? "connecting";
          throw new Error(`Waited ${timeout} s on /ws/matches/${id} for the next update. The score is ${score}, and the connection ${connection}.`);
        });
      }
    },
  };
}
