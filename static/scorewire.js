// scorewire's client for browsers, workers and Node. scorewire.d.ts describes what it exports, and
// docs/embedding.md is its manual.

/** @import * as Api from "./scorewire.js" */

const DEAD_MS = 20_000; // The server sends something at least every 15 s.
const HANDSHAKE_MS = 10_000;
const ASLEEP_MS = 5_000;
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 15_000;
const MAX_DELAY = 300;
const RECENTLY_FINISHED = 12;
const RECENT_ANOMALIES = 1_000;
const RECENT_ALERTS = 500;
const CHANGES = ["snapshot", "update", "fixture", "left", "table", "competition", "anomaly", "alert"];

/** @type {typeof Api.watchMatch} */
export const watchMatch = (id, onChange, options) =>
  watch(`ws/matches/${checkedId(id, "match")}`, { match: null, events: [] }, applyToMatch, onChange, options);

/** @type {typeof Api.watchCourt} */
export const watchCourt = (court, onChange, options) =>
  watch(`ws/courts/${checkedId(court, "court")}`, { match: null, events: [] }, applyToMatch, onChange, options);

/** @type {typeof Api.watchBoard} */
export const watchBoard = (onChange, options) =>
  watch(options?.left ? "ws/board?left=true" : "ws/board", { matches: [], finished: [], fixtures: [] }, applyToBoard, onChange, options);

/** @type {typeof Api.watchMatches} */
export function watchMatches(selection, onChange, options) {
  const given = Object.entries(selection).flatMap(([name, value]) => (value == null ? [] : [[name, value.toJSON?.() ?? value]]));
  for (const [name, value] of given) if (name === "court" || name === "competition") checkedId(value, name);
  return watch(`ws/matches?${new URLSearchParams(given)}`, { matches: [], competition: null }, applyToSelection, onChange, options);
}

/** @type {typeof Api.watchAnomalies} */
export function watchAnomalies(onChange, options) {
  if (!options?.WebSocket && isAnotherSite(rootOf(options?.server))) throw onlyForOwnPages("the anomalies");
  return watch("ws/anomalies", { anomalies: [], alerts: [] }, applyToAnomalies, onChange, { ...options, delay: 0 });
}

/** Checked here, because a browser hides why a socket was refused. @param {string} id @param {string} of */
function checkedId(id, of) {
  if (/^[\w-]{1,64}$/.test(id ?? "")) return id;
  throw new ScorewireError(400, "bad_request", `${JSON.stringify(id)} is not a ${of} id, which is 1 to 64 of A-Z a-z 0-9 _ -.`);
}

/** @param {URL} url */
const isAnotherSite = ({ host }) => Boolean(globalThis.location) && (globalThis.origin ?? location.origin).split("://")[1] !== host;

/** @param {string} what */
const onlyForOwnPages = (what) =>
  new ScorewireError(403, "forbidden", `Another site's page cannot follow ${what}. Do that on your own server, or use watchBoard.`);

/** @param {{ score: Api.Score }} scored */
const total = ({ score }) => score[0] + score[1];

/** @param {Api.MatchState} state @param {Api.Snapshot | Api.Update} message */
function applyToMatch(state, message) {
  const { match, events } = message;
  if (message.type === "snapshot") return { match, events };
  const replaced = new Set([...message.retracted, ...events.map((event) => event.id)]);
  const kept = state.events.filter((event) => !replaced.has(event.id));
  return { match, events: [...kept, ...events].sort((a, b) => total(a) - total(b)) };
}

/** @typedef {(a: Api.Match, b: Api.Match) => number} Order @type {Order} */
const byTotal = (a, b) => total(b) - total(a) || b.start_order - a.start_order;
/** @type {Order} */
const byFinish = (a, b) => Date.parse(b.finished_at ?? b.started_at) - Date.parse(a.finished_at ?? a.started_at);
/** @type {Order} */
const bySchedule = (a, b) =>
  Date.parse(a.scheduled_at ?? "9999") - Date.parse(b.scheduled_at ?? "9999") + 86_399_000 * (Number(Boolean(a.date_only)) - Number(Boolean(b.date_only))) ||
  a.start_order - b.start_order;

