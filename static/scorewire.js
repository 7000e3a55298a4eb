// scorewire's browser client, for its own pages and for yours. docs/embedding.md is its manual.
//
// Each watch function calls `onChange(state)` whenever something changes, and returns `{ close() }`.
// It notices a dead socket, reconnects and resumes by itself. Every state has:
//   connection  "connecting", "live" or "lost". Unless it is "live", the rest is the last that was known.
//   stale       the server cannot reach its store
//   silent      the ids of matches whose feeds have gone quiet
//   fresh       this call brings one update, which is worth an animation; a snapshot is not
// The options are `delay` (seconds, 0 to 300) and `server` (by default, where this file came from).

const DEAD_MS = 20_000; // The server sends something at least every 15 s.
const HANDSHAKE_MS = 10_000;
const ASLEEP_MS = 5_000;
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 15_000;
const MAX_DELAY = 300;
const RECENTLY_FINISHED = 12;
const RECENT_ANOMALIES = 1_000;

/** Follows one match. The state has `match` (null until it starts) and `events`, in match order. */
export function watchMatch(id, onChange, options) {
  const path = `ws/matches/${encodeURIComponent(id)}`;
  return watch(path, { match: null, events: [] }, applyToMatch, onChange, options);
}

/** Follows the board. The state has `matches`, in the board's order, and `finished`, the latest first. */
export function watchBoard(onChange, options) {
  let newest;
  function apply(state, { type, match, matches, finished = [] }) {
    if (type !== "snapshot") return applyToBoard(state, match, match.start_order > newest);
    newest = Math.max(0, ...[...matches, ...finished].map((listed) => listed.start_order));
    return { matches, finished };
  }
  return watch("ws/board", { matches: [], finished: [] }, apply, onChange, options);
}

/** Follows the faults in all feeds, for an operator. The state has the recent `anomalies`, oldest first. */
export function watchAnomalies(onChange, { server } = {}) {
  return watch("ws/anomalies", { anomalies: [] }, applyToAnomalies, onChange, { server });
}

const total = ({ score }) => score[0] + score[1];

function applyToMatch(state, { type, match, events, retracted }) {
  if (type === "snapshot") return { match, events };
  const replaced = new Set([...retracted, ...events.map((event) => event.id)]);
  const kept = state.events.filter((event) => !replaced.has(event.id));
  return { match, events: [...kept, ...events].sort((a, b) => total(a) - total(b)) };
}

function applyToBoard(state, match, isNew) {
  const isIt = (other) => other.id === match.id;
  const others = (list) => list.filter((other) => !isIt(other));
  if (match.status !== "finished") {
    const inBoardOrder = (a, b) => total(b) - total(a) || b.start_order - a.start_order;
    return { matches: [...others(state.matches), match].sort(inBoardOrder), finished: others(state.finished) };
  }
  // A finished match that is only renamed keeps its place, on the list or off it.
  if (state.finished.some(isIt) || !(isNew || state.matches.some(isIt))) {
    return { finished: state.finished.map((other) => (isIt(other) ? match : other)) };
  }
  return { matches: others(state.matches), finished: [match, ...state.finished].slice(0, RECENTLY_FINISHED) };
}

function applyToAnomalies(state, { type, anomaly, anomalies }) {
  if (type === "snapshot") return { anomalies };
  return { anomalies: [...state.anomalies, anomaly].slice(-RECENT_ANOMALIES) };
}

