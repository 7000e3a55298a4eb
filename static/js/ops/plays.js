// A match's plays, each of which can be changed or struck.

import { fromTemplate, keyedList, setText } from "../dom.js";
import { isolated, scoreText, sentenceCase, shortName } from "../format.js";
import { rulesOf } from "../sports.js";
import { Problem } from "./api.js";
import { fieldsOf, onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { awaitedChoice, confirmUnlikely } from "./questions.js";
import { mayCorrect } from "./session.js";
import * as typed from "./typed.js";
import { matchName } from "./words.js";
import { correct } from "./writes.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */
/** @import { Fields } from "./controls.js" */

/** @param {Match} match @param {MatchEvent} event */
function timeOf(match, event) {
  const time = typed.asTyped(match, event);
  return time && `${event.origin === "inferred" ? "≈" : ""}${time}${rulesOf(match).stoppageTime ? "′" : ""}`;
}

/** @param {Match} match @param {MatchEvent} event */
function playName(match, event) {
  const time = timeOf(match, event);
  const team = isolated(match.teams[event.team - 1]);
  return `${team} +${event.points}${time && ` at ${time}`}, to ${scoreText(event.score)}`;
}

/** @param {Match} match @param {MatchEvent} [event] */
function playFields(match, event) {
  const parts = fromTemplate("play-fields");
  const { team, points, clock } = fieldsOf(parts.root);
  setText(parts.team1, match.teams[0]);
  setText(parts.team2, match.teams[1]);
  setText(parts.unit, sentenceCase(`${rulesOf(match).unit}s`));
  team.value = String(event?.team ?? 1);
  points.value = String(event?.points ?? rulesOf(match).usualPoints);
  clock.value = event ? typed.asTyped(match, event) : "";
  clock.placeholder = event ? "" : "now";
  return parts.root;
}

/** @param {Match} match @param {Fields} fields */
const readPlay = (match, { team, points, clock }) => ({
  team: Number(team.value),
  points: typed.wholeNumber(points.value, "What a play scores", 1, rulesOf(match).highestScore),
  ...typed.moment(clock.value),
});

/** @param {Match} match */
function addPlay(match) {
  const [fields, choice] = [playFields(match), awaitedChoice(match)];
  fields.append(choice?.root ?? "");
  return ask({
    title: `Add a play to ${matchName(match)}`,
    text: "For a play that was missed earlier, give the time played since the match’s start.",
    fields,
    noted: true,
    button: "Add",
    async act(values, note, form) {
      const body = { ...readPlay(match, values), awaited: choice?.awaited(), note };
      await confirmUnlikely(match, body);
      return correct(form, match, { label: "Add a play", call: { method: "POST", path: "/events", body } });
    },
  });
}

/**
 * Sends only what was changed here, so that another person's change stays.
 * @param {Match} match @param {MatchEvent} event
 */
function changePlay(match, event) {
  return ask({
    title: `Change ${playName(match, event)}`,
    fields: playFields(match, event),
    noted: true,
    button: "Save",
    async act(fields, note, form) {
      const { team, points, ...moment } = readPlay(match, fields);
      const isRetimed = fields.clock.value.trim() !== typed.asTyped(match, event);
      if (isRetimed && moment.elapsed === undefined)
        throw new Problem("A play’s time can be changed, but not taken away.");
      const changes = {
        ...(team !== event.team && { team }),
        ...(points !== event.points && { points }),
        ...(isRetimed && moment),
      };
      if (!Object.keys(changes).length) throw new Problem("Nothing is changed yet.");
      await confirmUnlikely(match, changes);
      const call = { method: "PATCH", path: `/events/${event.id}`, body: { ...changes, note } };
      return correct(form, match, { label: `Change ${playName(match, event)}`, call });
    },
  });
}

/** @param {Match} match @param {MatchEvent} event */
function strikePlay(match, event) {
  return ask({
    title: `Strike ${playName(match, event)}?`,
    text: "The other plays stay. Undo brings it back.",
    noted: true,
    button: "Strike",
    act(_, note, form) {
      const path = `/events/${event.id}${typed.noteQuery(note)}`;
      return correct(form, match, { label: `Strike ${playName(match, event)}`, call: { method: "DELETE", path } });
    },
  });
}

function playRow() {
  const parts = fromTemplate("play");
  /** @type {[Match, MatchEvent]} */
  let shown;
  parts.change.addEventListener("click", () => changePlay(...shown));
  parts.strike.addEventListener("click", () => strikePlay(...shown));
  /** @param {MatchEvent} event @param {Match} match */
  function update(event, match) {
    shown = [match, event];
    setText(parts.time, timeOf(match, event));
    setText(parts.team, shortName(match, event.team - 1));
    setText(parts.points, `+${event.points}`);
    setText(parts.origin, event.origin === "feed" || !rulesOf(match).hasFeed ? "" : event.origin);
    setText(parts.score, scoreText(event.score));
    for (const button of [parts.change, parts.strike]) {
      button.hidden = !mayCorrect(match);
      button.setAttribute("aria-label", `${button.textContent} ${playName(match, event)}`);
    }
  }
  return { root: parts.root, update };
}

/** @type {import("./editor.js").Part} */
export function playList(parts, latest) {
  const showPlays = keyedList(parts.plays, playRow);
  /** What the list was last drawn from, so that a tick of the clock redraws nothing. */
  let drawn = { events: /** @type {unknown} */ (null), seq: 0, may: false };

  onPress(parts.add, () => void addPlay(latest()));

  return ({ match, events }) => {
    const may = mayCorrect(match);
    parts.add.hidden = !may;
    parts.plays.setAttribute("aria-busy", String(!events));
    if (!events || (drawn.events === events && drawn.seq === match.seq && drawn.may === may)) return;
    drawn = { events, seq: match.seq, may };
    showPlays([...events].reverse(), match);
    parts.noPlays.hidden = events.length > 0;
  };
}
