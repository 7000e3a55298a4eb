// Entering a fixture list from a file: the server says what it would do, and then does just that.

import { ROOT } from "../address.js";
import { element, fromTemplate, setText } from "../dom.js";
import { courtName, dotted, fixture, isolated, roundName, scoreText, sentenceCase } from "../format.js";
import { requester } from "../http.js";
import { inWords, Problem } from "./api.js";
import { fieldsOf } from "./controls.js";
import { readFormat } from "./details.js";
import { ask } from "./dialog.js";
import * as typed from "./typed.js";
import { counted } from "./words.js";

/** @import { Match } from "../../scorewire.js" */

/**
 * @typedef {{ row: string, action: "entered" | "updated" | "unchanged" | "played", match: Match, was?: Match }} Row
 * @typedef {{ rows: Row[], skipped: number, warnings: string[], notes: string[], plan: string }} Report
 * @typedef {{ name: string, bytes: ArrayBuffer }} ListFile
 */

const MOST_BYTES = 4 << 20;
const PATIENCE_MS = 120_000;
const ROWS_AT_FIRST = 50;
const ACTIONS = { entered: "new", updated: "changed", unchanged: "unchanged", played: "played or playing" };
const DAY = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
const DATE = new Intl.DateTimeFormat([], { ...DAY, timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat([], { ...DAY, hour: "numeric", minute: "2-digit", timeZoneName: "short" });

/** @param {ListFile} file @param {Record<string, unknown>} options @returns {Promise<Report>} */
function send({ name, bytes }, options) {
  const given = Object.entries({ name: [...name].slice(-100).join(""), ...options }).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([option, value]) => [option, String(value)]));
  const request = requester(ROOT, (url, init) => fetch(url, { ...init, body: bytes }), PATIENCE_MS);
  return request("POST", `api/fixtures?${query}`);
}

/** @param {Match} match */
function describe(match) {
  const { scheduled_at: at, status, ending, score, shootout, court, group, round } = match;
  const hasScore = status !== "scheduled" && ending !== "cancelled";
  return dotted(
    fixture(match),
    hasScore && scoreText(score) + (shootout ? ` (${scoreText(shootout)} on penalties)` : ""),
    ending,
    at && (match.date_only ? DATE : MOMENT).format(new Date(at)),
    match.postponed && "postponed",
    court && courtName(court),
    group && isolated(group.length < 3 ? `Group ${group}` : group),
    round && isolated(roundName(round)),
  );
}

/** @param {Row} row */
function rowItem({ row, action, match, was }) {
  const item = element("li", "");
  item.append(element("b", `${sentenceCase(ACTIONS[action])} `), element("small", row), element("p", describe(match)));
  if (was) item.append(element("small", `Was ${describe(was)}`));
  return item;
}

/** Such as "3 new, 1 changed, 2 skipped". @param {Report} report */
function summary({ rows, skipped }) {
  const counts = Object.entries(ACTIONS).map(([action, words]) => [rows.filter((row) => row.action === action).length, words]);
  return [...counts, [skipped, "skipped"]]
    .filter(([count]) => count)
    .map(([count, words]) => `${count.toLocaleString()} ${words}`)
    .join(", ");
}