/** @param {Api.BoardState} state @param {Api.BoardMessage | Api.MatchLeft} message */
function applyToBoard(state, message) {
  if (message.type === "snapshot") {
    const { matches, finished = [], fixtures = [] } = message;
    return { matches, finished, fixtures: [...fixtures].sort(bySchedule) };
  }
  const [id, match] = message.type === "left" ? [message.id, null] : [message.match.id, message.match];
  /** @param {readonly Api.Match[]} list @param {string} status @param {Order} order */
  function place(list, status, order) {
    const others = list.filter((other) => other.id !== id);
    return match?.status === status ? [match, ...others].sort(order) : others;
  }
  return {
    matches: place(state.matches, "live", byTotal),
    finished: place(state.finished, "finished", byFinish).slice(0, RECENTLY_FINISHED),
    fixtures: place(state.fixtures, "scheduled", bySchedule),
  };
}

/** @param {Api.SelectionState} state @param {Api.SelectionMessage} message */
function applyToSelection({ matches, competition }, message) {
  if (message.type === "snapshot") return { matches: message.matches, competition: message.competition ?? null };
  if (message.type === "competition") return { competition: message.competition };
  if (message.type === "left") return { matches: matches.filter(({ id }) => id !== message.id) };
  if (message.type === "update") return { matches: [...matches.filter(({ id }) => id !== message.match.id), message.match] };
  const replaced = (/** @type {Api.Group} */ group) => (group.name === message.group.name ? message.group : group);
  return { competition: competition && { ...competition, groups: competition.groups.map(replaced) } };
}

/** @param {Api.AnomalyState} state @param {Api.AnomalyMessage} message */
function applyToAnomalies(state, message) {
  if (message.type === "snapshot") return { anomalies: message.anomalies, alerts: message.alerts ?? [] };
  if (message.type === "anomaly") return { anomalies: [...state.anomalies, message.anomaly].slice(-RECENT_ANOMALIES) };
  const alerts = [...new Map([...state.alerts, message.alert].map((alert) => [alert.id, alert])).values()];
  const forgotten = alerts.filter((alert) => alert.cleared_at).slice(0, -RECENT_ALERTS);
  return { alerts: alerts.filter((alert) => !forgotten.includes(alert)) };
}

/** @param {Api.ServerOptions["server"]} server */
function rootOf(server = new URL("..", import.meta.url)) {
  const root = new URL(String(server).replace(/\/?$/, "/"), globalThis.location?.href);
  if (/^(http|ws)s?:$/.test(root.protocol)) return root;
  throw new TypeError(`Give the option \`server\`, such as "http://127.0.0.1:8000". ${root} is not one.`);
}

/** Random, so that a whole arena does not come back at once. @param {number} failures */
const retryMs = (failures) => Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.2 + 0.8 * Math.random());

/**
 * @template {Api.State} S
 * @param {string} path @param {Omit<S, keyof Api.State>} empty @param {(state: S, message: any) => Partial<S>} apply
 * @param {(state: S) => void} onChange @param {Api.WatchOptions} [options]
 */
