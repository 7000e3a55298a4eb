// The console's anomalies: one row for each match and kind, the latest first.

import { byId, element, fromTemplate, keyedList, partsOf, setText, throttled } from "../dom.js";
import { fixture, sentenceCase } from "../format.js";
import { disclose, holdWhileInUse } from "./hold.js";
import { inspector, timeOf } from "./inspector.js";
import { known } from "./matches.js";

const MOST_ROWS = 60;
const parts = partsOf(byId("anomalies"));
const isHeld = holdWhileInUse(parts.rows);
const showRows = keyedList(parts.rows, groupRow);
const byName = new Intl.Collator("en", { numeric: true }).compare;
let recent = [];
let shown = [];
let paused = false;

const matchName = (id) => (known.has(id) ? `${id} · ${fixture(known.get(id))}` : id);

function groupRow() {
  const row = fromTemplate("anomaly");
  let anomalies, details;
  disclose(row.open, row.panel, () => {
    details ??= inspector();
    row.panel.append(details.root);
    details.open(anomalies);
  });
  function update(group) {
    ({ anomalies } = group);
    const [latest] = anomalies;
    row.root.dataset.kind = latest.kind;
    setText(row.kind, sentenceCase(latest.kind));
    setText(row.count, anomalies.length > 1 ? `×${anomalies.length}` : "");
    setText(row.match, matchName(latest.match));
    setText(row.time, timeOf(latest));
    setText(row.item, latest.item ?? "");
    // The raw item stands just before the message, which often begins with it.
    setText(row.message, latest.message.replace(`${latest.item}: `, ""));
  }
  return { root: row.root, update };
}

function filter(select, label) {
  const show = keyedList(select, ({ id }) => {
    const root = Object.assign(element("option", ""), { value: id });
    return { root, update: (option) => setText(root, option.label) };
  });
  const all = { id: "", label: select.textContent.trim() };
  select.addEventListener("change", () => render(false));
  return (ids) => {
    const chosen = select.value;
    const options = [...new Set([...ids, chosen])].filter(Boolean).map((id) => ({ id, label: label(id) }));
    show([all, ...options.sort((a, b) => byName(a.label, b.label))]);
    if (select.value !== chosen) select.value = chosen;
  };
}

const offerMatches = filter(parts.match, matchName);
const offerKinds = filter(parts.kind, sentenceCase);

function passes({ match, kind }) {
  return [match, ""].includes(parts.match.value) && [kind, ""].includes(parts.kind.value);
}

function groups(anomalies) {
  const byKey = new Map();
  for (const anomaly of anomalies.filter(passes).reverse()) {
    const id = `${anomaly.match} ${anomaly.kind}`;
    if (!byKey.has(id)) byKey.set(id, { id, anomalies: [] });
    byKey.get(id).anomalies.push(anomaly);
  }
  return [...byKey.values()];
}

function render(held = isHeld()) {
  if (!held && !paused) shown = recent;
  offerMatches([...known.keys(), ...recent.map((anomaly) => anomaly.match)]);
  offerKinds(recent.map((anomaly) => anomaly.kind));
  const rows = groups(shown);
  showRows(rows.slice(0, MOST_ROWS));
  const seen = new Set(shown.map((anomaly) => anomaly.id));
  const unseen = recent.filter((anomaly) => passes(anomaly) && !seen.has(anomaly.id)).length;
  parts.catchUp.hidden = !unseen;
  setText(parts.catchUp, `Show ${unseen} new`);
  const beyond = rows.length > MOST_ROWS ? `${rows.length - MOST_ROWS} older rows: filter to see them.` : "";
  setText(parts.none, rows.length ? beyond : "No anomalies.");
}

/** Also call this now and then: a hold may have ended, or a match been named. */
export const refreshAnomalies = throttled(render, 250);

export function showAnomalies({ anomalies }) {
  recent = anomalies;
  refreshAnomalies();
}

parts.catchUp.addEventListener("click", () => {
  shown = recent;
  render();
});
parts.pause.addEventListener("click", () => {
  paused = !paused;
  setText(parts.pause, paused ? "Resume" : "Pause");
  parts.pause.classList.toggle("primary", paused);
  render(false);
});
