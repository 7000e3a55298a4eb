// A court's screen, for a hall: the live match, then its result, then who is next and when.

import { watchCourt, watchMatches } from "../scorewire.js";
import { delayInAddress, subject } from "./address.js";
import { announce } from "./announcer.js";
import { stayAwake } from "./awake.js";
import { dotted, playClock, resultNote, scorersClock, startTime } from "./captions.js";
import { byTime } from "./days.js";
import { byId, partsOf, setText } from "./dom.js";
import { fitText } from "./fit.js";
import { courtName, fixture, hasScore, isolated, scoreText, sentenceCase, shootoutText } from "./format.js";
import { matchHealth, showHealth } from "./health.js";
import { playsOf } from "./known.js";
import { showPeriods } from "./periods.js";
import { showTeams } from "./teams.js";
import { keepTime, serverNow } from "./time.js";

/** @import { Match, MatchState } from "../scorewire.js" */

/** How long a result has the screen before the next fixture takes it. */
const RESULT_MS = 90_000;
const NEARBY_FIXTURES = 30;
const { id } = subject();
const delay = delayInAddress() ?? 0;
const parts = partsOf(byId("match"));
/** @type {MatchState | undefined} */
let court;
/** @type {readonly Match[]} */
let fixtures = [];
let tick = () => {};

/** @param {Match} match */
const hasHadItsTime = ({ status, finished_at, started_at }) =>
  status === "finished" && serverNow() - delay * 1000 - Date.parse(finished_at ?? started_at) > RESULT_MS;

/** @param {Match} match */
function resultLine(match) {
  const [home, away] = match.teams.map(isolated);
  const result = hasScore(match) ? `${home} ${scoreText(match.score)} ${away} ${shootoutText(match)}` : fixture(match);
  return dotted(result.trim(), match.ending ? sentenceCase(match.ending) : "");
}

/** The line at the foot of the screen. @param {string} label @param {string} text */
function showAside(label, text) {
  byId("aside").hidden = !text;
  setText(byId("aside-label"), label);
  setText(byId("aside-text"), text);
}

function render(fresh = false) {
  if (!court) return;
  const state = { ...court, delay };
  const last = court.match;
  // The two streams tell of a start at slightly different moments.
  const next = fixtures.find((match) => match.id !== last?.id);
  const isOver = () => !last || hasHadItsTime(last);
  const wasOver = isOver();
  const match = (wasOver && next) || last;
  const plays = match && match === last ? playsOf(match, court.events) : [];

  showHealth(matchHealth(state, match), match);
  parts.root.hidden = !match;
  byId("waiting").hidden = Boolean(match) || state.connection !== "live";
  if (match === next) showAside("Last", last ? resultLine(last) : "");
  else showAside("Next", next ? dotted(startTime(next), fixture(next)) : "");
  if (match) {
    showTeams(parts, match, fresh);
    showPeriods(match, plays);
    setText(parts.note, resultNote(match));
  }
  const lastPlay = match?.status === "live" && !match.clock ? playClock(match, plays.at(-1)) : "";
  const startsAt = () => (next ? startTime(next) : "");
  const startedWith = startsAt();
  tick = () => {
    if (isOver() !== wasOver || startsAt() !== startedWith) return render();
    setText(parts.clockLabel, match === next && startedWith ? "Starts" : lastPlay && "Last play");
    setText(byId("clock"), match ? startTime(match) || lastPlay || scorersClock(match, state) : "");
  };
  tick();
  fitText();
  announce(last ? [last] : [], fresh);
}

setText(byId("court"), courtName(id));
document.title = `${courtName(id)} · scorewire`;
watchCourt(id, (state) => render((court = state).fresh), { delay });
watchMatches(
  { court: id, around: NEARBY_FIXTURES },
  ({ matches }) => {
    const before = fixtures;
    fixtures = matches.filter((match) => match.status === "scheduled").sort(byTime).slice(0, 2);
    if (fixtures[0] !== before[0] || fixtures[1] !== before[1]) render();
  },
  { delay },
);
keepTime(() => tick());
stayAwake();
