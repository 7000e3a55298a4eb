// The overlay: a score bug for a video stream. Its only setting is `?delay=`.

import { watchMatch } from "../scorewire.js";
import { delayInAddress, subject } from "./address.js";
import { announce } from "./announcer.js";
import { byId, partsOf, setText } from "./dom.js";
import { matchClock } from "./format.js";
import { matchHealth, showHealth } from "./health.js";
import { showTeams } from "./teams.js";

const parts = partsOf(byId("bug"));

function render(state) {
  const { match, fresh } = state;
  showHealth(matchHealth(state, match));
  parts.teams.hidden = !match;
  setText(parts.clock, match?.elapsed && match.status === "live" ? matchClock(match.sport, match.elapsed) : "");
  if (match) showTeams(parts, match, fresh);
  announce(match ? [match] : [], fresh);
}

watchMatch(subject().id, render, { delay: delayInAddress() ?? 0 });
