// The match page: the score, the last plays and the lead.

import { watchMatch } from "../scorewire.js";
import { subject, withDelay } from "./address.js";
import { announce } from "./announcer.js";
import { showChart } from "./chart.js";
import { watchWithDelay } from "./delay.js";
import { byId, partsOf, setText } from "./dom.js";
import { isolated, scoreText, sentenceCase } from "./format.js";
import { healthLabel, matchHealth, showHealth } from "./health.js";
import { playClock, showPlays } from "./plays.js";
import { showTeams } from "./teams.js";

const id = subject().id;
const parts = partsOf(byId("match"));

function title(match, health) {
  if (!match) return `${id} · scorewire`;
  const score = `${isolated(match.teams[0])} ${scoreText(match.score)} ${isolated(match.teams[1])}`;
  return health === "live" ? `${score} · scorewire` : `${healthLabel(health)} · ${score}`;
}

function showMatch(state) {
  const { match, events, fresh } = state;
  const clock = playClock(match.sport, events, events.length - 1);
  showTeams(parts, match, fresh);
  setText(parts.sport, sentenceCase(match.sport));
  setText(parts.clock, clock);
  parts.lastPlay.hidden = !clock;
  parts.root.classList.toggle("hundreds", Math.max(...match.score) > 99);
  showPlays(state);
  showChart(state);
}

function render(state) {
  const { match, delay } = state;
  const health = matchHealth(state, match);
  showHealth(health);
  document.title = title(match, health);
  byId("home").href = byId("all-matches").href = withDelay("../", delay);
  byId("overlay-link").href = withDelay(`${id}/overlay`, delay);
  byId("waiting").hidden = health !== "waiting";
  byId("behind").hidden = !delay;
  parts.root.hidden = !match;
  setText(parts.status, healthLabel(health));
  if (match) showMatch(state);
  announce(match ? [match] : [], state.fresh);
}

setText(byId("match-id"), id);
watchWithDelay((onChange, options) => watchMatch(id, onChange, options), render);
