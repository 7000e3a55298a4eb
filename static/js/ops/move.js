// Moving a game to the match that it belongs to, and delaying a court.

import { startTime } from "../captions.js";
import { timeOf } from "../days.js";
import { element, fromTemplate, keyedList, setText } from "../dom.js";
import { courtName, hasScore, scoreText } from "../format.js";
import { newKey } from "../http.js";
import { serverNow } from "../time.js";
import { call, Problem } from "./api.js";
import { fieldsOf, onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { deleted, findMatch, known, learn, nameOf } from "./known.js";
import * as typed from "./typed.js";
import { counted, matchName } from "./words.js";
import { write } from "./writes.js";

/** @import { Alert, Match } from "../../scorewire.js" */

const MOST_CHOICES = 100;
const MOST_MINUTES = 720;

/** @param {Element} form @param {Match} match @param {string | undefined} to @param {string} [note] */
const move = (form, match, to, note) =>
  // If another person has moved a game here meanwhile, it is not the one that was meant.
  write(form, match, { label: "Move the game", call: { method: "POST", path: "/move", body: { to, note } }, seen: { start_order: match.start_order } });

/** @param {Match} match */
const choiceText = (match) =>
  [matchName(match), startTime(match), match.court && courtName(match.court), hasScore(match) && `${scoreText(match.score)}: they change places`]
    .filter(Boolean)
    .join(", ");

/** @param {Match} match */
export function askToMove(match) {
  const { root } = fromTemplate("move-fields");
  const away = (/** @type {Match} */ other) => Math.min(Math.abs(timeOf(other) - serverNow()), Number.MAX_VALUE);
  const others = [...known.values()]
    .filter((other) => other.id !== match.id && other.sport === match.sport && !other.confirmed && !deleted.has(other.id))
    .sort((a, b) => Number(b.court === match.court) - Number(a.court === match.court) || away(a) - away(b));
  const isEmpty = !match.score.some(Boolean);
  const none = isEmpty ? "Nowhere: it has no play" : "A new unnamed match";
  const options = others.slice(0, MOST_CHOICES).map((other) => new Option(choiceText(other), other.id));
  fieldsOf(root).to.append(new Option(none, ""), ...options);
  return ask({
    title: `Move the game off ${matchName(match)}`,
    text: "Its plays, items and feed go with it. A named match is then a fixture again, and an unnamed one is deleted.",
    fields: root,
    noted: true,
    button: "Move",
    async act({ to }, note, form) {
      location.hash = `row-${(await move(form, match, to.value || undefined, note)).id}`;
    },
  });
}

/** A button for each of the other matches that an alert's game may belong to. @param {HTMLElement} holder @param {Element} form */
export function candidatesOfAlert(holder, form) {
  const showButtons = keyedList(holder, (/** @type {{ id: string, from: string }} */ { id, from }) => {
    const button = element("button", "");
    onPress(button, async () => move(form, await findMatch(from), id));
    return { root: button, update: () => void setText(button, `Move to ${[nameOf(id), known.has(id) && startTime(/** @type {Match} */ (known.get(id)))].filter(Boolean).join(", ")}`) };
  });
  /** @param {Alert} alert */
  return ({ match, candidates = [], cleared_at }) => {
    const open = cleared_at ? [] : candidates.filter((id) => !deleted.has(id));
    holder.hidden = !open.length;
    showButtons(open.map((id) => ({ id, from: match })));
  };
}

/** @param {string} court */
export function askToDelay(court) {
  /** With one key for each amount, pressing again after a lost answer delays only once. @type {Record<number, string>} */
  const keys = {};
  return ask({
    title: `Delay ${courtName(court)}`,
    text: "This moves its fixtures that are due, and the rest of its day.",
    fields: fromTemplate("delay-fields").root,
    noted: true,
    button: "Delay",
    async act({ minutes, earlier }, note) {
      const seconds = 60 * typed.wholeNumber(minutes.value, "The number of minutes", 1, MOST_MINUTES) * (earlier.checked ? -1 : 1);
      /** @type {{ matches: Match[] }} */
      const { matches } = await call("POST", `api/courts/${court}/delay`, { seconds, note }, (keys[seconds] ??= newKey()));
      if (!matches.length) throw new Problem("No fixture with a time is due on this court, so none was moved.");
      learn(matches);
      ask({ title: `Moved ${counted(matches.length, "fixture")}`, text: matches.map((match) => `${matchName(match)}: ${startTime(match)}.`).join(" ") });
    },
  });
}

/** Names a fixture that needs the same court, or one of its teams, at the same time. @param {Match} match */
export function clashText(match) {
  const isBooked = (/** @type {Match} */ one) => one.status === "scheduled" && one.scheduled_at && !one.date_only && !one.postponed;
  const names = (/** @type {Match} */ one) => one.teams.map((team) => `${one.sport} ${team.toLowerCase()}`).filter((name) => !name.endsWith(" tbd"));
  const other = [...known.values()].find(
    (one) =>
      one.id !== match.id && !deleted.has(one.id) && isBooked(one) && isBooked(match) && timeOf(one) === timeOf(match) &&
      ((match.court && one.court === match.court) || names(one).some((name) => names(match).includes(name))),
  );
  return other ? `It clashes with ${matchName(other)}, which has its court or one of its teams at that time.` : "";
}
