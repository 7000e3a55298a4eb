// The console's list of matches: the live ones, the worst first, or the finished ones.

import { byId, keyedList, partsOf, setText, throttled } from "../dom.js";
import { fixture } from "../format.js";
import { attempt, call, onSubmit } from "./api.js";
import { disclose, holdWhileInUse } from "./hold.js";
import { matchRow } from "./row.js";

const parts = partsOf(byId("matches"));
const showRows = keyedList(parts.rows, ({ id }) => matchRow(id, learnNow));
const isHeld = holdWhileInUse(parts.rows);

/** The latest that is known of each match, from the board's stream, the polls and the answers to calls. */
export const known = new Map();
let feeds = new Map();
let liveIds = [];
let shownIds = [];
let finished = null; // While the finished matches are shown: their ids, and the path of the next page.

function learn(match, certain = false) {
  const before = known.get(match.id);
  if (certain || before?.started_at !== match.started_at || before.seq < match.seq) known.set(match.id, match);
}

function learnNow(match) {
  learn(match);
  render();
}

const rowOf = (id) => ({ id, match: known.get(id), feed: feeds.get(id) ?? {} });

function worstFirst(a, b) {
  const by = (field) => (b.feed[field] ?? 0) - (a.feed[field] ?? 0);
  return by("silent") || by("faulty") || b.match.start_order - a.match.start_order;
}

function render(held = isHeld()) {
  const live = liveIds.map(rowOf).sort(worstFirst);
  const wanted = finished?.ids ?? live.map((row) => row.id);
  shownIds = held ? [...new Set([...shownIds, ...wanted])] : wanted;
  showRows(shownIds.map(rowOf));
  parts.sort.hidden = String(shownIds) === String(wanted);
  parts.older.hidden = !finished?.next;
  setText(parts.none, shownIds.length ? "" : `No match is ${finished ? "finished" : "live"}.`);
  setText(parts.liveCount, live.length);
}

const renderSoon = throttled(render, 200);

export function showBoard({ matches, finished: lately, fresh, connection }) {
  // A snapshot outranks a higher `seq`: the store may have been restored from a backup.
  const isSnapshot = connection === "live" && !fresh;
  for (const match of [...matches, ...lately]) learn(match, isSnapshot);
  liveIds = matches.map((match) => match.id);
  renderSoon();
}

export function showFeeds(latest) {
  feeds = new Map(latest.map((feed) => [feed.match.id, feed]));
  for (const feed of latest) learn(feed.match);
  renderSoon();
}

async function loadFinished(path, earlierIds) {
  const page = await call("GET", path);
  for (const match of page.matches) learn(match);
  showTab({ ids: [...earlierIds, ...page.matches.map((match) => match.id)], next: page.next });
}

function showTab(list) {
  finished = list;
  parts.liveTab.ariaPressed = String(!finished);
  parts.finishedTab.ariaPressed = String(Boolean(finished));
  render(false);
}

const onClick = (button, action) => button.addEventListener("click", () => attempt(button, parts.problem, action));
onClick(parts.liveTab, () => showTab(null));
onClick(parts.finishedTab, () => loadFinished("api/matches?status=finished&limit=50", []));
onClick(parts.older, () => loadFinished(`.${finished.next}`, finished.ids));
onClick(parts.sort, () => render(false));

disclose(parts.openStart, parts.start, () => parts.start.elements.home.focus());
onSubmit(parts.start, parts.problem, async ({ sport, home, away, key }) => {
  const id = key.value.trim() || undefined;
  parts.started.hidden = true;
  const match = await call("POST", "api/matches", { sport: sport.value, teams: [home.value, away.value], id });
  learn(match);
  // Its row sorts below every faulty feed, which on a busy night is out of sight.
  setText(parts.started, `Started ${fixture(match)}, with the id ${match.id}`);
  parts.started.href = `#row-${match.id}`;
  parts.started.hidden = false;
  home.value = away.value = key.value = "";
  home.focus();
  showTab(null);
});
