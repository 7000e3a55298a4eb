// A match as a card, and titled lists of cards. The board and the pages of competitions and teams share them.

import { placeOf, resultNote, scorersClock } from "./captions.js";
import { momentText } from "./clock.js";
import { dayAndTime, dayOf } from "./days.js";
import { fromTemplate, keyedList, setText } from "./dom.js";
import { dotted, roundName, sentenceCase } from "./format.js";
import { hasBreakChanged, healthLabel, matchHealth } from "./health.js";
import { isTeam, linkTeams, pageAddress } from "./links.js";
import { showTeams } from "./teams.js";

/** @import { Match, State } from "../scorewire.js" */
/**
 * What a page knows as it draws. `fresh`: changes are worth an animation. `ticks` gathers what moves the running clocks on.
 * @typedef {{ state: State & { delay: number }, today: number, fresh: boolean, ticks: (() => void)[] }} Scene
 * `day`: one that the list's title names, so its cards need not. `more` lengthens the list.
 * @typedef {{ id: string, title: string, matches: readonly Match[], day?: number, csv?: string, more?: () => void, uncounted?: boolean }} Section
 */

/** @param {Match} match @param {Scene} scene @param {number} [day] */
function timeText(match, { state, today }, day) {
  if (match.status === "finished" && dayOf(match) === day) return "";
  if (match.status !== "live") return dayAndTime(match, today, day).replaceAll(" ", "\u00a0");
  if (match.clock) return scorersClock(match, state);
  return match.elapsed && !match.untimed ? momentText(match, match) : "";
}

/** @param {Match} match */
const stageOf = ({ group, round, knockout }) => (!knockout && group) || roundName(round ?? "");

/** A card in a bracket leaves out the round, which its column names. */
export function card(inBracket = false) {
  const parts = fromTemplate("card");
  /** @param {Match} match @param {Scene} scene @param {number} [day] */
  function update(match, scene, day) {
    showTeams(parts, match, scene.fresh, { apart: false });
    linkTeams(parts, match, scene.state.delay);
    for (const side of [0, 1]) {
      parts[`crest${side + 1}`].classList.toggle("open", Boolean(match.competition) && !isTeam(match, side));
    }
    parts.link.setAttribute("href", pageAddress(`matches/${match.id}`, scene.state.delay));
    parts.link.title = match.teams.join(" v ");
    function showState() {
      const health = match.status === "live" ? matchHealth(scene.state, match) : match.status;
      parts.root.dataset.health = health;
      const label = healthLabel(health, match);
      // In a bracket, "Final" would be read as the round. The number is shown, since "Winner 49" refers to it.
      const isPlain = inBracket && ["Final", "Coming up"].includes(label);
      const number = inBracket && match.number != null ? `Match ${match.number}` : "";
      setText(parts.health, isPlain ? number : dotted(number, label));
    }
    showState();
    const place = placeOf(match) || (match.status !== "live" && !match.competition && sentenceCase(match.sport));
    const details = () => dotted(resultNote(match), !inBracket && stageOf(match), place, timeText(match, scene, day));
    const tick = () => setText(parts.detail, (inBracket && match.status === "finished" && resultNote(match)) || details());
    tick();
    if (match.clock?.since) scene.ticks.push(tick);
    if (match.status === "live" && match.format) scene.ticks.push(() => hasBreakChanged(scene.state, match) && showState());
  }
  return { root: parts.root, update };
}

function section() {
  const parts = fromTemplate("list");
  const showCards = keyedList(parts.cards, () => card());
  /** @param {Section} section @param {Scene} scene */
  function update({ id, title, matches, day, csv, more, uncounted }, scene) {
    parts.root.id = id;
    setText(parts.title, title);
    setText(parts.count, uncounted ? "" : `${matches.length}${more ? "+" : ""}`);
    parts.csv.hidden = !csv;
    if (csv) parts.csv.setAttribute("href", csv);
    parts.more.hidden = !more;
    parts.more.onclick = more ?? null;
    showCards(matches, scene, day);
  }
  return { root: parts.root, update };
}

/** A list of sections that leaves out the empty ones. @param {Element} parent @returns {(sections: Section[], scene: Scene) => void} */
export function sectionList(parent) {
  const show = keyedList(parent, section);
  return (sections, scene) => show(sections.filter(({ matches }) => matches.length), scene);
}

/** The first so many matches, with a way to more if there are any. @param {Match[]} matches @param {number} count @param {() => void} more */
export const firstOf = (matches, count, more) => ({ matches: matches.slice(0, count), more: matches.length > count ? more : undefined });
