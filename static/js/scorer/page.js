// The scorer's page, for one match or for a court's matches in turn.

import { watchMatch } from "../../scorewire.js";
import { subject } from "../address.js";
import { announce } from "../announcer.js";
import { stayAwake } from "../awake.js";
import { dotted, placeOf, startTime } from "../captions.js";
import { byId, partsOf, setText } from "../dom.js";
import { fitText } from "../fit.js";
import { courtName, fixture, hasScore, shootoutText } from "../format.js";
import { healthLabel, matchHealth, showHealth } from "../health.js";
import { showTeams } from "../teams.js";
import { keepTime } from "../time.js";
import { keepSignedIn, showAccess } from "./access.js";
import { ask } from "./ask.js";
import * as book from "./book.js";
import { showLog } from "./log.js";
import { showScoring } from "./scoring.js";
import { catchUp, showTiming } from "./timing.js";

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
/** The ids of the court's match and of its next fixture. @type {string[]} */
let onCourt = [];
let wasPaused = true;
let tick = () => {};

/** @param {string} chosen */
function open(chosen) {
  watcher?.close();
  [id, state] = [chosen, CONNECTING];
  watcher = watchMatch(id, (latest) => {
    state = latest;
    book.learnState(id, latest);
    book.refresh();
  });
  render();
}

/** The match that the court needs a scorer for now. */
const due = () => onCourt.map(book.expected).find((match) => match && match.status !== "finished");

async function followCourt() {
  try {
    /** @type {{ match?: Match, next?: Match }} */
    const { match, next } = await ask(`api/courts/${page.id}`);
    const matches = [match, next].flatMap((other) => other ?? []);
    onCourt = matches.map((other) => other.id);
    // The open match has its stream, which says whose tap each change is.
    for (const other of matches) if (other.id !== id) book.learn(other);
    if (!id) state = { ...state, connection: "live" };
    // Only the first is opened unasked: a tap that is meant for one match must never go to the next.
    if (!id && matches.length) open(due()?.id ?? onCourt[0]);
  } catch {
    if (!id) state = { ...state, connection: "lost" };
  }
  setTimeout(followCourt, COURT_POLL_MS);
  render();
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
  if (book.pending(id).length) return "Finished here. Keep this page open until all is sent.";
  return `${healthLabel("finished", match)} ${shootoutText(match)}`.trim() + ". Only an operator can change it now.";
}

function render() {
  const match = book.expected(id);
  const waiting = book.pending(id);
  // A sign-in that ends in mid-match does not stop the scoring: the taps wait for the next one.
  const mayTap = showAccess(match) || (waiting.length > 0 && book.line() === "paused");
  const standing = state.events.filter((event) => !waiting.some((tap) => tap.strikes === event.id));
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
  showLog(match, standing, mayTap, state.connection !== "lost");

  parts.root.hidden = !match;
  tick = () => match && showTiming(match, mayTap);
  if (!match) return;
  showTeams(parts, match.status === "scheduled" ? { ...match, status: "live" } : match, false, 20);
  for (const side of [0, 1]) parts[`score${side + 1}`].classList.toggle("pending", waiting.some((tap) => tap.points?.[side]));
  showScoring(parts, match, standing, mayTap);
  tick();
  fitText();
  announce(hasScore(match) ? [match] : [], false);
}

const checkSession = keepSignedIn(({ signed_in, name }) => {
  wasPaused = !signed_in;
  if (signed_in) book.resume(name);
  else book.pause();
});
book.listeners.counted = catchUp;
book.listeners.change = () => {
  // The queue pauses itself when the server no longer knows the session.
  if (book.line() === "paused" && !wasPaused) checkSession();
  wasPaused = book.line() === "paused";
  render();
};

if (page.kind === "courts") followCourt();
else open(page.id);
keepTime(() => tick());
stayAwake();
addEventListener("beforeunload", (event) => book.isKept() || event.preventDefault());