function watch(path, empty, apply, onChange, { delay = 0, snapshot, server, WebSocket } = {}) {
  if (!(delay >= 0 && delay <= MAX_DELAY)) {
    throw new RangeError(`The delay is 0 to ${MAX_DELAY} seconds, not ${delay}.`);
  }
  if (!(WebSocket ?? globalThis.WebSocket)) {
    throw new TypeError("There is no WebSocket here. Use Node 22, or give the option `WebSocket`.");
  }
  const root = rootOf(server);
  let state = /** @type {S} */ (/** @type {unknown} */ ({ ...empty, connection: "connecting", stale: false, silent: [] }));
  let cursor = snapshot && "cursor" in snapshot ? snapshot.cursor : "";
  let seq = NaN; // That of the last message received. Only the streams of matches and courts have one.
  let rewoundAt = -Infinity;

  /** @param {Partial<S> | Partial<Api.State>} change */
  function publish(change) {
    state = { ...state, fresh: false, message: null, ...change };
    onChange(state);
  }

  function open() {
    const url = new URL(path, root);
    url.protocol = url.protocol.replace("http", "ws");
    if (delay > 0) url.searchParams.set("rewind", String(delay));
    else if (cursor) url.searchParams.set("after", cursor);
    return /** @type {globalThis.WebSocket} */ (new (WebSocket ?? globalThis.WebSocket)(url.href));
  }

  // A message is shown when it is `delay` seconds old. Its age comes from the server's clock and its
  // wait from the monotonic one, so the viewer's wall clock plays no part.
  /** @param {any} message */
  function receiveChange(message) {
    function show() {
      cursor = message.cursor;
      publish({ ...apply(state, message), message, fresh: message.type !== "snapshot" });
    }
    if (message.now) {
      changes.clear();
      rewoundAt = Date.parse(message.now);
    }
    if (message.now || !Number(delay)) return show();
    const age = message.at ? Math.max(0, rewoundAt - Date.parse(message.at)) : 0;
    changes.add(show, delay * 1000 - age);
  }

  // The end of a silence means a basket, so it waits for the delay too.
  /** @param {boolean} stale @param {string[]} silent */
  function receiveStatus(stale, silent) {
    state = { ...state, stale, silent: delay > 0 ? state.silent : silent };
    if (delay > 0) silences.add(() => `${silent}` === `${state.silent}` || publish({ silent }), delay * 1000);
  }

  /** @param {any} message @param {boolean} first */
  function receive(message, first) {
    if (message.type === "update" && message.seq <= seq) return;
    if (message.type === "update" && message.seq > seq + 1) return line.fail(); // The next socket fills the hole.
    if (["snapshot", "resumed", "update"].includes(message.type)) seq = message.seq;
    if (first) {
      // Published with the first message's data, so that an old score is never called live.
      state = { ...state, connection: "live" };
      receiveStatus(false, []);
    }
    if (message.type === "status") receiveStatus(message.stale, message.silent);
    if (CHANGES.includes(message.type)) receiveChange(message);
    else if (message.type === "status" || message.type === "resumed") publish({});
  }

  function wake() {
    cursor = ""; // A snapshot jumps to now, where a cursor would replay all that was missed.
    changes.clear();
    publish({ connection: "connecting" });
  }

  const line = keepConnected(open, receive, () => state.connection === "lost" || publish({ connection: "lost" }), wake);
  const changes = delayLine(line.isAwake);
  const silences = delayLine(line.isAwake);
  // Before the page is next painted, but not before the caller has its watcher.
  queueMicrotask(() => snapshot && publish({ ...apply(state, snapshot), message: snapshot }));
  return {
    close() {
      snapshot = undefined;
      line.close();
      changes.clear();
      silences.clear();
    },
  };
}

/** Runs actions in order, each no sooner than its wait. @param {() => boolean} isAwake */
function delayLine(isAwake) {
  /** @type {{ action: () => void, due: number }[]} */
  let waiting = [];
  let timer = 0;

  function release() {
    clearTimeout(timer);
    if (!isAwake()) return;
    while (waiting[0]?.due <= performance.now()) waiting.shift()?.action();
    if (waiting.length) timer = setTimeout(release, Math.ceil(waiting[0].due - performance.now()));
  }

  return {
    /** @param {() => void} action @param {number} ms */
    add(action, ms) {
      waiting.push({ action, due: performance.now() + ms });
      release();
    },
    clear() {
      waiting = [];
      clearTimeout(timer);
    },
  };
}

/**
 * Keeps one socket open, through closes, silence and the device's sleep.
 * @param {() => WebSocket} open @param {(message: unknown, first: boolean) => void} receive
 * @param {() => void} lost @param {() => void} wake
 */
function keepConnected(open, receive, lost, wake) {
  /** @type {WebSocket | null} */
  let socket = null;
  let [retry, openedAt, heardAt, failures] = [0, 0, 0, 0];
  let pulse = [Date.now(), performance.now()];

  function connect() {
    hangUp();
    let received = 0;
    openedAt = heardAt = performance.now();
    socket = open();
    socket.onclose = socket.onerror = fail;
    socket.onmessage = ({ data }) => {
      if (!isAwake()) return;
      heardAt = performance.now();
      receive(JSON.parse(data), ++received === 1);
    };
  }

  function hangUp() {
    clearTimeout(retry);
    if (!socket) return;
    // Not null: in Node, an error that nobody listens for ends the process.
    socket.onclose = socket.onerror = socket.onmessage = () => {};
    socket.close();
    socket = null;
  }

  function fail() {
    hangUp();
    // Only a connection that lasted resets the back-off: a server may accept and then close at once.
    if (heardAt - openedAt > FIRST_RETRY_MS) failures = 0;
    retry = setTimeout(connect, retryMs(failures++));
    lost();
  }

  // Sleep shows as a gap between two pulses. Some systems stop the monotonic clock for it, so the
  // wall clock is read too. A hidden tab's timers are slowed, and there the heartbeats are the pulse.
  function isAwake() {
    const before = pulse;
    pulse = [Date.now(), performance.now()];
    const gap = Math.max(pulse[0] - before[0], pulse[1] - before[1]);
    if (gap < (globalThis.document?.hidden ? DEAD_MS : ASLEEP_MS)) return true;
    failures = 0;
    hangUp();
    retry = setTimeout(connect);
    wake();
    return false;
  }

  function check() {
    if (!isAwake() || !socket) return;
    const patience = socket.readyState === socket.CONNECTING ? HANDSHAKE_MS : DEAD_MS;
    if (performance.now() - heardAt > patience) fail();
  }

  connect();
  const ticker = setInterval(check, 1000);
  const listening = new AbortController();
  globalThis.document?.addEventListener("visibilitychange", check, { signal: listening.signal });
  globalThis.addEventListener?.("online", () => socket || connect(), { signal: listening.signal });
  return {
    isAwake,
    fail,
    close() {
      clearInterval(ticker);
      listening.abort();
      hangUp();
    },
  };
}

