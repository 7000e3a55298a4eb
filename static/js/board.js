// The board page: the live matches by sport, then a day's fixtures and results, or what a search finds.

import { ROOT } from "./address.js";
import { firstOf, sectionList } from "./cards.js";
import { byTime, dayName, dayOf, isoDay, parseDay, periodOfDay } from "./days.js";
import { byId, element, keyedList, setText } from "./dom.js";
import { midnight, sentenceCase } from "./format.js";
import { isTeam, pageAddress, teamAddress, teamKey } from "./links.js";
import { followMatches, listLength } from "./scene.js";
import { serverNow } from "./time.js";

/** @import { Match, SelectionState } from "../scorewire.js" */
/** @import { Scene, Section } from "./cards.js" */
/** @import { Shown } from "./scene.js" */

/** How many fixtures or results of other days each list shows at first. */
const USUAL_MATCHES = 12;
const MOST_TEAMS = 8;
const TYPING_MS = 200;
const search = /** @type {HTMLInputElement} */ (byId("search"));
const date = /** @type {HTMLInputElement} */ (byId("date"));
const showSections = sectionList(byId("sections"));
const showLinks = keyedList(byId("links"), (/** @type {{ id: string, name: string, href: string }} */ _) => {
  const root = element("a", "");
  return { root, update: ({ name, href }) => (setText(root, name), root.setAttribute("href", href)) };
});
/** @type {{ id: string, name: string, being_played: boolean }[]} */
let competitions = [];
/** The ids that the list of competitions has been fetched for. @type {Set<string>} */
const askedAbout = new Set();
/** Match ids in the order that they finished. It breaks ties, since finish times are whole seconds. @type {Set<string>} */
const finishes = new Set();
/** @type {readonly Match[]} */
let matchesBefore = [];

/** @param {URLSearchParams} asked */
const wordsIn = (asked) => (asked.get("q") ?? "").trim().slice(0, 100);
/** @param {URLSearchParams} asked @param {number} today */
const dayIn = (asked, today) => parseDay(asked.get("day")) || today;
/** @param {Match} match */
const finishedAt = (match) => Date.parse(match.finished_at ?? match.started_at);

/** An uploaded result's finish time is just its scheduled one, perhaps a bare date, so it does not count. @param {Match} match @param {number} day */
const wasPlayedOn = (match, day) => match.finished_at !== match.scheduled_at && midnight(finishedAt(match)) === day;

/** @param {SelectionState} state */
function noteFinish({ message, matches }) {
  if (message?.type === "update" && matchesBefore.some(({ id, status }) => id === message.match.id && status === "live")) {
    finishes.delete(message.match.id);
    if (message.match.status === "finished") finishes.add(message.match.id);
  }
  matchesBefore = matches;
}

/** The results' download link. With a spoiler delay, it leaves out those that the page does not show yet. @param {readonly Match[]} results @param {number} delay @param {number} [day] */
function csvOf(results, delay, day) {
  const url = new URL("api/results.csv", ROOT);
  if (day) url.search = String(new URLSearchParams(periodOfDay(day)));
  if (results.length && delay) url.searchParams.set("until", new Date(Math.max(...results.map(finishedAt)) + 1).toISOString());
  return url.href;
}

/** @param {Shown} shown @param {number} today @returns {Section[]} */
function sections({ matches, asked, delay }, today) {
  const [day, count, order] = [dayIn(asked, today), listLength(asked, USUAL_MATCHES), [...finishes]];
  const more = () => page.choose({ more: count * 4 });
  const [live, fixtures, results] = ["live", "scheduled", "finished"].map((status) => matches.filter((match) => match.status === status));
  live.sort((a, b) => b.score[0] + b.score[1] - a.score[0] - a.score[1] || b.start_order - a.start_order);
  fixtures.sort(byTime);
  results.sort((a, b) => finishedAt(b) - finishedAt(a) || order.indexOf(b.id) - order.indexOf(a.id) || b.start_order - a.start_order);
  const overdue = fixtures.filter((match) => dayOf(match) < today).reverse();
  const unplayed = { id: "overdue", title: "Not yet played", ...firstOf(overdue, count, more) };
  if (wordsIn(asked)) {
    return [
      { id: "live-now", title: "Live now", matches: live },
      { id: "fixtures", title: "Coming up", ...firstOf(fixtures.filter((match) => dayOf(match) >= today), count, more) },
      { id: "finished", title: "Results", ...firstOf(results, count, more) },
      unplayed,
    ];
  }
  const ofDay = results.filter((match) => dayOf(match) === day || wasPlayedOn(match, day));
  const due = fixtures.filter((match) => dayOf(match) === day);
  if (day !== today) {
    return [
      { id: "live-now", title: "Live now", matches: live.filter((match) => dayOf(match) === day) },
      { id: "finished", title: "Results", matches: ofDay, day, csv: csvOf(ofDay, delay, day) },
      { id: "fixtures", title: "Fixtures", matches: due, day },
    ];
  }
  const undated = firstOf(fixtures.filter((match) => dayOf(match) === Infinity), count, more);
  const sports = [...new Set(live.map((match) => match.sport))].sort();
  return [
    ...sports.map((id) => ({ id, title: sentenceCase(id), matches: live.filter((match) => match.sport === id) })),
    { id: "fixtures", title: "Coming up", matches: [...due, ...undated.matches], more: undated.more, day },
    { id: "finished", title: "Today’s results", matches: ofDay, day, csv: csvOf(ofDay, delay, day) },
    { id: "later", title: "After today", ...firstOf(fixtures.filter((match) => dayOf(match) > today && isFinite(dayOf(match))), count, more) },
    { id: "earlier", title: "Earlier results", ...firstOf(results.filter((match) => !ofDay.includes(match)), count, more), csv: csvOf(results, delay) },
    unplayed,
  ];
}

