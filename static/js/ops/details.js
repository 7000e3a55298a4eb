// A match's time, court, periods, short names, colours and competition, as fields.

import { fromTemplate, partsOf } from "../dom.js";
import { clock } from "../format.js";
import { Problem } from "./api.js";
import { hasCompetitions } from "./competitions.js";
import { changedSince, fieldsOf } from "./controls.js";
import { ask } from "./dialog.js";
import * as typed from "./typed.js";
import { matchName } from "./words.js";
import { write } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Fields } from "./controls.js" */

const MOST_PERIODS = 20;
const HIGHEST_NUMBER = 999_999_999;

// Whoever picks a colour means it to be used.
addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "color" && target.form)
    fieldsOf(target.form).coloured.checked = true;
});

// A date's field has no hour, and its value is read as 00:00Z.
addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "dateOnly" && target.form) showDateOnly(fieldsOf(target.form));
});

/** @param {Fields} fields */
function showDateOnly({ time, dateOnly }) {
  const day = time.value.slice(0, 10);
  time.type = dateOnly.checked ? "date" : "datetime-local";
  time.value = day && (dateOnly.checked ? day : `${day}T12:00`);
}

/** @param {Fields} fields */
export function readFormat({ periods, minutes, overtime: extra }) {
  if (!periods.value.trim() && !minutes.value.trim() && !extra?.value.trim()) return null;
  const count = typed.wholeNumber(periods.value, "The number of periods", 1, MOST_PERIODS);
  const seconds = typed.moment(minutes.value)?.elapsed;
  if (!seconds) throw new Problem("Give the length of a period in minutes, such as 10 or 45.");
  return { periods: count, seconds, overtime: typed.moment(extra?.value ?? "")?.elapsed || undefined };
}

/** The fields for a match's details. The competition's are hidden until the server has a competition. */
export function detailFields() {
  const { root, membership } = fromTemplate("details");
  membership.hidden = !hasCompetitions();
  return root;
}

/** The details as the server takes them. An empty field gives null. @param {Fields} fields */
export function readDetails(fields) {
  const { time, court, short1, short2, coloured, colour1, colour2 } = fields;
  const shortNames = [short1.value.trim(), short2.value.trim()];
  if (!time.validity.valid) throw new Problem("The time needs both its day and its hour.");
  if (shortNames.filter(Boolean).length === 1) throw new Problem("Give both teams a short name, or neither.");
  return {
    scheduled_at: time.value ? new Date(time.value).toISOString() : null,
    date_only: Boolean(time.value) && fields.dateOnly.checked,
    postponed: fields.postponed.checked,
    court: typed.id(court.value, "A court’s name") ?? null,
    format: readFormat(fields),
    short_names: shortNames[0] ? shortNames : null,
    colors: coloured.checked ? [colour1.value, colour2.value] : null,
    competition: typed.id(fields.competition.value, "A competition’s id") ?? null,
    group: fields.group.value.trim() || null,
    round: fields.round.value.trim() || null,
    number: fields.number.value.trim() ? typed.wholeNumber(fields.number.value, "The number", 0, HIGHEST_NUMBER) : null,
    knockout: fields.knockout.checked,
  };
}

/** @param {Fields} fields @param {Match} match */
function fill(fields, { scheduled_at, date_only, postponed, court, format, short_names, colors, competition, group, round, number, knockout }) {
  for (const [name, value] of Object.entries({ competition, group, round, number })) fields[name].value = String(value ?? "");
  fields.knockout.checked = Boolean(knockout);
  [fields.dateOnly.checked, fields.postponed.checked] = [Boolean(date_only), Boolean(postponed)];
  showDateOnly(fields);
  fields.time.value = !scheduled_at ? "" : date_only ? scheduled_at.slice(0, 10) : typed.localTime(scheduled_at);
  fields.overtime.value = format?.overtime ? clock(format.overtime).replace(":00", "") : "";
  fields.court.value = court ?? "";
  fields.periods.value = String(format?.periods ?? "");
  fields.minutes.value = format ? clock(format.seconds).replace(":00", "") : "";
  [fields.short1.value, fields.short2.value] = short_names ?? ["", ""];
  fields.coloured.checked = Boolean(colors);
  // A colour field takes only six digits.
  if (colors)
    [fields.colour1.value, fields.colour2.value] = colors.map((color) =>
      color.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3"),
    );
}

/** Sends only what was changed here, so that another person's change stays. @param {() => Match} latest */
export function editDetails(latest) {
  const root = detailFields();
  fill(fieldsOf(root), latest());
  const { sport, postponed } = partsOf(root);
  sport.hidden = postponed.hidden = latest().status !== "scheduled";
  fieldsOf(root).otherSport.value = latest().sport;
  const read = (/** @type {Fields} */ fields) => ({ ...readDetails(fields), sport: fields.otherSport.value });
  /** @type {Record<string, unknown>} */
  const first = read(fieldsOf(root));
  return ask({
    title: matchName(latest()),
    fields: root,
    noted: true,
    button: "Save",
    act(fields, note, form) {
      const changes = changedSince(first, read(fields)).map(([name, value]) => {
        const [was, now] = [first[name], latest()[/** @type {keyof Match} */ (name)]];
        const isPair = Array.isArray(value) && Array.isArray(was) && Array.isArray(now);
        return [name, isPair ? value.map((own, side) => (own === was[side] ? now[side] : own)) : value];
      });
      const call = { method: "PATCH", path: "", body: { ...Object.fromEntries(changes), note } };
      return changes.length && write(form, latest(), { label: "Change the details", call });
    },
  });
}
