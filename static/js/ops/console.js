// The operators' console: the two streams and the poll that feed it, for as long as a session lasts.

import { watchAnomalies, watchBoard } from "../../scorewire.js";
import { byId, setText } from "../dom.js";
import { dotted } from "../format.js";
import { connectionHealth, showHealth } from "../health.js";
import { keepTime } from "../time.js";
import { showAlerts, unacknowledged } from "./alerts.js";
import { showAnomalies } from "./anomalies.js";
import { call, oneAtATime, Problem } from "./api.js";
import { openQuestions, refreshCompetitions, refreshQuestions } from "./competitions.js";
import { refreshCourts } from "./courts.js";
import { putDialogsAside } from "./dialog.js";
import { feedChanged, learnFeeds } from "./feeds.js";
import { store } from "./known.js";
import { renderMatches, tickMatches } from "./matches.js";
import { isOperator, session, setSession } from "./session.js";
import { onSignIn, showSignIn } from "./sign-in.js";
import { refreshView, showView } from "./views.js";
import { counted } from "./words.js";
import { taps } from "./writes.js";

/** @import { State, Watcher } from "../../scorewire.js" */
/** @import { Feed } from "./api.js" */
/** @import { Session } from "./session.js" */

const POLL_MS = 1_000;
/** @type {Record<string, string>} */
let sources = {};
/** @type {Watcher[]} */
let watchers = [];
let timer = 0;

/** The console is as live as the worst of its sources. @param {string} source @param {string} health */
function report(source, health) {
  sources[source] = health;
  const worst = ["lost", "stale", "connecting"].find((bad) => Object.values(sources).includes(bad));
  showHealth(worst ?? "live");
}

/**
 * @template {State} S
 * @param {string} source @param {(onChange: (state: S) => void) => Watcher} watch @param {(state: S) => void} show
 */
function stream(source, watch, show) {
  report(source, "connecting");
  return watch((state) => {
    report(source, connectionHealth(state));
    show(state);
  });
}

/** @param {Feed[]} feeds */
function showSummary(feeds) {
  const silent = feeds.filter((feed) => feed.silent).length;
  const others = unacknowledged().filter((alert) => alert.kind !== "silent" || !silent).length;
  const questions = openQuestions() && counted(openQuestions(), "question");
  const troubles = [silent && `${silent} silent`, others && counted(others, "alert"), questions].filter(Boolean).join(", ");
  const viewers = feeds.reduce((sum, feed) => sum + feed.viewers, 0);
  const who = session.role !== "admin" && `${session.name} (${session.role})`;
  setText(byId("summary"), dotted(silent && `${silent} silent`, isOperator() && `${viewers} watching`, who));
  document.title = `${troubles && `(${troubles}) `}Console · scorewire`;
}

/**
 * What was typed stays in the hidden console, for whoever signs in again.
 * @param {"console" | "sign-in" | "nothing"} view
 */
function show(view) {
  const isOpen = view === "console";
  const wasOpen = !byId("console").hidden;
  for (const watcher of watchers.splice(0)) watcher.close();
  sources = {};
  showHealth(isOpen ? "connecting" : "waiting");
  setText(byId("summary"), "");
  byId("console").hidden = byId("health").hidden = !isOpen;
  byId("views").hidden = !isOpen || !isOperator();
  byId("sign-out").hidden = !isOpen || !session.token_required;
  putDialogsAside(!isOpen);
  showSignIn(view === "sign-in", wasOpen);
  if (!isOpen) taps.pause();
}

function open() {
  show("console");
  setText(byId("refused"), "");
  watchers = [stream("board", (/** @type {typeof store.learnBoard} */ onChange) => watchBoard(onChange, { left: true }), store.learnBoard)];
  if (isOperator()) {
    watchers.push(
      stream("anomalies", watchAnomalies, ({ anomalies, alerts, message }) => {
        if (message?.type === "anomaly") feedChanged(message.anomaly.match);
        if (message && message.type !== "alert") showAnomalies(anomalies);
        if (message && message.type !== "anomaly") showAlerts(alerts);
      }),
    );
  }
  showView();
  // Their tabs must show even if all their matches are long over, and so not on the board.
  if (isOperator()) Promise.all([refreshCourts(), refreshCompetitions()]).catch(() => {});
}

/** The session is asked for each time: it may have been revoked, or replaced by signing in from another tab. */
async function look() {
  /** @type {Session} */
  const latest = await call("GET", "api/session");
  const isSame = JSON.stringify(latest) === JSON.stringify(session);
  setSession(latest);
  if (!latest.signed_in && latest.token_required) return show("sign-in");
  // Without a token, only this machine is let in, and the refusal of a protected call says why.
  if (!latest.signed_in) await call("GET", "api/feeds");
  if (!isSame || !watchers.length) open();
  if (!isSame || taps.line() === "paused") taps.resume(session.name ?? "");
  const feeds = isOperator() ? (await call("GET", "api/feeds")).feeds : [];
  learnFeeds(feeds);
  showAnomalies();
  showAlerts();
  if (isOperator()) await refreshQuestions();
  showSummary(feeds);
  report("poll", "live");
  await refreshView();
}

const poll = oneAtATime(async () => {
  clearTimeout(timer);
  try {
    await look();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code === "unauthorized") show("sign-in");
    else if (error.code === "forbidden" && !session.signed_in) {
      show("nothing");
      setText(byId("refused"), error.message);
    } else report("poll", error.code === "unavailable" ? "stale" : "lost");
  } finally {
    timer = setTimeout(poll, POLL_MS);
  }
});

onSignIn(poll);
keepTime(tickMatches);
renderMatches();
poll();