export class ScorewireError extends Error {
  /** @param {number} status @param {string} code @param {string} message */
  constructor(status, code, message) {
    super(message);
    this.name = "ScorewireError";
    this.status = status;
    this.code = code;
  }
}

/** @type {typeof Api.followUpdates} */
export async function* followUpdates({ after, token, server, signal, onConnection } = {}) {
  const url = new URL("api/updates", rootOf(server));
  url.protocol = url.protocol.replace("ws", "http");
  // Checked here, because fetch's own errors would quote the secret, or pass for a failed network.
  if (url.username || url.password || /[^ -~]/.test(token?.trim() ?? "")) {
    throw new TypeError("A token is printable ASCII, and `server` takes no password. Check how they were copied.");
  }
  const headers = new Headers(token ? { authorization: `Bearer ${token.trim()}` } : {});

  for (let failures = 0; !signal?.aborted; ) {
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    signal?.addEventListener("abort", abort);

    /** Gives undefined if the network fails or falls silent. @template T @param {Promise<T>} step */
    function patiently(step) {
      const timer = setTimeout(abort, DEAD_MS);
      return step.catch(() => undefined).finally(() => clearTimeout(timer));
    }

    /** @param {string} accept */
    async function ask(accept) {
      if (after) url.searchParams.set("after", after);
      headers.set("accept", accept);
      const { signal } = attempt;
      let response = await patiently(fetch(url.href, { headers, signal }));
      // A browser makes its refusal of another site look like a failed network, but any site may ask the time.
      if (!response && isAnotherSite(url) && (await patiently(fetch(new URL("time", url).href, { signal })))?.ok) {
        response = await patiently(fetch(url.href, { headers, signal }));
        if (!response && !signal.aborted) throw onlyForOwnPages("all updates");
      }
      if (!response || response.status >= 500 || [408, 429].includes(response.status)) return undefined;
      if (response.headers.has("retry-after")) return undefined; // An outage, in the form that an EventSource outlives.
      if (response.ok && response.headers.get("content-type")?.startsWith(accept)) return response;
      const { error } = (await patiently(response.json())) ?? {};
      throw new ScorewireError(response.status, error?.code ?? "error", error?.message ?? `${url} is not scorewire's.`);
    }

    try {
      // "now" becomes a position first, or a reconnection would skip what came in between.
      const page = after === "now" && (await ask("application/json"));
      if (page) after = (await patiently(page.json()))?.position ?? after;
      const body = after !== "now" && (await ask("text/event-stream"))?.body;
      if (body) {
        onConnection?.("live");
        const reader = body.getReader();
        for await (const message of serverSentEvents(() => patiently(reader.read()))) {
          if (signal?.aborted) return;
          if (message.type !== "update" && message.type !== "deleted") continue;
          [after, failures] = [message.position, 0];
          yield message;
        }
      }
    } finally {
      signal?.removeEventListener("abort", abort);
      abort();
    }
    if (!signal?.aborted) onConnection?.("lost");
    if (!signal?.aborted) await pause(retryMs(failures++), signal);
  }
}

/** @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
function pause(ms, signal) {
  return new Promise((resolve) => {
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

/** The JSON of each event, which this server puts on one line. @param {() => Promise<{ value?: Uint8Array } | undefined>} read */
async function* serverSentEvents(read) {
  const decoder = new TextDecoder();
  let rest = "";
  for (let bytes; (bytes = (await read())?.value); ) {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
