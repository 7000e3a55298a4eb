// The scorer's page, for one match or for a court's matches in turn.

import { watchMatch } from "../../scorewire.js";
import { subject } from "../address.js";
import { announce } from "../announcer.js";
import { stayAwake } from "../awake.js";
import { placeOf, startTime } from "../captions.js";
import { byId, element, keyedList, partsOf, setText } from "../dom.js";
import { fitText } from "../fit.js";
import { courtName, dotted, fixture, hasScore, shootoutText } from "../format.js";
import { healthLabel, matchHealth, showHealth } from "../health.js";
import { codeOf } from "../http.js";
import { showTeams } from "../teams.js";
import { assumeSkew, keepTime, skew } from "../time.js";
import { keepSignedIn, showAccess } from "./access.js";
import { showLog } from "./log.js";
import { keepForOffline } from "./offline.js";
import { showOthers } from "./others.js";
import { confirm } from "./question.js";
import { showScoring } from "./scoring.js";
import { memory, request, store, taps } from "./state.js";
import { showTiming } from "./timing.js";

/** @import { Match, MatchState, Watcher } from "../../scorewire.js" */

const COURT_POLL_MS = 3_000;
/** @type {MatchState} */
const CONNECTING = { match: null, events: [], connection: "connecting", stale: false, silent: [], fresh: false, message: null };

const page = subject();
const parts = partsOf(byId("pad"));
let id = "";
let state = CONNECTING;
/** @type {Watcher | undefined} */
let watcher;
/** The ids of the court's match, its next fixture and the others that are due. @type {string[]} */
let onCourt = [];
let wasPaused = true;
let tick = () => {};
const recalled = recall();
const showFixtures = keyedList(byId("fixtures"), (/** @type {Match} */ { id: other }) => {
  const root = element("button", "");
  root.onclick = () => open(other);
  return { root, update: (/** @type {Match} */ match) => void setText(root, dotted(fixture(match), startTime(match))) };
});

/** Otherwise the next tap would start this fixture again, beside the real game. @param {Match} match */
function tellOfMove(match) {
  const advice = page.kind === "courts" ? "Press “Now on” to follow it." : "Ask the organiser for its link.";
  confirm({ title: "The game has been moved", text: `It no longer counts as ${fixture(match)}. ${advice}`, button: "OK" });
}

/** @param {string} chosen */
function open(chosen) {
  watcher?.close();
  [id, state] = [chosen, CONNECTING];
  watcher = watchMatch(id, (latest) => {
    if (state.match?.status === "live" && latest.match?.status === "scheduled") tellOfMove(latest.match);
    state = latest;
    if (latest.message) store.learnMatch(id, latest);
    else render();
  });
  render();
}

/** What the page starts from if it is opened with no line. Only the page that was used last is kept. */
function remember() {
  const matches = [...new Set([id, ...onCourt])].flatMap((other) => (store.deleted.has(other) ? [] : store.matches.get(other) ?? []));
  if (matches.length) memory.set("page", { path: location.pathname, id, onCourt, matches, timeline: store.timelines.get(id), skew });
}

function recall() {
  const last = memory.get("page");
  if (last?.path !== location.pathname) return "";
  assumeSkew(last.skew ?? NaN);
  onCourt = last.onCourt;
  for (const match of last.matches) store.matches.set(match.id, match);
  if (last.timeline) store.timelines.set(last.id, last.timeline);
  return last.id;
}

/** The match that the court needs a scorer for now. */
const due = () => onCourt.map((other) => taps.expected(other)).find((match) => match && match.status !== "finished");

async function followCourt() {
  try {
    /** @type {{ match?: Match, next?: Match, due: Match[] }} */
    const { match, next, due: others } = await request("GET", `api/courts/${page.id}`);
    const matches = [match, next, ...others.filter((other) => other.id !== next?.id)].flatMap((other) => other ?? []);
    onCourt = matches.map((other) => other.id);
    // The open match has its stream, which says whose tap each change is.
    store.learn(matches.filter((other) => other.id !== id));
    if (!id) state = { ...state, connection: "live" };
    // Only the first match opens by itself: a tap that is meant for one match must never go to the next.
    if (!id && matches.length) open(due()?.id ?? onCourt[0]);
  } catch (error) {
    if (!id) state = { ...state, connection: codeOf(error) === "not_found" ? "live" : "lost" };
    if (!id && recalled && state.connection === "lost") open(recalled);
  }
  setTimeout(followCourt, COURT_POLL_MS);
  render();
}

