// The supplier report: for each source, what it sent over some days and what was wrong with it.

import { byId, element, fromTemplate, partsOf, setText } from "../dom.js";
import { fixture, midnight } from "../format.js";
import { serverNow } from "../time.js";
import { call, Problem } from "./api.js";
import { fieldsOf, linkTo, onSubmit } from "./controls.js";
import { localTime } from "./typed.js";
import { counted, kindsText, sourceName } from "./words.js";

/** @import { Result } from "./api.js" */
/** @typedef {{ match: string, teams: string[], items: number, faults: number, examples: Result[] }} Worst */

/**
 * @typedef {object} Source
 * @property {string | null} source
 * @property {number} matches
 * @property {number} items
 * @property {number} repeats
 * @property {Record<string, number>} faults
 * @property {number} silences
 * @property {number} silent_seconds
 * @property {Worst[]} worst
 * @property {number} missed
 * @property {{ median: number, p95: number } | null} lag
 */

const DAYS = 7;
const parts = partsOf(byId("report"));
const { since, until } = fieldsOf(parts.period);

/** @param {Worst} worst */
function worstMatch(worst) {
  const row = fromTemplate("worst");
  setText(
    row.summary,
    `${fixture(worst)} (${worst.match}): ${counted(worst.faults, "fault")} in ${counted(worst.items, "item")}`,
  );
  for (const { n, item, message } of worst.examples) {
    row.examples
      .appendChild(element("li", `#${n} `))
      .append(element("code", item), ` ${message}`);
  }
  return row.root;
}

/** @param {Source} source */
function sourceRow({ source, matches, items, repeats, faults, silences, silent_seconds, worst, missed, lag }) {
  const row = fromTemplate("source");
  const faulty = Object.values(faults).reduce((sum, count) => sum + count, 0);
  const figures = {
    Matches: matches,
    Items: items,
    Faults: `${faulty.toLocaleString("en")} (${((100 * faulty) / (items || 1)).toFixed(1)}%)`,
    "Plays missed": missed,
    "Lag (median, 95%)": lag ? `${lag.median} s, ${lag.p95} s` : "–",
    Repeats: repeats,
    Silences: silences ? `${silences} (${Math.ceil(silent_seconds / 60)} min)` : 0,
  };
  setText(row.name, sourceName(source));
  for (const [name, value] of Object.entries(figures)) {
    row.figures.appendChild(element("div", "")).append(element("dt", name), element("dd", value.toLocaleString("en")));
  }
  setText(row.faults, kindsText(faults));
  row.worst.append(...worst.map(worstMatch));
  return row.root;
}

/** The start of a field's day in the browser's zone, or of a day after it. @param {HTMLInputElement} field */
const startOf = (field, days = 0) => new Date(midnight(new Date(`${field.value}T12:00`).getTime(), days)).toISOString();

onSubmit(parts.period, async () => {
  if (!since.validity.valid || !until.validity.valid) throw new Problem("Give each day in full, or leave it empty.");
  if (until.value && since.value > until.value) throw new Problem("The first day is after the last.");
  const query = new URLSearchParams({
    ...(since.value && { since: startOf(since) }),
    ...(until.value && { until: startOf(until, 1) }),
  });
  /** @type {{ sources: Source[] }} */
  const { sources } = await call("GET", `api/report?${query}`);
  parts.rows.replaceChildren(...sources.map(sourceRow));
  setText(parts.none, sources.length ? "" : "No source sent anything on those days.");
  linkTo(parts.download, `api/report?${query}`);
  parts.download.hidden = false;
});

/** The report is not polled, since it may take the server a second. It loads when its view opens, and on Show. */
export function openReport() {
  if (parts.download.hidden) since.value = localTime(midnight(serverNow(), 1 - DAYS)).slice(0, 10);
  parts.period.querySelector("button")?.click();
}
