// The alerts: the open ones first, and among them those that nobody has acknowledged.

import { byId, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { isolated, sentenceCase, shortName, when } from "../format.js";
import { serverNow } from "../time.js";
import { call, codeOf } from "./api.js";
import { linkTo, onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { holdWhileInUse } from "./hold.js";
import { deleted, findMatch, known, nameOf } from "./known.js";
import { split } from "./life.js";
import { candidatesOfAlert } from "./move.js";
import { soundControl } from "./sound.js";
import { sourcesOfAlert } from "./sources.js";
import { counted, kindsText } from "./words.js";
import { correct } from "./writes.js";

/** @import { Alert } from "../../scorewire.js" */

const MOST_OPEN = 200;
const MOST_CLEARED = 30;
const REMIND_MS = 60_000;
/** A storm of alerts makes one sound. */
const REST_MS = 2_000;

const parts = partsOf(byId("alerts"));
const isHeld = holdWhileInUse(parts.open);
const showOpen = keyedList(parts.open, alertRow);
const showCleared = keyedList(parts.cleared, alertRow);
const sound = soundControl(parts.sound);
/** @type {readonly Alert[]} */
let alerts = [];
/** @type {string[]} */
let openIds = [];
/** @type {Set<string>} */
let heard = new Set();
let soundedAt = -Infinity;
/** @type {Map<string, Alert>} */
let openByMatch = new Map();

/** @param {Alert} alert */
const titleOf = ({ kind, source }) => sentenceCase(kind) + (source ? ` (${source})` : "");

/** Acknowledges only `chosen`, and no alert that opens while the dialog is up. @param {Alert[]} chosen */
function acknowledge(chosen) {
  const [first] = chosen;
  /** @type {Record<string, number>} */
  const kinds = {};
  for (const { kind } of chosen) kinds[kind] = (kinds[kind] ?? 0) + 1;
  const isOne = chosen.length === 1;
  const settles = first.at_stake ? "Acknowledging says that what is shown is right, and clears this. " : "";
  ask({
    title: isOne ? `${titleOf(first)}: ${nameOf(first.match)}` : `Acknowledge ${counted(chosen.length, "alert")}`,
    text: `${isOne ? first.message : `${kindsText(kinds)}.`} ${settles}The next shift sees your name and your note.`,
    noted: true,
    button: "Acknowledge",
    async act(_, note) {
      for (const { id } of chosen) {
        // Skip an alert that somebody else has acknowledged meanwhile, so that their note stands.
        if (!isOne && alerts.find((alert) => alert.id === id)?.ack) continue;
        await call("POST", `api/alerts/${encodeURIComponent(id)}/ack`, { note }).catch((error) => {
          if (isOne || codeOf(error) !== "not_found") throw error;
        });
      }
    },
  });
}

/** Moves the score as it would stand had the server guessed the other way. @param {Element} form @param {Alert} alert */
async function reverseGuess(form, alert) {
  const match = await findMatch(alert.match);
  const { team = 0, points = 0 } = alert.remedy ?? {};
  const seen = match.score.map((total, side) => (side === team - 1 ? total : null));
  const body = { score: seen.map((total) => (total === null ? null : total + points)), awaited: false };
  await correct(form, match, { label: remedyText(alert), call: { method: "PUT", path: "/score", body }, seen: { score: seen } });
}

/** @param {Alert} alert */
function remedyText({ match: id, remedy }) {
  const match = known.get(id);
  if (!match || !remedy) return "";
  const team = isolated(shortName(match, remedy.team - 1));
  return remedy.points > 0 ? `Add ${remedy.points} for ${team}` : `Take ${-remedy.points} off ${team}`;
}

function alertRow() {
  const row = fromTemplate("alert");
  /** @type {Alert} */
  let shown;
  row.ack.addEventListener("click", () => acknowledge([shown]));
  const showCandidates = candidatesOfAlert(row.candidates, row.root);
  onPress(row.split, async () => void split(await findMatch(shown.match)));
  const showSources = sourcesOfAlert(row.sources);
  onPress(row.remedy, () => reverseGuess(row.root, shown));
  /** @param {Alert} alert */
  function update(alert) {
    shown = alert;
    const { ack, opened_at, cleared_at } = alert;
    const time = (/** @type {string} */ at) => when(at, serverNow());
    const span = cleared_at ? `${time(opened_at)}, cleared ${time(cleared_at)}` : `since ${time(opened_at)}`;
    row.root.dataset.state = cleared_at ? "cleared" : ack ? "acknowledged" : "open";
    setText(row.kind, sentenceCase(alert.kind));
    setText(row.span, span);
    setText(row.match, nameOf(alert.match));
    linkTo(row.match, `#row-${alert.match}`);
    setText(row.message, alert.message);
    const seen = (alert.acks?.length ? alert.acks : ack ? [ack] : []).map(
      ({ by, at, note }) => `Acknowledged by ${by}, ${time(at)}${note ? `: “${isolated(note)}”` : "."}`,
    );
    setText(row.seen, seen.join(" "));
    setText(row.remedy, remedyText(alert));
    row.remedies.hidden = !remedyText(alert) || Boolean(cleared_at);
    showSources(alert);
    showCandidates(alert);
    row.splitting.hidden = alert.kind !== "other_match" || Boolean(cleared_at);
    row.ack.hidden = Boolean(ack);
  }
  return { root: row.root, update };
}

/** The open alerts that nobody has acknowledged. */
export const unacknowledged = () => alerts.filter((alert) => !alert.cleared_at && !alert.ack);

/** The alerts that "Acknowledge all" covers. One that puts a result at stake must be acknowledged alone. */
const routine = () => unacknowledged().filter((alert) => !alert.at_stake);

/** A match's open alert, if it has one. `faulty` has a column of its own. @param {string} id */
export const alertOf = (id) => openByMatch.get(id);

function ring() {
  const ids = unacknowledged().map((alert) => alert.id);
  const rest = ids.some((id) => !heard.has(id)) ? REST_MS : REMIND_MS;
  if (!ids.length || performance.now() - soundedAt < rest) return;
  [heard, soundedAt] = [new Set(ids), performance.now()];
  sound();
}

/** Also call this now and then, with no argument: a hold may have ended, or a reminder be due. */
export function showAlerts(latest = alerts) {
  alerts = latest.filter((alert) => !deleted.has(alert.match));
  const byKey = new Map(alerts.map((alert) => [alert.id, alert]));
  const open = alerts.filter((alert) => !alert.cleared_at);
  open.sort(
    (a, b) => Number(Boolean(a.ack)) - Number(Boolean(b.ack)) || Date.parse(b.opened_at) - Date.parse(a.opened_at),
  );
  openByMatch = new Map(open.flatMap((alert) => (alert.kind === "faulty" ? [] : [[alert.match, alert]])));
  const wanted = open.slice(0, MOST_OPEN).map((alert) => alert.id);
  openIds = isHeld() ? [...new Set([...openIds, ...wanted])] : wanted;
  showOpen(openIds.flatMap((id) => byKey.get(id) ?? []));

  const cleared = alerts.filter((alert) => alert.cleared_at && !openIds.includes(alert.id));
  cleared.sort((a, b) => Date.parse(b.cleared_at ?? "") - Date.parse(a.cleared_at ?? ""));
  showCleared(parts.past.hasAttribute("open") ? cleared.slice(0, MOST_CLEARED) : []);
  setText(parts.pastCount, `${cleared.length} cleared`);
  parts.past.hidden = !cleared.length;
  parts.list.hidden = !alerts.length;
  parts.root.classList.toggle("busy", openIds.length > 0 || parts.past.hasAttribute("open"));
  setText(parts.count, open.length ? `${open.length} open` : "none open");
  setText(byId("alert-count"), unacknowledged().length || "");
  parts.ackAll.hidden = routine().length < 2;
  ring();
}

parts.ackAll.addEventListener("click", () => acknowledge(routine()));
parts.past.addEventListener("toggle", () => showAlerts());
