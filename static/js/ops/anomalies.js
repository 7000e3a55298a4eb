// The console's anomalies: one row for each match and kind, the latest first.

import { byId, element, fromTemplate, keyedList, partsOf, setText, throttled } from "../dom.js";
import { sentenceCase } from "../format.js";
import { rulesOf } from "../sports.js";
import { call, oneAtATime } from "./api.js";
import { disclosure } from "./controls.js";
import { holdWhileInUse } from "./hold.js";
import { inspector } from "./inspector.js";
import { deleted, known } from "./known.js";
import { byName, exactTime, matchName } from "./words.js";

/** @import { Anomaly } from "../../scorewire.js" */
/** @typedef {{ id: string, anomalies: Anomaly[] }} Group The latest first. */

const MOST_ROWS = 60;
const parts = partsOf(byId("anomalies"));
const [matchFilter, kindFilter] = /** @type {HTMLSelectElement[]} */ ([parts.match, parts.kind]);
const isHeld = holdWhileInUse(parts.rows);
const showRows = keyedList(parts.rows, groupRow);
/** The latest anomalies of all matches. @type {readonly Anomaly[]} */
let recent = [];
/** The anomalies of the match in the filter, which busier feeds may have pushed out of the recent ones. */
let own = { match: "", anomalies: /** @type {Anomaly[]} */ ([]), problem: "" };
/** @type {readonly Anomaly[]} */
let shown = [];
let paused = false;

/** Two matches may have the same teams, so the id follows them. @param {string} id */
function nameAndId(id) {
  const match = known.get(id);
  return [...new Set([match ? matchName(match) : id, id])].join(" · ");
}

function groupRow() {
  const row = fromTemplate("anomaly");
  /** @type {Group} */
  let group;
  const panel = disclosure(
    row.open,
    row.panel,
    () => inspector(showHeading),
    () => update(group),
  );

  /** @param {Anomaly} anomaly @param {string} message */
  function showHeading(anomaly, message, isOverturned = false) {
    row.root.dataset.kind = anomaly.kind;
    setText(row.kind, sentenceCase(anomaly.kind) + (isOverturned ? ", at first" : ""));
    setText(row.match, nameAndId(anomaly.match) + (anomaly.source ? ` · ${anomaly.source}` : ""));
    setText(row.time, exactTime(anomaly.at));
    setText(row.item, anomaly.item ?? "");
    setText(row.message, message);
  }

  /** @param {Group} latest */
  function update(latest) {
    group = latest;
    const { anomalies } = group;
    setText(row.count, anomalies.length > 1 ? `×${anomalies.length}` : "");
    // An open row's heading is written by its inspector, so that the two tell of the same item.
    if (panel.view) panel.view.update(anomalies);
    else showHeading(anomalies[0], anomalies[0].message);
  }
  return { root: row.root, update };
}

/** @param {HTMLSelectElement} select @param {(id: string) => string} label */
function filter(select, label) {
  const show = keyedList(select, (/** @type {{ id: string, label: string }} */ { id }) => {
    const root = Object.assign(element("option", ""), { value: id });
    return { root, update: (option) => setText(root, option.label) };
  });
  const all = { id: "", label: select.options[0].text };
  select.addEventListener("change", () => render(!paused));
  return (/** @type {string[]} */ ids) => {
    const chosen = select.value;
    const options = [...new Set([...ids, chosen])].filter(Boolean).map((id) => ({ id, label: label(id) }));
    show([all, ...options.sort((a, b) => byName(a.label, b.label))]);
    if (select.value !== chosen) select.value = chosen;
  };
}

const offerMatches = filter(matchFilter, nameAndId);
const offerKinds = filter(kindFilter, sentenceCase);

/** @param {Anomaly} anomaly */
const passes = ({ match, kind }) => [match, ""].includes(matchFilter.value) && [kind, ""].includes(kindFilter.value);

/** @param {readonly Anomaly[]} anomalies */
function groups(anomalies) {
  /** @type {Map<string, Group>} */
  const byKey = new Map();
  for (const anomaly of anomalies.filter(passes).reverse()) {
    const id = `${anomaly.match} ${anomaly.kind}`;
    if (!byKey.has(id)) byKey.set(id, { id, anomalies: [] });
    byKey.get(id)?.anomalies.push(anomaly);
  }
  return [...byKey.values()];
}

const loadOwn = oneAtATime(async () => {
  const match = matchFilter.value;
  own = { match, anomalies: [], problem: "" };
  try {
    if (match) own.anomalies = (await call("GET", `api/anomalies?match=${match}`)).anomalies;
  } catch (error) {
    own.problem = `Older anomalies are missing. ${error instanceof Error ? error.message : ""}`;
  }
  // A pause keeps out what came after it, but not the chosen match's older ones.
  const pausedAt = Date.parse(shown.at(-1)?.at ?? "");
  if (paused) shown = [...new Map([...own.anomalies.filter(({ at }) => Date.parse(at) < pausedAt), ...shown].map((one) => [one.id, one])).values()];
  render(!paused);
});

/** @param {boolean} asked A person has asked for the latest. */
function render(asked = false) {
  const isOwn = own.match && own.match === matchFilter.value;
  if (isOwn)
    own.anomalies = [
      ...new Map(
        [...own.anomalies, ...recent.filter(({ match }) => match === own.match)].map((one) => [one.id, one]),
      ).values(),
    ];
  const all = (isOwn ? own.anomalies : recent).filter(({ match }) => !deleted.has(match));
  if (asked || !(paused || isHeld())) shown = all;
  const fed = [...known.values()].filter(
    (match) => rulesOf(match).hasFeed && match.status !== "scheduled" && !deleted.has(match.id),
  );
  offerMatches([...fed.map((match) => match.id), ...all.map((anomaly) => anomaly.match)]);
  offerKinds(all.map((anomaly) => anomaly.kind));
  const rows = groups(shown);
  showRows(rows.slice(0, MOST_ROWS));
  const seen = new Set(shown.map((anomaly) => anomaly.id));
  const unseen = all.filter((anomaly) => passes(anomaly) && !seen.has(anomaly.id)).length;
  parts.catchUp.hidden = !unseen;
  setText(parts.catchUp, `Show ${unseen} new`);
  const beyond = rows.length > MOST_ROWS ? `${rows.length - MOST_ROWS} older rows: filter to see them.` : "";
  setText(parts.none, own.problem || (rows.length ? beyond : "No anomalies."));
}

const renderSoon = throttled(render, 250);

/** Also call this now and then, with no argument: a hold may have ended, or a match been named. */
export function showAnomalies(latest = recent) {
  recent = latest;
  renderSoon();
}

matchFilter.addEventListener("change", loadOwn);
parts.catchUp.addEventListener("click", () => render(true));
parts.pause.addEventListener("click", () => {
  paused = !paused;
  setText(parts.pause, paused ? "Resume" : "Pause");
  parts.pause.classList.toggle("primary", paused);
  render(!paused);
});
