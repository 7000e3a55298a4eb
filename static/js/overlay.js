// The overlay of a match or a court: a score bug for a video stream. Its address may have `delay` and `diagnostics`.

import { watchCourt, watchMatch } from "../scorewire.js";
import { delayInAddress, subject } from "./address.js";
import { announce } from "./announcer.js";
import { playClock, scorersClock, startTime } from "./captions.js";
import { breakName } from "./clock.js";
import { byId, partsOf, setText } from "./dom.js";
import { fitText } from "./fit.js";
import { shootoutText } from "./format.js";
import { matchHealth, showHealth } from "./health.js";
import { playsOf } from "./known.js";
import { showTeams } from "./teams.js";
import { keepTime } from "./time.js";

/** @import { MatchState } from "../scorewire.js" */

const { kind, id } = subject();
const delay = delayInAddress() ?? 0;
const diagnostics = !["0", "false", null].includes(new URLSearchParams(location.search).get("diagnostics"));
const parts = partsOf(byId("bug"));
let removed = false;
let tick = () => {};

/** @param {MatchState} state */
function render(state) {
  const { match, events, fresh, message } = state;
  if (message) removed = kind === "matches" && !match && message.seq > 0;
  const health = matchHealth(diagnostics ? state : { ...state, silent: [] }, match);
  showHealth(removed && health === "waiting" ? "removed" : health, match);
  parts.root.hidden = kind === "courts" && !match && !diagnostics;
  parts.teams.hidden = !match;
  if (match) showTeams(parts, match, fresh, 0);
  const lastPlay = match?.status === "live" && !match.clock ? playClock(match, playsOf(match, events).at(-1)) : "";
  const resting = match && !["", "Break"].includes(breakName(match));
  const text = () => (!match || resting ? "" : startTime(match) || shootoutText(match) || lastPlay || scorersClock(match, { ...state, delay }));
  setText(parts.clock, text());
  tick = () => setText(parts.clock, text()) && fitText();
  fitText();
  announce(match && match.status !== "scheduled" ? [match] : [], fresh);
}

document.body.classList.toggle("diagnostics", diagnostics);
(kind === "courts" ? watchCourt : watchMatch)(id, render, { delay });
keepTime(() => tick());
