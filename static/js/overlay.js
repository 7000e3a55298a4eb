// The overlay of a match or a court: a score bug for a video stream. Its address may have `delay` and `diagnostics`.

import { watchMatch } from "../scorewire.js";
import { delayInAddress, subject } from "./address.js";
import { announce } from "./announcer.js";
import { lastPlayClock, scorersClock, startTime } from "./captions.js";
import { watchCourtDay } from "./court-day.js";
import { byId, partsOf, setText } from "./dom.js";
import { fitText } from "./fit.js";
import { shootoutText } from "./format.js";
import { breakOf, hasBreakChanged, matchHealth, showHealth } from "./health.js";
import { playsOf } from "./known.js";
import { watchOptions } from "./opening.js";
import { showTeams } from "./teams.js";
import { keepTime } from "./time.js";

/** @import { MatchState } from "../scorewire.js" */
/** @import { Programme } from "./court-day.js" */

const { kind, id } = subject();
const delay = delayInAddress() ?? 0;
const diagnostics = !["0", "false", null].includes(new URLSearchParams(location.search).get("diagnostics"));
const parts = partsOf(byId("bug"));
let removed = false;
let tick = () => {};

/** On a court, the programme says which match to show. @param {MatchState} latest @param {Programme} [programme] */
function render(latest, programme) {
  const { events, fresh, message } = latest;
  const state = { ...latest, delay, silent: diagnostics ? latest.silent : [] };
  const match = programme ? (programme.shown ?? null) : latest.match;
  if (message) removed = kind === "matches" && !match && message.seq > 0;
  const health = matchHealth(state, match);
  showHealth(removed && health === "waiting" ? "removed" : health, match);
  parts.root.hidden = Boolean(programme && (!match || programme.isStale) && !diagnostics);
  parts.teams.hidden = !match;
  if (match) showTeams(parts, match, fresh, { longest: 0 });
  const lastPlay = lastPlayClock(match, match ? playsOf(match, events) : []);
  const resting = match && !["", "Break"].includes(breakOf(match));
  const text = () => (!match || resting ? "" : startTime(match) || shootoutText(match) || lastPlay || scorersClock(match, state));
  setText(parts.clock, text());
  tick = () => (hasBreakChanged(state, match) ? render({ ...latest, fresh: false }, programme) : void (setText(parts.clock, text()) && fitText()));
  fitText();
  announce(match && match.status !== "scheduled" ? [match] : [], fresh);
}

document.body.classList.toggle("diagnostics", diagnostics);
const followDay = kind === "courts" ? watchCourtDay(id, delay, render) : void watchMatch(id, (state) => render(state), watchOptions("match", delay));
keepTime(() => {
  followDay?.();
  tick();
});
