// A court's screen, for a hall: the live match, then its result, then who is next and when.

import { delayInAddress, subject } from "./address.js";
import { announce } from "./announcer.js";
import { stayAwake } from "./awake.js";
import { resultNote, showCaption, startTime } from "./captions.js";
import { watchCourtDay } from "./court-day.js";
import { byId, partsOf, setText } from "./dom.js";
import { fitText } from "./fit.js";
import { courtName, dotted, fixture, hasScore, isolated, scoreText, sentenceCase, shootoutText } from "./format.js";
import { hasBreakChanged, matchHealth, showHealth } from "./health.js";
import { playsOf } from "./known.js";
import { showPeriods } from "./periods.js";
import { showTeams } from "./teams.js";
import { keepTime } from "./time.js";

/** @import { Match, MatchState } from "../scorewire.js" */
/** @import { Programme } from "./court-day.js" */

const { id } = subject();
const delay = delayInAddress() ?? 0;
const parts = partsOf(byId("match"));
let tick = () => {};

/** @param {Match} match */
function resultLine(match) {
  const [home, away] = match.teams.map(isolated);
  const result = hasScore(match) ? `${home} ${scoreText(match.score)} ${away} ${shootoutText(match)}` : fixture(match);
  return dotted(result.trim(), match.ending ? sentenceCase(match.ending) : "");
}

/** The foot of the screen. @param {Programme} programme */
function showAside({ last, next }) {
  const texts = { last: last ? resultLine(last) : "", next: next ? dotted(startTime(next), fixture(next)) : "" };
  byId("aside").hidden = !last && !next;
  for (const [name, text] of Object.entries(texts)) {
    byId(name).hidden = !text;
    setText(byId(`${name}-text`), text);
  }
}

/** @param {MatchState} court @param {Programme} programme */
function render(court, programme) {
  const state = { ...court, delay };
  const match = programme.shown ?? null;
  const plays = match && match === court.match ? playsOf(match, court.events) : [];

  showHealth(matchHealth(state, match), match);
  parts.root.hidden = !match;
  byId("waiting").hidden = Boolean(match) || state.connection !== "live";
  showAside(programme);
  if (match) {
    showTeams(parts, match, court.fresh);
    showPeriods(match, plays);
    setText(parts.note, resultNote(match));
  }
  // A time gains or loses its day at midnight.
  const times = () => [match, programme.next].map((each) => each && startTime(each)).join();
  const timesShown = times();
  tick = () => {
    if (hasBreakChanged(state, match) || times() !== timesShown) return render({ ...court, fresh: false }, programme);
    if (match) showCaption(match, plays, state);
  };
  tick();
  fitText();
  announce(court.match ? [court.match] : [], court.fresh);
}

setText(byId("court"), courtName(id));
document.title = `${courtName(id)} · scorewire`;
const followDay = watchCourtDay(id, delay, render);
keepTime(() => {
  followDay();
  tick();
});
stayAwake(byId("sleepy"));