/** @param {string} name */
const plain = (name) => teamKey(name).replace(/\p{M}/gu, "");

/** The competitions that are on or, in a search, the teams and competitions that it finds. @param {Shown} shown */
function links({ matches, asked, delay }) {
  const words = plain(wordsIn(asked)).split(" ").filter(Boolean);
  /** @param {string} name */
  const isFound = (name) => words.every((word) => plain(name).includes(word));
  const teams = words.length ? matches.flatMap((match) => match.teams.filter((team, side) => isTeam(match, side) && isFound(team))) : [];
  const isOn = (/** @type {string} */ id) => matches.some((match) => match.competition === id);
  return [
    ...[...new Map(teams.sort().map((team) => [teamKey(team), team]))].slice(0, MOST_TEAMS).map(([key, name]) => ({ id: `team ${key}`, name, href: teamAddress(name, delay) })),
    ...competitions
      .filter(({ id, name, being_played }) => (words.length ? isFound(name) : being_played || isOn(id)))
      .map(({ id, name }) => ({ id, name, href: pageAddress(`competitions/${id}`, delay) })),
  ];
}

/** Fetches the competitions once there is a sign of one that is not known. @param {Shown} shown */
async function learnCompetitions({ matches, asked }) {
  const ids = [...matches.flatMap((match) => match.competition ?? []), ...(wordsIn(asked) ? [""] : [])];
  if (ids.every((id) => askedAbout.has(id))) return;
  for (const id of ids) askedAbout.add(id);
  try {
    competitions = (await (await fetch(new URL("api/competitions", ROOT).href)).json()).competitions ?? competitions;
    page.redraw();
  } catch {
    askedAbout.clear();
  }
}

/** @param {Shown} shown @param {Section[]} lists @param {number} today */
function showWhetherEmpty({ matches, asked, delay }, lists, today) {
  const [words, day] = [wordsIn(asked), dayIn(asked, today)];
  const isUnused = !words && day === today && !matches.length;
  // The example's id is random, because an id can never be reused and the board does not know the old ones.
  if (isUnused && byId("empty").hidden) {
    setText(byId("items-url"), new URL(`api/matches/match-${Math.random().toString(36).slice(2, 8)}/items`, ROOT).href);
  }
  byId("empty").hidden = !isUnused;
  byId("tools").hidden = isUnused;
  byId("behind").hidden = !delay;
  const isBare = !isUnused && lists.every((list) => !list.matches.length);
  setText(byId("nothing"), isBare ? (words ? `No match is found for “${words}”.` : "There is no match on this day.") : "");
}

/** @param {Shown} shown @param {Scene} scene */
function draw(shown, scene) {
  const lists = sections(shown, scene.today);
  const day = dayIn(new URLSearchParams(location.search), scene.today);
  showSections(lists, scene);
  showLinks(links(shown));
  setText(byId("day-name"), dayName(day, scene.today));
  if (document.activeElement !== date) date.value = isoDay(day);
  byId("to-today").hidden = day === scene.today;
  byId("days").hidden = Boolean(wordsIn(shown.asked));
  if (shown.connection === "live") showWhetherEmpty(shown, lists, scene.today);
  learnCompetitions(shown);
}

const page = followMatches(
  (asked, today) => {
    const [words, day, around] = [wordsIn(asked), dayIn(asked, today), listLength(asked, USUAL_MATCHES) + 1];
    return words ? { search: words, ...periodOfDay(today), around } : { ...periodOfDay(day), around: day === today ? around : 0 };
  },
  draw,
  noteFinish,
);

/** @param {number} day */
const goTo = (day) => page.choose({ day: day === midnight(serverNow()) ? "" : isoDay(day), more: "" });
/** @param {number} days */
const step = (days) => goTo(midnight(dayIn(new URLSearchParams(location.search), midnight(serverNow())), days));
byId("day-before").addEventListener("click", () => step(-1));
byId("day-after").addEventListener("click", () => step(1));
byId("to-today").addEventListener("click", () => goTo(midnight(serverNow())));
date.addEventListener("change", () => parseDay(date.value) && goTo(parseDay(date.value)));
date.addEventListener("click", () => /** @type {{ showPicker?: () => void }} */ (date).showPicker?.());

let typing = 0;
search.value = wordsIn(new URLSearchParams(location.search));
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => page.choose({ q: search.value.trim(), more: "" }), TYPING_MS);
});
// On a phone, the keyboard would hide what was found.
search.addEventListener("keydown", ({ key }) => key === "Enter" && search.blur());
