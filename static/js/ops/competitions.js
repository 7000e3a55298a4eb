// The list of competitions with their settings, and the questions that keep a place from being filled.

import { byId, element, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { tiebreakName } from "../table.js";
import { call, oneAtATime, Problem } from "./api.js";
import { changedSince, fieldsOf, linkTo, onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { known, nameOf } from "./known.js";
import * as typed from "./typed.js";

/** @import { Competition } from "../../scorewire.js" */
/** @import { Fields } from "./controls.js" */
/** @typedef {{ id: string, name: string, being_played: boolean }} Entry */
/** @typedef {{ message: string, competition: string, group?: string, teams?: string[], match?: string }} PlaceQuestion */

const TIEBREAKS = ["difference", "scored", "wins", "head_to_head_points", "head_to_head_difference", "head_to_head_scored"];
const OUTCOMES = ["win", "draw", "loss"];
const MOST_POINTS = 100;
const parts = partsOf(byId("competitions"));
const showRows = keyedList(parts.rows, competitionRow);
const showQuestions = keyedList(partsOf(byId("questions")).rows, questionRow);
/** @type {Entry[]} */
let entries = [];
/** @type {PlaceQuestion[]} */
let questions = [];

export const hasCompetitions = () => entries.length > 0;
export const openQuestions = () => questions.length;

/** @param {string} label @param {string} name @param {[value: string, text: string][]} choices */
function choice(label, name, choices, chosen = "") {
  const select = Object.assign(document.createElement("select"), { name });
  select.append(...[["", "–"], ...choices].map(([value, text]) => new Option(text, value, false, value === chosen)));
  const field = element("label", `${label} `, "whole");
  field.append(select);
  return field;
}

/** @param {Fields} fields */
function readSettings(fields) {
  return {
    name: fields.name.value.trim() || null,
    points: OUTCOMES.map((outcome) => typed.wholeNumber(fields[outcome].value, `The points for a ${outcome}`, 0, MOST_POINTS)),
    tiebreaks: TIEBREAKS.flatMap((_, at) => fields[`tiebreak${at}`].value || []),
    order: fields.forget.checked ? null : undefined,
  };
}

/** Sends only what was changed here, so that another person's change stays. @param {string} id */
async function editSettings(id) {
  /** @type {Competition} */
  const { name, points, tiebreaks, order, groups } = await call("GET", `api/competitions/${id}`);
  const form = fromTemplate("competition-fields");
  /** @type {[string, string][]} */
  const choices = TIEBREAKS.map((tiebreak) => [tiebreak, tiebreakName(tiebreak, groups[0] ?? { sport: "football" })]);
  form.tiebreaks.append(...TIEBREAKS.map((_, at) => choice(at ? "Then" : "Level teams go by", `tiebreak${at}`, choices, tiebreaks[at])));
  const decisions = Object.values(order).map((teams) => teams.join(" above "));
  form.decided.hidden = !decisions.length;
  setText(form.decisions, decisions.join("; "));
  const fields = fieldsOf(form.root);
  fields.name.value = name;
  OUTCOMES.forEach((outcome, at) => (fields[outcome].value = String(points[at])));
  const first = readSettings(fields);
  /** @param {Fields} fields */
  async function act(fields) {
    const changes = changedSince(first, readSettings(fields));
    if (changes.length) await call("PATCH", `api/competitions/${id}`, Object.fromEntries(changes));
    await refreshCompetitions();
  }
  await ask({ title: name, fields: form.root, button: "Save", act });
}

/** @param {Entry} entry */
function competitionRow({ id }) {
  const row = fromTemplate("competition");
  linkTo(row.page, `competitions/${id}`);
  onPress(row.settings, () => editSettings(id));
  return { root: row.root, update: (/** @type {Entry} */ { name }) => setText(row.name, name) };
}

/** No team is chosen beforehand, so that a hasty Enter decides nothing. @param {PlaceQuestion} question */
function putInOrder({ competition, group = "", teams = [] }) {
  const places = element("div", "", "fields");
  const label = (/** @type {number} */ at) => (at ? (at === teams.length - 1 ? "Lowest" : "Then") : "Highest");
  places.append(...teams.map((_, at) => choice(label(at), `place${at}`, teams.map((team) => [team, team]))));
  /** @param {Fields} fields */
  async function act(fields) {
    const chosen = teams.flatMap((_, at) => fields[`place${at}`].value || []);
    if (new Set(chosen).size < Math.max(chosen.length, teams.length - 1)) throw new Problem("Give each team a place of its own.");
    await refreshQuestions();
    if (!questions.some((open) => open.competition === competition && `${open.teams}` === `${teams}`)) {
      throw new Problem("These teams are not level any more: a result has changed, or somebody has put them in order.");
    }
    const ordered = [...new Set([...chosen, ...teams])];
    await call("PATCH", `api/competitions/${competition}`, { order: { [group]: ordered } });
    await refreshQuestions();
  }
  const text = "The table cannot separate them. Put them in the order that your rules give, by fair play or by lots for example.";
  return ask({ title: `Level in ${group || "the table"}`, text, fields: places, button: "Save the order", act });
}

/** @param {PlaceQuestion & { id: string }} question */
function questionRow(question) {
  const row = fromTemplate("place-question");
  setText(row.message, question.message);
  row.order.hidden = !question.teams;
  row.match.hidden = !question.match;
  if (question.match) linkTo(row.match, `#row-${question.match}`);
  onPress(row.order, () => putInOrder(question));
  function update() {
    setText(row.competition, entries.find(({ id }) => id === question.competition)?.name ?? question.competition);
    if (question.match) setText(row.match, nameOf(question.match));
  }
  return { root: row.root, update };
}

export const refreshCompetitions = oneAtATime(async () => {
  entries = (await call("GET", "api/competitions")).competitions;
  showRows(entries);
  byId("to-competitions").hidden = !entries.length;
});

/** Call this every second or so. It asks the server nothing while no match is in a competition. */
export async function refreshQuestions() {
  const matches = [...known.values()];
  if (matches.some(({ competition }) => competition && !entries.some(({ id }) => id === competition))) await refreshCompetitions();
  questions = matches.some(({ competition }) => competition) ? (await call("GET", "api/questions")).questions : [];
  showQuestions(questions.map((question) => ({ ...question, id: `${question.competition} ${question.message}` })));
  setText(byId("question-count"), questions.length || "");
  byId("questions").hidden = !questions.length;
}
