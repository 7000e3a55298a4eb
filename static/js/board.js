// The board page: the live matches by sport, then the day's fixtures and results.

import { watchBoard } from "../scorewire.js";
import { ROOT, withDelay } from "./address.js";
import { announce } from "./announcer.js";
import { dotted, placeOf, resultNote, scorersClock, startTime } from "./captions.js";
import { momentText } from "./clock.js";
import { watchWithDelay } from "./delay.js";
import { animate, byId, fromTemplate, keyedList, setText, throttled } from "./dom.js";
import { midnight, sentenceCase, when } from "./format.js";
import { connectionHealth, healthLabel, matchHealth, showHealth } from "./health.js";
import { keepPlace } from "./place.js";
import { dayResults, finishedAt } from "./results.js";
import { showTeams } from "./teams.js";
import { keepTime, serverNow } from "./time.js";

/** @import { BoardState, Match } from "../scorewire.js" */
/** @typedef {{ id: string, title: string, matches: readonly Match[], csv?: string, limit?: number }} Section */

const LATER_FIXTURES = 12;
/** @type {BoardState & { delay: number }} */
let state;
let onlyUpdates = false;
let today = 0;
/** For each card whose clock is running, what moves it on. @type {(() => void)[]} */
let ticks = [];

/** @param {Match} match */
function timeOf(match) {
  if (match.status === "scheduled") return startTime(match);
  if (match.status === "finished") return match.finished_at && finishedAt(match) < today ? when(match.finished_at, today) : "";
  if (match.clock) return scorersClock(match, state);
  return match.elapsed && !match.untimed ? momentText(match, match) : "";
}

function card() {
  const parts = fromTemplate("card");
  /** @param {Match} match */
  function update(match) {
    const health = match.status === "live" ? matchHealth(state, match) : match.status;
    showTeams(parts, match, onlyUpdates);
    parts.link.setAttribute("href", withDelay(`matches/${match.id}`, state.delay));
    parts.root.dataset.health = health;
    setText(parts.health, healthLabel(health, match));
    const place = placeOf(match) || (match.status !== "live" && sentenceCase(match.sport));
    const tick = () => setText(parts.detail, dotted(resultNote(match), place, timeOf(match)));
    tick();
    if (match.clock?.since) ticks.push(tick);
  }
  return { root: parts.root, update };
}

function section() {
  const parts = fromTemplate("section");
  const showCards = keyedList(parts.cards, card);
  let showAll = false;
  parts.more.addEventListener("click", () => {
    showAll = true;
    render();
  });
  /** @param {Section} section */
  function update({ id, title, matches, csv, limit = Infinity }) {
    parts.root.id = id;
    setText(parts.title, title);
    setText(parts.count, matches.length);
    parts.csv.hidden = !csv;
    if (csv) parts.csv.setAttribute("href", csv);
    parts.more.hidden = showAll || matches.length <= limit;
    showCards(showAll ? matches : matches.slice(0, limit));
  }
  return { root: parts.root, update };
}

const showSections = keyedList(byId("sections"), section);

/** With a spoiler delay, the file ends where the page does. @param {readonly Match[]} shown @param {number} [since] */
function csvOf([latest], since) {
  const url = new URL("api/results.csv", ROOT);
  if (since) url.searchParams.set("since", new Date(since).toISOString());
  if (latest && state.delay) url.searchParams.set("until", new Date(finishedAt(latest) + 1).toISOString());
  return url.href;
}

/** @returns {Section[]} */
function sections() {
  const { matches, finished, fixtures } = state;
  const tomorrow = midnight(today, 1);
  /** @param {Match} match */
  const isLater = ({ scheduled_at }) => Date.parse(scheduled_at ?? "") >= tomorrow;
  const sports = [...new Set(matches.map((match) => match.sport))].sort();
  const ofToday = results.list(today);
  return [
    ...sports.map((id) => ({ id, title: sentenceCase(id), matches: matches.filter((match) => match.sport === id) })),
    { id: "fixtures", title: "Coming up", matches: fixtures.filter((match) => !isLater(match)) },
    { id: "finished", title: "Today’s results", matches: ofToday, csv: csvOf(ofToday, today) },
    { id: "later", title: "After today", matches: fixtures.filter(isLater), limit: LATER_FIXTURES },
    { id: "earlier", title: "Earlier results", matches: finished.filter((match) => finishedAt(match) < today), csv: csvOf(finished) },
  ].filter((section) => section.matches.length);
}

/** Makes `change`, and slides each card from where it was to where it is now. @param {() => void} change */
function sliding(change) {
  const cards = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card")]);
  const places = () => new Map(cards().map((node) => [node, [node.offsetLeft, node.offsetTop]]));
  const before = places();
  change();
  for (const [node, [x, y]] of places()) {
    const [oldX, oldY] = before.get(node) ?? [x, y];
    if (oldX !== x || oldY !== y) animate(node, { transform: [`translate(${oldX - x}px, ${oldY - y}px)`, "none"] }, 550);
  }
}

function showWhetherEmpty() {
  const empty = !state.matches.length && !state.fixtures.length;
  // An id names one match for ever, and the board does not know of all that were used.
  if (empty && byId("empty").hidden) {
    setText(byId("items-url"), new URL(`api/matches/match-${Math.random().toString(36).slice(2, 8)}/items`, ROOT).href);
  }
  byId("empty").hidden = !empty;
  byId("behind").hidden = !state.delay;
}

const render = throttled(() => {
  [today, ticks] = [midnight(serverNow()), []];
  const show = () => showSections(sections());
  if (onlyUpdates) sliding(show);
  else show();
  if (state.connection === "live") showWhetherEmpty();
  showHealth(connectionHealth(state));
  announce([...state.matches, ...state.finished], onlyUpdates);
  onlyUpdates = true;
}, 100);

const results = dayResults(() => {
  onlyUpdates = false;
  render();
});

keepPlace();
watchWithDelay(watchBoard, (next) => {
  state = next;
  results.take(next);
  onlyUpdates &&= next.fresh;
  render();
});
keepTime(() => {
  // The day has changed, or the server has said that the viewer's date is wrong.
  if (state && midnight(serverNow()) !== today) {
    results.take({ ...state, message: { type: "snapshot", matches: state.matches } });
    render();
  }
  for (const tick of ticks) tick();
});
