// The console's list of matches: the live ones with the worst feed first, the fixtures, or the finished ones.

import { bySchedule } from "../days.js";
import { byId, keyedList, partsOf, setText, throttled } from "../dom.js";
import { rulesOf } from "../sports.js";
import { alertOf } from "./alerts.js";
import { Problem } from "./api.js";
import { disclosure, onPress, setPressed } from "./controls.js";
import { offerCourts } from "./courts.js";
import { feeds, loadFinishedFeeds } from "./feeds.js";
import { finished, loadFinished, loadOlder } from "./finished.js";
import { holdWhileInUse } from "./hold.js";
import { deleted, findMatch, known, store } from "./known.js";
import { rearranged } from "./order.js";
import { matchRow } from "./row.js";
import { isOperator, isWithinReach } from "./session.js";
import { startForm } from "./start.js";
import { showTray } from "./tray.js";
import { uploadList } from "./upload.js";
import { taps } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Row } from "./row.js" */

const TABS = /** @type {const} */ (["live", "scheduled", "finished"]);
const NONE = { live: "No match is live.", scheduled: "There are no fixtures.", finished: "No match is finished." };
const MOST_ROWS = 300;
const FEW = 5;

const parts = partsOf(byId("matches"));
const find = /** @type {HTMLInputElement} */ (parts.find);
const isHeld = holdWhileInUse(parts.rows);
const showRows = keyedList(parts.rows, (/** @type {Row} */ { id }) => {
  const row = matchRow(id);
  rows.set(id, row);
  return row;
});
const start = disclosure(
  parts.openStart,
  parts.start,
  () => startForm(tab, (match) => showTab(match.status)),
  () => start.view?.focus(),
);

/** @type {Map<string, ReturnType<typeof matchRow>>} */
const rows = new Map();
/** @type {Match["status"]} */
let tab = "live";
/** @type {string[]} */
let shownIds = [];

const matchOf = (/** @type {string} */ id) => /** @type {Match} */ (known.get(id));

/** The rows with +1 and −1 must never move by themselves. @param {string} id */
const isPinned = (id) => tab === "live" && !rulesOf(matchOf(id)).hasFeed;

/** Silence outranks any other alert, and that any share of faults. @param {Match} match */
function troubleOf({ id }) {
  const feed = feeds.get(id);
  return (feed?.silent ? 4 : alertOf(id) ? 2 : 0) + (feed?.faulty ?? 0);
}

/** @param {Match} a @param {Match} b */
function worstFirst(a, b) {
  return a.sport.localeCompare(b.sport) || troubleOf(b) - troubleOf(a) || b.start_order - a.start_order;
}

/** @type {Record<Match["status"], typeof worstFirst>} */
const ORDERS = { live: worstFirst, scheduled: bySchedule, finished: (a, b) => b.start_order - a.start_order };

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Match} match */
function isFound({ id, teams, court }) {
  const text = folded([id, ...teams, court].join(" "));
  return folded(find.value)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function showIds() {
  const pending = taps.list();
  const tapsOf = (/** @type {string} */ id) => pending.filter((tap) => tap.match === id);
  showRows(
    shownIds.map((id) => ({ id, match: matchOf(id), feed: feeds.get(id), alert: alertOf(id), taps: tapsOf(id), isPinned: isPinned(id) })),
  );
  for (const [id, row] of rows) {
    if (row.root.isConnected) continue;
    row.panel.show(false);
    rows.delete(id);
  }
}

/** @param {boolean} sorting A person has asked for the true order. */
function render(sorting = false) {
  const matches = [...known.values()].filter((match) => !deleted.has(match.id) && isWithinReach(match));
  const withStatus = (/** @type {string} */ status) => matches.filter((match) => match.status === status);
  const listed = withStatus(tab).filter((match) => (tab !== "finished" || finished.ids.has(match.id)) && (!find.value || isFound(match)));
  const found = listed.sort(ORDERS[tab]).map((match) => match.id);
  const wanted = tab === "finished" ? found : found.slice(0, MOST_ROWS);
  shownIds = sorting
    ? wanted
    : isHeld()
      ? [...new Set([...shownIds, ...wanted])]
      : rearranged(shownIds, wanted, isPinned);
  showIds();
  offerCourts(matches);
  showTray();

  for (const name of TABS) setPressed(parts[name], name === tab);
  parts.sort.hidden = String(shownIds) === String(wanted);
  parts.root.classList.toggle("no-feeds", !shownIds.some((id) => feeds.get(id)?.items));
  setText(parts.scoreHead, tab === "scheduled" ? "Time" : "Score");
  parts.heads.hidden = !shownIds.length;
  find.hidden = matches.length <= FEW && !find.value && document.activeElement !== find;
  parts.openStart.hidden = parts.upload.hidden = !isOperator();
  parts.foot.hidden = tab !== "finished";
  parts.older.hidden = !finished.hasMore;
  setText(parts.liveCount, withStatus("live").length);
  setText(parts.fixtureCount, withStatus("scheduled").length || "");
  const none =
    tab === "finished" && !finished.isLoaded
      ? ""
      : find.value
        ? "No match here has that team, id or court."
        : NONE[tab];
  const beyond = found.length > wanted.length ? `${found.length - wanted.length} more: use Find to see them.` : "";
  setText(parts.none, shownIds.length ? beyond : none);
}

export const renderMatches = throttled(render, 100);
store.onChange(renderMatches);

/** Moves the clocks of the open rows on. */
export function tickMatches() {
  for (const [id, row] of rows) row.panel.view?.update(matchOf(id), feeds.get(id));
}

/** Call this every second or so while the list is on the screen. */
export async function refreshMatches() {
  renderMatches();
  if (tab === "finished") await loadFinished();
  if (isOperator()) loadFinishedFeeds(shownIds);
}

/** @param {Match["status"]} name */
function showTab(name) {
  tab = name;
  setText(parts.problem, "");
  render(true);
}

/** Brings a match's row onto the screen, and opens it. @param {string} id */
export async function revealMatch(id) {
  const match = await findMatch(id);
  if (deleted.has(id)) throw new Problem("That match has been deleted.");
  find.value = "";
  showTab(match.status);
  // Its row may be beyond those that the list holds. Once it is open, it keeps its place.
  if (!rows.has(id)) shownIds.unshift(id);
  showIds();
  rows.get(id)?.panel.show(true);
  rows.get(id)?.root.scrollIntoView();
}

for (const name of TABS) {
  onPress(parts[name], () => {
    showTab(name);
    return refreshMatches();
  });
}
onPress(parts.upload, async () => {
  const entered = await uploadList();
  if (entered) showTab(entered.rows.some(({ match }) => match.status === "scheduled") ? "scheduled" : "finished");
});
onPress(parts.older, loadOlder);
onPress(parts.sort, () => render(true));
find.addEventListener("input", () => render(true));
