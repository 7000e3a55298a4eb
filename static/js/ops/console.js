// The operators' console: signing in, and the two streams and the poll that feed it.

import { watchAnomalies, watchBoard } from "../../scorewire.js";
import { byId, setText } from "../dom.js";
import { connectionHealth, showHealth } from "../health.js";
import { refreshAnomalies, showAnomalies } from "./anomalies.js";
import { attempt, call, onSubmit } from "./api.js";
import { showBoard, showFeeds } from "./matches.js";

const POLL_MS = 1_000;
const signIn = byId("sign-in");
const signOut = byId("sign-out");
let sources = {};
let watchers = [];
let timer;

/** The console is as live as the worst of its sources. */
function report(source, health) {
  sources[source] = health;
  const worst = ["lost", "stale", "connecting"].find((bad) => Object.values(sources).includes(bad));
  showHealth(worst ?? "live");
}

function stream(source, watch, show) {
  report(source, "connecting");
  return watch((state) => {
    report(source, connectionHealth(state));
    show(state);
  });
}

function showSummary(feeds) {
  const sum = (count) => feeds.reduce((total, feed) => total + count(feed), 0);
  const silent = sum((feed) => feed.silent);
  setText(byId("summary"), `${silent} silent · ${sum((feed) => feed.viewers)} watching`);
  document.title = `${silent ? `(${silent} silent) ` : ""}Console · scorewire`;
}

/** `view` is the id of the one to show: the console, the sign-in form, or the server's refusal. */
function show(view) {
  for (const id of ["console", "sign-in", "refused"]) byId(id).hidden = id !== view;
  byId("health").hidden = byId("jump").hidden = view !== "console";
  if (view === "sign-in") signIn.elements.token.focus();
}

function close(view) {
  clearTimeout(timer);
  for (const watcher of watchers.splice(0)) watcher.close();
  sources = {};
  showHealth("connecting");
  setText(byId("summary"), "");
  signOut.hidden = true;
  show(view);
}

async function open() {
  const session = await call("GET", "api/session");
  if (session.token_required && !session.signed_in) return close("sign-in");
  show("console");
  signOut.hidden = !session.token_required;
  watchers = [stream("board", watchBoard, showBoard), stream("anomalies", watchAnomalies, showAnomalies)];
}

async function poll() {
  try {
    if (!watchers.length) await open();
    const answer = watchers.length && (await call("GET", "api/feeds"));
    if (!watchers.length) return; // Signed out, perhaps while the call was on its way.
    showFeeds(answer.feeds);
    showSummary(answer.feeds);
    refreshAnomalies();
    report("poll", "live");
  } catch (error) {
    setText(byId("refused"), error.message);
    if (error.code === "unauthorized") return close("sign-in");
    if (error.code === "forbidden") return close("refused");
    report("poll", error.code === "unavailable" ? "stale" : "lost");
  }
  clearTimeout(timer);
  timer = setTimeout(poll, POLL_MS);
}

onSubmit(signIn, byId("sign-in-problem"), async ({ token }) => {
  await call("POST", "api/session", { token: token.value.trim() });
  token.value = "";
  await poll();
  if (!signIn.hidden) throw new Error("The token is right, but no session came of it. Are cookies blocked?");
});
signOut.addEventListener("click", () =>
  attempt(signOut, byId("problem"), async () => {
    await call("DELETE", "api/session");
    close("sign-in");
  }),
);
poll();
