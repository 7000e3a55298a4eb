// A competition's page: what is live, the tables, the knock-out rounds, and the matches by day.

import { subject } from "./address.js";
import { showCalendarLinks } from "./calendar.js";
import { card, sectionList } from "./cards.js";
import { byTime, dayName, dayOf, periodOfDay } from "./days.js";
import { byId, fromTemplate, keyedList, setText } from "./dom.js";
import { roundsOf } from "./rounds.js";
import { followMatches, listLength } from "./scene.js";
import { rulesText, tableView } from "./table.js";

/** @import { Match } from "../scorewire.js" */
/** @import { Scene, Section } from "./cards.js" */
/** @import { Round } from "./rounds.js" */
/** @import { Shown } from "./scene.js" */

/** How many matches are listed at first before today, and how many after. */
const USUAL_MATCHES = 64;
const { id } = subject();
const showLive = sectionList(byId("live"));
const showTables = keyedList(byId("table-list"), tableView);
const showRounds = keyedList(byId("rounds"), roundView);
const showAsides = keyedList(byId("asides"), roundView);
const showDays = sectionList(byId("days"));

function roundView() {
  const parts = fromTemplate("round");
  const showCards = keyedList(parts.cards, () => card(true));
  /** @param {Round} round @param {Scene} scene */
  function update({ id, matches, paired }, scene) {
    setText(parts.title, id);
    parts.root.classList.toggle("paired", paired);
    showCards(matches, scene);
  }
  return { root: parts.root, update };
}

/** @param {Match[]} matches @param {number} today @returns {Section[]} */
function byDay(matches, today) {
  /** @type {Map<number, Match[]>} */
  const days = new Map();
  for (const match of matches) days.set(dayOf(match), [...(days.get(dayOf(match)) ?? []), match]);
  return [...days].map(([day, matches]) => ({ id: `day-${day}`, title: dayName(day, today), matches, day }));
}

/** Today and what is to come, and then the days before, the latest first. @param {Shown} shown @param {Scene} scene */
function showMatches({ matches, asked }, scene) {
  const count = listLength(asked, USUAL_MATCHES);
  const more = () => page.choose({ more: count * 4 });
  const sorted = [...matches].sort(byTime);
  const { today } = scene;
  /** @param {Match[]} list */
  const days = (list) => byDay(list.slice(0, count), today).map((day, at, all) => (at === all.length - 1 && list.length > count ? { ...day, more } : day));
  const past = days(sorted.filter((match) => dayOf(match) < today).reverse());
  for (const day of past) day.matches = [...day.matches].reverse();
  showDays([...byDay(sorted.filter((match) => dayOf(match) === today), today), ...days(sorted.filter((match) => dayOf(match) > today)), ...past], scene);
}

/** @param {Shown} shown @param {Scene} scene */
function draw(shown, scene) {
  const { competition, matches, delay } = shown;
  if (!competition) return;
  const live = matches.filter((match) => match.status === "live").sort(byTime);
  const rounds = roundsOf(matches.filter((match) => match.knockout));
  const { name, groups } = competition;
  document.title = `${name} · scorewire`;
  setText(byId("name"), name);
  showLive([{ id: "live-now", title: "Live now", matches: live }], scene);
  showTables(groups.map((group) => ({ ...group, id: group.name, title: group.name || "Standings" })), { live, delay });
  for (const title of ["to-tables", "tables-title"]) setText(byId(title), groups.length > 1 ? "Tables" : "Table");
  setText(byId("rules"), groups.length ? rulesText(competition) : "");
  byId("key").hidden = !groups.some((group) => group.advancing.length);
  showRounds(rounds.filter((round) => !round.aside), scene);
  showAsides(rounds.filter((round) => round.aside), scene);
  showMatches(shown, scene);
  for (const [part, count] of Object.entries({ tables: groups.length, knockout: rounds.length, matches: matches.length })) {
    byId(part).hidden = byId(`to-${part}`).hidden = !count;
  }
  byId("jumps").hidden = !groups.length && !rounds.length;
  byId("parts").classList.toggle("league", groups.length === 1 && !rounds.length);
  byId("none").hidden = matches.length > 0;
  byId("calendar").hidden = !matches.length;
}

setText(byId("name"), id);
showCalendarLinks({ competition: id });
const page = followMatches((asked, today) => ({ competition: id, ...periodOfDay(today), around: listLength(asked, USUAL_MATCHES) + 1 }), draw);
