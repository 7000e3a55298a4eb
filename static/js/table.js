// A competition's table, with what separates the teams that are level on points.

import { element, fromTemplate, keyedList, setText } from "./dom.js";
import { isolated, scoreText } from "./format.js";
import { teamAddress, teamKey } from "./links.js";
import { rulesOf } from "./sports.js";

/** @import { Competition, Group, Match, TableRow } from "../scorewire.js" */
/** `live`: the competition's live matches. `team`: the key of one to mark. @typedef {{ live: readonly Match[], delay: number, team?: string }} Setting */

const NOTES_IN_VIEW = 4;
/** On a phone, a team's page shows only its neighbours in a table that is longer than this. */
const SHORT_TABLE = 8;
const NEIGHBOURS = 2;
const AND = new Intl.ListFormat("en-GB");

/** @param {string} tiebreak @param {Pick<Group, "sport">} group */
export function tiebreakName(tiebreak, group) {
  const { unit } = rulesOf(group);
  /** @type {Record<string, string>} */
  const names = { difference: `${unit} difference`, scored: `${unit}s scored`, wins: "wins", points: "points" };
  const overall = tiebreak.replace("head_to_head_", "");
  return (overall === tiebreak ? "" : "head-to-head ") + (names[overall] ?? overall);
}

/** @param {Competition} competition */
export function rulesText({ points: [win, draw, loss], tiebreaks, groups: [group] }) {
  const worth = `A win is worth ${win}, a draw ${draw} and a loss ${loss}.`;
  const names = tiebreaks.map((tiebreak) => tiebreakName(tiebreak, group));
  return names.length ? `${worth} Teams level on points are separated by ${names.join(", then ")}.` : worth;
}

/** @param {Group} group */
function tieNotes(group) {
  const hasPlayed = new Set(group.rows.filter((row) => row.played).map((row) => row.team));
  return group.ties.flatMap(({ teams, by }) => {
    if (!teams.some((team) => hasPlayed.has(team))) return [];
    const [above, below] = teams.map(isolated);
    if (by) return `${above} above ${below} ${by === "order" ? "by the organisers’ decision" : `on ${tiebreakName(by, group)}`}.`;
    const position = group.rows.find((row) => row.team === teams[0])?.position;
    const level = group.rows.filter((row) => row.position === position).map((row) => row.team);
    return level[0] === teams[0] ? `${AND.format(level.map(isolated))} are level on every tie-break.` : [];
  });
}

/** The figures after a team's name. @type {[heading: string, meaning: string, className: string, (row: TableRow) => string | number][]} */
const COLUMNS = [
  ["P", "Played", "", (row) => row.played],
  ["W", "Won", "record", (row) => row.won],
  ["D", "Drawn", "record drawn", (row) => row.drawn],
  ["L", "Lost", "record", (row) => row.lost],
  ["F–A", "For and against", "goals", (row) => scoreText([row.scored, row.conceded])],
  ["+/−", "Difference", "", ({ scored, conceded }) => `${["−", "", "+"][Math.sign(scored - conceded) + 1]}${Math.abs(scored - conceded)}`],
  ["Pts", "Points", "points", (row) => row.points],
];

function tableRow() {
  const figures = COLUMNS.map(([, , className]) => element("td", "", className));
  const parts = fromTemplate("table-row");
  parts.root.append(...figures);
  /** @param {TableRow & { id: string, at: number, own: number }} row @param {Group} group @param {Setting} setting */
  function update(row, group, { live, delay, team }) {
    const key = teamKey(row.team);
    const playing = live.find((match) => !match.knockout && match.teams.some((name) => teamKey(name) === key));
    const score = playing ? (teamKey(playing.teams[0]) === key ? playing.score : [...playing.score].reverse()) : null;
    setText(parts.position, row.position);
    setText(parts.name, row.team);
    setText(parts.playing, score ? scoreText(score) : "");
    parts.playing.dataset.outcome = score ? ["lost", "drawn", "won"][Math.sign(score[0] - score[1]) + 1] : "";
    parts.link.setAttribute("href", teamAddress(row.team, delay));
    const { at, own } = row;
    const middle = Math.min(Math.max(own, NEIGHBOURS), group.rows.length - 1 - NEIGHBOURS);
    parts.root.classList.toggle("advancing", group.advancing.includes(at + 1));
    parts.root.classList.toggle("far", own >= 0 && group.rows.length > SHORT_TABLE && Math.abs(at - middle) > NEIGHBOURS);
    parts.root.classList.toggle("own", key === team);
    COLUMNS.forEach(([, , , figure], at) => setText(figures[at], figure(row)));
  }
  return { root: parts.root, update };
}

export function tableView() {
  const headings = COLUMNS.map(([heading, meaning, className]) => Object.assign(element("th", heading, className), { title: meaning }));
  const parts = fromTemplate("table");
  parts.headings.append(...headings);
  const showRows = keyedList(parts.rows, tableRow);
  const showNotes = keyedList(parts.lines, (/** @type {{ id: string }} */ { id }) => ({ root: element("li", id), update() {} }));
  let isChosen = false;
  parts.notes.addEventListener("click", () => (isChosen = true));
  /** @param {Group & { id: string, title: string, href?: string }} group @param {Setting} setting */
  function update(group, setting) {
    const own = group.rows.findIndex((row) => teamKey(row.team) === setting.team);
    const lines = tieNotes(group).filter((line) => own < 0 || line.includes(isolated(group.rows[own].team)));
    setText(parts.title, group.title);
    if (group.href) parts.title.setAttribute("href", group.href);
    showRows(group.rows.map((row, at) => ({ ...row, id: row.team, at, own })), group, setting);
    parts.live.hidden = !parts.rows.querySelector(".playing:not(:empty)");
    parts.root.classList.toggle("no-draws", rulesOf(group).overtimes === Infinity && !group.rows.some((row) => row.drawn));
    showNotes(lines.map((id) => ({ id })));
    parts.notes.hidden = !lines.length;
    if (!isChosen) parts.notes.toggleAttribute("open", lines.length <= NOTES_IN_VIEW);
  }
  return { root: parts.root, update };
}
