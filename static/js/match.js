// The match page: the score, the last plays and the lead.

import { watchMatch } from "../scorewire.js";
import { ROOT, subject } from "./address.js";
import { announce } from "./announcer.js";
import { placeOf, resultNote, showCaption } from "./captions.js";
import { showChart } from "./chart.js";
import { watchWithDelay } from "./delay.js";
import { byId, partsOf, setText } from "./dom.js";
import { fitText } from "./fit.js";
import { dotted, fixture, hasScore, isAwarded, isolated, scoreText, sentenceCase, shortName } from "./format.js";
import { hasBreakChanged, healthLabel, matchHealth, showHealth } from "./health.js";
import { playsOf } from "./known.js";
import { linkTeams, pageAddress } from "./links.js";
import { watchOptions } from "./opening.js";
import { showPeriods } from "./periods.js";
import { showPlays } from "./plays.js";
import { showTeams } from "./teams.js";
import { keepTime } from "./time.js";

/** @import { Match, MatchState } from "../scorewire.js" */
/** @typedef {MatchState & { delay: number }} Shown */

const { id } = subject();
const parts = partsOf(byId("match"));
/** @type {Map<string, string>} */
const competitionNames = new Map();
/** @type {Shown | undefined} */
let shown;
let removed = false;
let tick = () => {};

/** @param {Match | null} match @param {string} health */
function title(match, health) {
  if (!match) return `${id} · scorewire`;
  const [home, away] = [0, 1].map((side) => isolated(shortName(match, side)));
  const score = hasScore(match) ? `${home} ${scoreText(match.score)} ${away}` : fixture(match);
  return health === "live" ? `${score} · scorewire` : `${healthLabel(health, match)} · ${score}`;
}

/** @param {Match} match */
const dateOf = ({ scheduled_at, started_at, date_only }) =>
  new Date(scheduled_at ?? started_at).toLocaleDateString([], { dateStyle: "full", timeZone: date_only ? "UTC" : undefined });

/** @param {Match} match @param {number} delay */
function showCompetition({ competition, group, round, knockout }, delay) {
  parts.competition.hidden = !competition;
  if (!competition) return;
  if (!competitionNames.has(competition)) {
    competitionNames.set(competition, competition);
    fetch(new URL(`api/competitions/${competition}`, ROOT).href)
      .then(async (answer) => competitionNames.set(competition, (await answer.json()).name ?? competition))
      .then(() => shown && render({ ...shown, fresh: false }), () => {});
  }
  setText(parts.competition, dotted(competitionNames.get(competition), (knockout ? round : group) ?? ""));
  parts.competition.setAttribute("href", pageAddress(`competitions/${competition}`, delay));
}

/** @param {Match} match @param {Shown} state */
function showMatch(match, state) {
  const plays = playsOf(match, state.events);
  showTeams(parts, match, state.fresh, { longest: Infinity });
  linkTeams(parts, match, state.delay);
  showCompetition(match, state.delay);
  setText(parts.sport, dotted(sentenceCase(match.sport), placeOf(match)));
  setText(parts.note, dotted(resultNote(match), match.status === "finished" && dateOf(match)));
  // A result from a fixture list has only its totals.
  const isBare = match.status === "finished" && plays.length > 0 && plays.every((play) => play.gap && !play.timed && play.origin === "manual");
  byId("story").hidden = isAwarded(match) || !hasScore(match) || isBare;
  showPeriods(match, plays);
  showPlays(match, plays, state.fresh);
  showChart(match, plays);
  fitText();
  tick = () => {
    if (hasBreakChanged(state, match)) return render({ ...state, fresh: false });
    showCaption(match, plays, state);
  };
  tick();
}

/** @param {Shown} state */
function render(state) {
  const { match, message, delay } = (shown = state);
  if (message) removed = !match && message.seq > 0;
  const health = matchHealth(state, match).replace("waiting", removed ? "removed" : "waiting");
  showHealth(health, match);
  document.title = title(match, health);
  byId("overlay-link").setAttribute("href", pageAddress(`matches/${id}/overlay`, delay));
  byId("court-link").setAttribute("href", pageAddress(`courts/${match?.court}`, delay));
  byId("court-link").hidden = !match?.court;
  byId("waiting").hidden = health !== "waiting";
  byId("removed").hidden = !removed;
  byId("behind").hidden = !delay;
  parts.root.hidden = !match;
  setText(parts.status, healthLabel(health, match));
  if (match) showMatch(match, state);
  announce(match && match.status !== "scheduled" ? [match] : [], state.fresh);
}

setText(byId("match-id"), id);
watchWithDelay((onChange, { delay }) => watchMatch(id, onChange, watchOptions("match", delay)), render);
keepTime(() => tick());