/** Resolves when its dialog closes: to what was entered, if anything was. */
export async function uploadList() {
  const parts = fromTemplate("upload");
  const fields = fieldsOf(parts.root);
  /** What the preview shows. @type {{ file: ListFile, options: Record<string, unknown>, report: Report } | null} */
  let shown = null;
  /** @type {ListFile | null} */
  let file = null;
  /** @type {Report | undefined} */
  let entered;
  let checks = 0;

  fields.timezone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  parts.zones.append(...(Intl.supportedValuesOf?.("timeZone") ?? []).map((zone) => new Option(zone)));

  /** The server names an option as its query does, and here that is a field's label. @param {string} message */
  const labelled = (message) =>
    message.replace(/`(\w+)`/g, (whole, name) => {
      const label = fields[name]?.closest("label")?.firstChild?.textContent?.replace(/\(.*/, "").trim();
      return label ? `“${label}”` : whole;
    });

  /** @param {string} status @param {{ problems?: string[], report?: Report }} found */
  function show(status, { problems = [], report } = {}) {
    const items = (/** @type {string[]} */ lines) => lines.map((line) => element("li", labelled(line)));
    const changes = report?.rows.filter((row) => row.action === "entered" || row.was) ?? [];
    setText(parts.status, status);
    parts.problems.replaceChildren(...items(problems));
    parts.warnings.replaceChildren(...items(report?.warnings ?? []));
    parts.notes.replaceChildren(...items(report?.notes ?? []));
    parts.rows.replaceChildren(...changes.slice(0, ROWS_AT_FIRST).map(rowItem));
    parts.paper.hidden = !changes.length;
    parts.all.hidden = changes.length <= ROWS_AT_FIRST;
    parts.all.onclick = () => {
      parts.rows.append(...changes.slice(ROWS_AT_FIRST).map(rowItem));
      parts.all.hidden = true;
    };
    if (problems.some((line) => [...line.matchAll(/`(\w+)`/g)].some(([, name]) => parts.more.contains(fields[name]))))
      parts.more.setAttribute("open", "");
    setText(submit, changes.length ? `Enter ${counted(changes.length, "match", "matches")}` : "Enter");
    submit.toggleAttribute("disabled", !changes.length);
  }

  async function check() {
    const turn = ++checks;
    shown = null;
    show(file ? "Checking…" : "");
    if (!file) return;
    try {
      const { sport, competition, timezone, date, date_order, sheet, if_unsure } = fields;
      const plain = [sport, timezone, date, date_order, sheet, if_unsure].map(({ name, value }) => [name, value.trim()]);
      const options = {
        ...Object.fromEntries(plain),
        ...readFormat(fields),
        competition: typed.id(competition.value, "A competition’s id"),
      };
      const report = await send(file, { ...options, dry_run: true });
      if (turn !== checks) return;
      shown = { file, options, report };
      show(`Nothing is entered yet. The list has ${summary(report)}.`, { report });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const message = error.code === "no_answer" ? "The server did not answer. Choose the file again." : inWords(error).message;
      if (turn === checks) show("", { problems: message.split("\n") });
    }
  }

  async function choose() {
    const [chosen] = fields.file.files ?? [];
    file = null;
    await check();
    if (!chosen) return;
    if (chosen.size > MOST_BYTES)
      return show("", { problems: [`${chosen.name} is over ${MOST_BYTES >> 20} MB, which is too much for a fixture list.`] });
    // Read once, so that what is entered is what was checked, even if the file is saved again.
    const bytes = await chosen.arrayBuffer().catch(() => null);
    if (chosen !== fields.file.files?.[0]) return;
    if (!bytes) return show("", { problems: [`${chosen.name} cannot be read. Close it, and choose it again.`] });
    file = { name: chosen.name, bytes };
    await check();
  }

  parts.root.addEventListener("change", ({ target }) => (target === fields.file ? choose() : check()));
  // Choosing the same file again, once it is mended, would otherwise be no change.
  fields.file.addEventListener("click", () => {
    fields.file.value = "";
    choose();
  });

  const closed = ask({
    title: "Upload a fixture list",
    text: "A CSV file or a workbook, with the columns home and away, and any of date, time, court, venue, group, round, number and result. After an edit, upload it again.",
    fields: parts.root,
    button: "Enter",
    async act() {
      if (!shown) throw new Problem("Wait until the list has been checked.");
      try {
        entered = await send(shown.file, { ...shown.options, if_plan: shown.report.plan });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        await check();
        if (error.code === "stale") throw new Problem("The matches changed first, so nothing was entered. Look at the list again.");
        throw new Problem(labelled(inWords(error).message));
      }
    },
  });
  const submit = /** @type {HTMLElement} */ (parts.root.closest("form")?.querySelector(".primary"));
  show("");
  await closed;
  if (entered) ask({ title: "The list is entered", text: `${sentenceCase(summary(entered))}.` });
  return entered;
}
