// What an anomaly opens to: the item's bit fields, the items around it, and what the engine did.

import { element, fromTemplate, keyedList, setText } from "../dom.js";
import { clock, sentenceCase } from "../format.js";
import { call, oneAtATime } from "./api.js";
import { setPressed } from "./controls.js";
import { exactTime } from "./words.js";

/** @import { Anomaly } from "../../scorewire.js" */
/** @import { Result } from "./api.js" */

const AROUND = 2;
const REPEATS = 12;
const REREAD_MS = 900;
const FIELDS = [
  { name: "elapsed", label: "Clock", shift: 19, width: 12, read: clock },
  { name: "total1", label: "Total 1", shift: 11, width: 8, read: Number },
  { name: "total2", label: "Total 2", shift: 3, width: 8, read: Number },
  { name: "team", label: "Team", shift: 2, width: 1, read: (/** @type {number} */ bit) => bit + 1 },
  { name: "points", label: "Points", shift: 0, width: 2, read: Number },
];

/** The fields of an item that the server could decode. It may have come in quotes. @param {string} item */
function fieldsOf(item) {
  const word = parseInt(item.match(/(0x)?[\da-f]+/i)?.[0] ?? "", 16);
  return FIELDS.map((field) => {
    const value = (word >> field.shift) & (2 ** field.width - 1);
    return { ...field, bits: value.toString(2).padStart(field.width, "0"), value: field.read(value) };
  });
}

/** @param {ReturnType<typeof fieldsOf>[number]} field @param {readonly string[]} suspects */
function fieldCell({ name, label, bits, value }, suspects = []) {
  const cell = fromTemplate("field");
  setText(cell.label, label);
  setText(cell.bits, bits);
  setText(cell.value, value);
  cell.suspect.hidden = !suspects.includes(name);
  cell.root.classList.toggle("suspect", suspects.includes(name));
  return cell.root;
}

/** @param {Result} result @param {number} current */
function itemRow({ n, item, verdict, reason }, current) {
  let reading = "";
  if (verdict !== "invalid") {
    const [time, total1, total2, team, points] = fieldsOf(item).map((field) => field.value);
    reading = `${time} T${team} +${points} ${total1}–${total2}`;
  }
  const row = element("tr", "", n === current ? "current" : "");
  row.append(...[n, item, reading, sentenceCase(reason ?? verdict)].map((text) => element("td", text)));
  return row;
}

/** @param {(anomaly: Anomaly, message: string, isOverturned?: boolean) => void} showHeading */
export function inspector(showHeading) {
  const parts = fromTemplate("inspector");
  const showRepeats = keyedList(parts.repeats, repeatButton);
  /** @type {Anomaly[]} */
  let repeats = [];
  /** @type {Anomaly} */
  let chosen;
  let read = { at: -Infinity, json: "" };

  /** @param {Anomaly} anomaly */
  function repeatButton(anomaly) {
    const root = element("button", anomaly.n ? `#${anomaly.n}` : exactTime(anomaly.at));
    root.addEventListener("click", () => choose(anomaly));
    return { root, update: () => setPressed(root, anomaly.id === chosen.id) };
  }

  /** A later item may change the engine's mind at any time, so the items are read again and again. */
  const readItems = oneAtATime(async () => {
    const anomaly = chosen;
    const { match, n } = anomaly;
    if (!n) return;
    const after = Math.max(0, n - AROUND - 1);
    read.at = performance.now();
    try {
      const { items } = await call("GET", `api/matches/${match}/items?after=${after}&limit=${n + AROUND - after}`);
      if (chosen === anomaly && parts.root.isConnected && read.json !== JSON.stringify(items)) showItems(items, n);
    } catch (error) {
      if (!read.json && error instanceof Error) setText(parts.outcome, `${chosen.message} (${error.message})`);
    }
  });

  /** @param {Result[]} items @param {number} n */
  function showItems(items, n) {
    read.json = JSON.stringify(items);
    parts.items.replaceChildren(...items.map((result) => itemRow(result, n)));
    const today = items.find((result) => result.n === n);
    // Older stores have `overruled` anomalies. They are about a set score, so the item's verdict does not apply.
    if (!today || chosen.kind === "overruled") return;
    const isOverturned = today.reason !== chosen.kind;
    showFields(isOverturned ? [] : chosen.suspect);
    setText(parts.outcome, `${isOverturned ? "Judged again: " : ""}${sentenceCase(today.verdict)}. ${today.message}`);
    showHeading(chosen, today.message, isOverturned);
  }

  /** @param {Anomaly["suspect"]} suspects */
  function showFields(suspects) {
    const { n, kind, item } = chosen;
    const fields = n && item && kind !== "malformed" && /[\da-f]/i.test(item) ? fieldsOf(item) : [];
    parts.fields.replaceChildren(...fields.map((field) => fieldCell(field, suspects)));
  }

  /** @param {Anomaly} anomaly */
  function choose(anomaly) {
    chosen = anomaly;
    read = { at: -Infinity, json: "" };
    showRepeats(repeats.length > 1 ? repeats.slice(0, REPEATS) : []);
    showFields(anomaly.suspect);
    showHeading(anomaly, anomaly.message);
    setText(parts.outcome, anomaly.message);
    parts.items.replaceChildren();
    parts.around.hidden = !anomaly.n;
    readItems();
  }

  /** @param {Anomaly[]} anomalies The row's anomalies, the latest first. */
  function update(anomalies) {
    if (anomalies[0].id === repeats[0]?.id) return void (performance.now() - read.at > REREAD_MS && readItems());
    // An item that was judged again has several anomalies, and one outcome today.
    repeats = anomalies.filter(({ n }, index) => !n || anomalies.findIndex((other) => other.n === n) === index);
    choose(anomalies[0]);
  }
  return { root: parts.root, update };
}