/** Lets the scorer pass over a fixture to the one that is really being played. @param {Match | null} match @param {Match | undefined} next */
function showOtherFixtures(match, next) {
  const waiting = onCourt.flatMap((other) => taps.expected(other) ?? []).filter((other) => other.status === "scheduled");
  const others = match?.status === "live" ? [] : waiting.filter((other) => other.id !== id && other.id !== next?.id);
  byId("other-fixtures").hidden = !others.length;
  showFixtures(others);
}

/** @param {Match | null} match */
function stateInWords(match) {
  if (!match) {
    if (state.connection !== "live") return "";
    if (!id) return "This court has no match yet. The first one will appear here.";
    return `There is no match ${id}. Ask the organiser.`;
  }
  if (match.status === "scheduled") return dotted(startTime(match), "Start begins the match and its clock. A first score begins it with no clock.");
  if (match.status === "live") return "";
  if (taps.pending(id).length) return "Finished here. Keep this page open until all is sent.";
  if (match.auto_finished && !match.confirmed) return "The server has finished this match. If it is still on, a tap reopens it.";
  return `${healthLabel("finished", match)} ${shootoutText(match)}`.trim() + ". Only an operator can change it now.";
}

function render() {
  const match = (!store.deleted.has(id) && taps.expected(id)) || null;
  const waiting = taps.pending(id);
  // A sign-in that ends in mid-match does not stop the scoring: the taps wait for the next one.
  const mayTap = showAccess(match) || (waiting.length > 0 && taps.line() === "paused");
  const health = matchHealth({ ...state, silent: [] }, match);
  const next = due();

  showHealth(health, match);
  document.title = `${dotted("Scorer", match ? fixture(match) : "")} · scorewire`;
  setText(byId("place"), page.kind === "courts" ? courtName(page.id) : (match && placeOf(match)) || "Scorer");
  setText(byId("state"), stateInWords(match));
  byId("state").hidden = !stateInWords(match);
  byId("next").hidden = !next || next.id === id;
  if (next) setText(byId("next"), dotted(`${next.status === "live" ? "Now on" : "Next"}: ${fixture(next)}`, startTime(next)));
  byId("next").onclick = () => next && open(next.id);
  showOtherFixtures(match, next);
  showLog(match, mayTap, state.connection !== "lost");
  remember();

  parts.root.hidden = !match;
  tick = () => match && showTiming(match, mayTap);
  if (!match) return;
  showTeams(parts, match.status === "scheduled" ? { ...match, status: "live" } : match, false, { longest: 20 });
  for (const side of [0, 1]) parts[`score${side + 1}`].classList.toggle("pending", waiting.some((tap) => (tap.adds ?? tap.removes)?.team === side + 1));
  showScoring(parts, match, mayTap, state.silent.includes(id));
  showOthers(match, render);
  tick();
  fitText();
  announce(hasScore(match) ? [match] : [], false);
}

const checkSession = keepSignedIn(({ signed_in, name }) => {
  wasPaused = !signed_in;
  if (signed_in) taps.resume(name ?? "");
  else taps.pause();
});
store.onChange(() => {
  // The queue pauses itself when the server no longer knows the session.
  if (taps.line() === "paused" && !wasPaused) checkSession();
  wasPaused = taps.line() === "paused";
  render();
});

if (page.kind === "courts") followCourt();
else open(page.id);
keepTime(() => {
  tick();
  keepForOffline(state.connection === "live", !taps.pending().length && taps.isKept());
});
stayAwake(byId("sleepy"));
addEventListener("beforeunload", (event) => taps.isKept() || event.preventDefault());
