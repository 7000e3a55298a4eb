// What an anomaly opens to: the item's bit fields, the items around it, and what the engine did.

import { element, fromTemplate, keyedList, setText } from "../dom.js";
import { clock, scoreText, sentenceCase } from "../format.js";
import { call } from "./api.js";

const AROUND = 2;
const REPEATS = 12;
const FIELDS = [
  { name: "elapsed", label: "Clock", shift: 19, width: 12, read: clock },
  { name: "total1", label: "Total 1", shift: 11, width: 8, read: Number },
  { name: "total2", label: "Total 2", shift: 3, width: 8, read: Number },
  { name: "team", label: "Team", shift: 2, width: 1, read: (bit) => bit + 1 },
  { name: "points", label: "Points", shift: 0, width: 2, read: Number },
];

export const timeOf = (anomaly) => new Date(anomaly.at).toTimeString().slice(0, 8);

/** The fields of an item that the server could decode. It may have come in quotes. */
function fieldsOf(item) {
  const word = parseInt(item.match(/(0x)?[\da-f]+/i)[0], 16);
  return FIELDS.map((field) => {
    const value = (word >> field.shift) & (2 ** field.width - 1);
    return { ...field, bits: value.toString(2).padStart(field.width, "0"), value: field.read(value) };
  });
}

function fieldCell({ name, label, bits, value }, suspects = []) {
  const cell = fromTemplate("field");
  setText(cell.label, label);
  setText(cell.bits, bits);
  setText(cell.value, value);
  cell.suspect.hidden = !suspects.includes(name);
  cell.root.classList.toggle("suspect", suspects.includes(name));
  return cell.root;
}

function itemRow({ n, item, verdict, reason }, current) {
  let reading = "";
  if (verdict !== "invalid") {
    const [time, total1, total2, team, points] = fieldsOf(item).map((field) => field.value);
    reading = `${time} T${team} +${points} ${scoreText([total1, total2])}`;
  }
  const row = element("tr", "", n === current ? "current" : "");
  row.append(...[n, item, reading, sentenceCase(reason ?? verdict)].map((text) => element("td", text)));
  return row;
}

export function inspector() {
  const parts = fromTemplate("inspector");
  const showRepeats = keyedList(parts.repeats, repeatButton);
  let repeats, chosen;

  function repeatButton(anomaly) {
    const root = element("button", anomaly.n ? `#${anomaly.n}` : timeOf(anomaly));
    root.addEventListener("click", () => choose(anomaly));
    return { root, update: () => (root.ariaPressed = String(anomaly.id === chosen.id)) };
  }

  async function choose(anomaly) {
    const { match, kind, n, item, suspect } = (chosen = anomaly);
    const fields = n && kind !== "malformed" && /[\da-f]/i.test(item) ? fieldsOf(item) : [];
    showRepeats(repeats.length > 1 ? repeats.slice(0, REPEATS) : []);
    parts.fields.replaceChildren(...fields.map((field) => fieldCell(field, suspect)));
    setText(parts.outcome, anomaly.message);
    parts.around.hidden = !n;
    if (!n) return;
    const after = Math.max(0, n - AROUND - 1);
    try {
      const { items } = await call("GET", `api/matches/${match}/items?after=${after}&limit=${n + AROUND - after}`);
      if (chosen === anomaly) showItems(items, n);
    } catch (error) {
      setText(parts.outcome, `${anomaly.message} (${error.message})`);
    }
  }

  function showItems(items, n) {
    parts.items.replaceChildren(...items.map((result) => itemRow(result, n)));
    // A later item may have changed the engine's mind since the anomaly was raised.
    const today = items.find((result) => result.n === n);
    if (today) setText(parts.outcome, `${sentenceCase(today.verdict)}. ${today.message}`);
  }

  /** `anomalies` are a group's, the latest first. */
  function open(anomalies) {
    // An item that was judged again has several anomalies, and one outcome today.
    repeats = anomalies.filter(({ n }, index) => !n || anomalies.findIndex((other) => other.n === n) === index);
    choose(anomalies[0]);
  }
  return { root: parts.root, open };
}
