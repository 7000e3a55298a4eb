// A team's page: its live or next game, its place in the table, its fixtures and its results.

import { watchMatches } from "../scorewire.js";
import { subject } from "./address.js";
import { showCalendarLinks } from "./calendar.js";
import { firstOf, sectionList } from "./cards.js";
import { showColors } from "./colors.js";
import { byTime, dayOf } from "./days.js";
import { byId, element, keyedList, setText } from "./dom.js";
import { dotted, hasScore, loser } from "./format.js";
import { pageAddress, teamKey } from "./links.js";
import { followMatches, listLength } from "./scene.js";
import { tableView } from "./table.js";
import { initials } from "./teams.js";

/** @import { Match, SelectionState, Watcher } from "../scorewire.js" */
/** @import { Scene } from "./cards.js" */
/** @import { Shown } from "./scene.js" */

const USUAL_MATCHES = 50;
const FORM = 5;
const MOST_COMPETITIONS = 3;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

const { id: name } = subject();
const key = teamKey(name);
const showFirst = sectionList(byId("first"));
const showLists = sectionList(byId("lists"));
const showTables = keyedList(byId("table-list"), tableView);
/** By a competition's id and the delay. @type {Map<string, { watcher: Watcher, state?: SelectionState }>} */
const followed = new Map();

/** @param {Match} match */
const sideIn = (match) => Number(teamKey(match.teams[1]) === key);

/** The states of these competitions, each of which has a stream of its own. @param {string[]} ids @param {number} delay */
function follow(ids, delay) {
  const wanted = new Map(ids.map((id) => [`${id} ${delay}`, id]));
  for (const [old, { watcher }] of followed) if (!wanted.has(old) && followed.delete(old)) watcher.close();
  return [...wanted].flatMap(([entry, competition]) => {
    if (!followed.has(entry)) {
      const onChange = (/** @type {SelectionState} */ state) => {
        followed.set(entry, { watcher, state });
        page.redraw();
      };
      const watcher = watchMatches({ competition, around: 0 }, onChange, { delay });
      followed.set(entry, { watcher });
    }
    return followed.get(entry)?.state ?? [];
  });
}

/** @param {Match[]} matches The most current first. @param {number} delay */
function showStandings(matches, delay) {
  const states = follow([...new Set(matches.flatMap((match) => match.competition ?? []))].slice(0, MOST_COMPETITIONS), delay);
  const competitions = states.flatMap(({ competition }) => competition ?? []);
  const tables = competitions.flatMap(({ id, name, groups }) =>
    groups
      .filter((group) => group.rows.some((row) => teamKey(row.team) === key))
      .map((group) => ({ ...group, id: `${id} ${group.name}`, title: dotted(name, group.name), href: pageAddress(`competitions/${id}`, delay) })),
  );
  showTables(tables, { live: states.flatMap((state) => state.matches.filter((match) => match.status === "live")), delay, team: key });
  byId("parts").classList.toggle("with-table", tables.length > 0);
  const row = tables[0]?.rows.find((row) => teamKey(row.team) === key);
  const [first] = competitions;
  const standing = row?.played ? `${row.position}${ENDINGS[ORDINALS.select(row.position)]} in ${tables[0].name || tables[0].title}` : first?.name;
  setText(byId("standing"), standing ?? "");
  if (first) byId("standing").setAttribute("href", tables[0]?.href ?? pageAddress(`competitions/${first.id}`, delay));
}

/** @param {Match[]} results The latest first. */
function showForm(results) {
  const counted = results.filter((match) => hasScore(match) && match.ending !== "abandoned").slice(0, FORM).reverse();
  const outcomes = counted.map((match) => (loser(match) < 0 ? "drawn" : loser(match) === sideIn(match) ? "lost" : "won"));
  byId("form").hidden = !outcomes.length;
  byId("form").replaceChildren(
    ...outcomes.map((outcome) => {
      const mark = Object.assign(element("li", outcome[0].toUpperCase()), { title: outcome });
      mark.dataset.outcome = outcome;
      return mark;
    }),
  );
}

/** @param {Shown} shown @param {Scene} scene */
function draw({ matches, asked, delay, connection }, scene) {
  const sorted = [...matches].sort(byTime);
  const [live, fixtures, results] = ["live", "scheduled", "finished"].map((status) => sorted.filter((match) => match.status === status));
  results.reverse();
  // A fixture that was never played must not stand in for the next game for ever.
  const standing = fixtures.filter((match) => !match.postponed);
  const next = standing.find((match) => dayOf(match) >= scene.today) ?? standing[0];
  const current = [...live, ...(next ? [next] : []), ...results, ...fixtures];
  const count = listLength(asked, USUAL_MATCHES);
  const more = () => page.choose({ more: count * 4 });
  showFirst([{ id: "live-now", title: "Live now", matches: live }, { id: "next", title: "Next game", matches: next ? [next] : [], uncounted: true }], scene);
  showLists(
    [
      { id: "finished", title: "Results", ...firstOf(results, count, more) },
      { id: "fixtures", title: "Fixtures", ...firstOf(fixtures.filter((match) => match !== next), count, more) },
    ],
    scene,
  );
  showStandings(current, delay);
  showForm(results);
  const [latest] = current;
  if (latest) {
    showName(latest.teams[sideIn(latest)]);
    showColors(byId("heading"), latest);
    byId("heading").classList.toggle("away", sideIn(latest) === 1);
    byId("crest").dataset.initials = initials(latest, sideIn(latest));
  }
  byId("crest").hidden = byId("calendar").hidden = !latest;
  byId("none").hidden = Boolean(latest) || connection !== "live";
}

/** @param {string} spelling */
function showName(spelling) {
  document.title = `${spelling} · scorewire`;
  setText(byId("name"), spelling);
}

showName(name);
showCalendarLinks({ team: name });
const page = followMatches((asked) => ({ team: name.slice(0, 100), around: listLength(asked, USUAL_MATCHES) + 1 }), draw);