function watch(path, empty, apply, onChange, { delay = 0, server = new URL("..", import.meta.url) } = {}) {
  if (!(delay >= 0 && delay <= MAX_DELAY)) {
    throw new RangeError(`The delay is 0 to ${MAX_DELAY} seconds, not ${delay}.`);
  }
  let state = { ...empty, connection: "connecting", stale: false, silent: [], fresh: false };
  let cursor;

  function publish(change) {
    state = { ...state, fresh: false, ...change };
    onChange(state);
  }

  function show(message) {
    cursor = message.cursor;
    publish({ ...apply(state, message), fresh: message.type !== "snapshot" });
  }

  function address() {
    const url = new URL(path, new URL(String(server).replace(/\/?$/, "/"), location.href));
    url.protocol = url.protocol.replace("http", "ws");
    if (delay > 0) url.searchParams.set("rewind", delay);
    else if (cursor) url.searchParams.set("after", cursor);
    return url;
  }

  function receive(message, first) {
    // Published with the first message's data, so that an old score is never called live.
    if (first) state = { ...state, connection: "live", stale: false, silent: [] };
    if (message.type === "status") publish({ stale: message.stale, silent: message.silent });
    else if (message.type === "resumed") publish({});
    else if (["snapshot", "update", "anomaly"].includes(message.type)) held.add(message);
  }

  function wake() {
    cursor = undefined; // A snapshot jumps to now, where a cursor would replay all that was missed.
    held.clear();
    publish({ connection: "connecting" });
  }

  const held = delayLine(delay, show, () => line.isAwake());
  const lost = () => state.connection === "lost" || publish({ connection: "lost" });
  const line = keepConnected({ address, receive, lost, wake });
  return {
    close() {
      line.close();
      held.clear();
    },
  };
}

// Passes each message to `show` when it is `delay` seconds old. The ages come from the server's
// clock and the waits from the page's monotonic one, so the viewer's wall clock plays no part.
function delayLine(delay, show, isAwake) {
  let waiting = [];
  let rewoundAt = -Infinity;
  let timer;

  function clear() {
    waiting = [];
    clearTimeout(timer);
  }

  function release() {
    clearTimeout(timer);
    if (!isAwake()) return;
    while (waiting[0]?.due <= performance.now()) show(waiting.shift().message);
    if (waiting.length) timer = setTimeout(release, Math.ceil(waiting[0].due - performance.now()));
  }

  function add(message) {
    if (message.now) {
      clear();
      rewoundAt = Date.parse(message.now);
    }
    if (message.now || !Number(delay)) return show(message);
    const age = message.at ? Math.max(0, rewoundAt - Date.parse(message.at)) : 0;
    waiting.push({ message, due: performance.now() + delay * 1000 - age });
    release();
  }

  return { add, clear };
}

// Keeps one socket open to `address()`, through closes, silence and the device's sleep.
function keepConnected({ address, receive, lost, wake }) {
  let socket, retry, openedAt, heardAt;
  let failures = 0;
  let pulse = [Date.now(), performance.now()];

  function connect() {
    hangUp();
    let received = 0;
    openedAt = heardAt = performance.now();
    socket = new WebSocket(address());
    socket.onclose = fail;
    socket.onmessage = ({ data }) => {
      if (!isAwake()) return;
      heardAt = performance.now();
      receive(JSON.parse(data), ++received === 1);
    };
  }

  function hangUp() {
    clearTimeout(retry);
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
  }

  function fail() {
    hangUp();
    // Only a connection that lasted resets the back-off: a server may accept and then close at once.
    if (heardAt - openedAt > FIRST_RETRY_MS) failures = 0;
    const longest = Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++);
    retry = setTimeout(connect, longest * (0.2 + 0.8 * Math.random()));
    lost();
  }

  // Sleep shows as a gap between two pulses. Some systems stop the monotonic clock for it, so the
  // wall clock is read too. A hidden tab's timers are slowed, and there the heartbeats are the pulse.
  function isAwake() {
    const before = pulse;
    pulse = [Date.now(), performance.now()];
    const gap = Math.max(pulse[0] - before[0], pulse[1] - before[1]);
    if (gap < (document.hidden ? DEAD_MS : ASLEEP_MS)) return true;
    failures = 0;
    hangUp();
    retry = setTimeout(connect);
    wake();
    return false;
  }

  function check() {
    if (!isAwake() || !socket) return;
    const patience = socket.readyState === WebSocket.CONNECTING ? HANDSHAKE_MS : DEAD_MS;
    if (performance.now() - heardAt > patience) fail();
  }

  const ticker = setInterval(check, 1000);
  const listening = new AbortController();
  document.addEventListener("visibilitychange", check, { signal: listening.signal });
  addEventListener("online", () => socket || connect(), { signal: listening.signal });
  connect();
  return {
    isAwake,
    close() {
      clearInterval(ticker);
      listening.abort();
      hangUp();
    },
  };
}
