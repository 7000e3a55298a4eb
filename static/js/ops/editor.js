// What a match's row opens to. Its parts each have a file; this one follows the match for them.

import { watchMatch } from "../../scorewire.js";
import { fromTemplate, setText } from "../dom.js";
import { dotted, plannedTime, scoreText } from "../format.js";
import { rulesOf } from "../sports.js";
import { serverNow } from "../time.js";
import { linkTo, onPress } from "./controls.js";
import { historyList } from "./history.js";
import { invite } from "./invite.js";
import { known, store } from "./known.js";
import { lifeControls } from "./life.js";
import { clashText } from "./move.js";
import { namesForm } from "./names.js";
import { showPast } from "./past.js";
import { playList } from "./plays.js";
import { scoreForm } from "./score.js";
import { isOperator, mayScore, session } from "./session.js";
import { sourcesOfMatch } from "./sources.js";
import { timingControls } from "./timing.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */
/** @import { Feed } from "./api.js" */

const PARTS = [lifeControls, playList, historyList, scoreForm, namesForm, timingControls];

/** @param {Match} match */
function factsOf(match) {
  const { id, court, format } = match;
  const periods = format && `${format.periods} × ${+(format.seconds / 60).toFixed(2)} min`;
  return dotted(`Id ${id}`, court && `court ${court}`, plannedTime(match, serverNow()), periods, clashText(match));
}

/** @param {Match} first */
export function editor(first) {
  const { id } = first;
  const parts = fromTemplate("editor");
  const latest = () => known.get(id) ?? first;
  const showSources = sourcesOfMatch(parts.sources);
  /** @type {readonly MatchEvent[] | null} */
  let events = null;

  const views = PARTS.map((make) => make(parts, latest));
  const watcher = watchMatch(id, (state) => {
    if (state.message) events = state.events;
    store.learnMatch(id, state);
  });
  onPress(parts.past, () => showPast(latest()));
  onPress(parts.invite, () => void invite("match", id));
  linkTo(parts.scorer, `matches/${id}/score`);
  linkTo(parts.overlay, `matches/${id}/overlay`);
  for (const link of parts.root.querySelectorAll("[data-path]")) {
    linkTo(link, `api/matches/${id}/${link.getAttribute("data-path")}`);
    link.setAttribute("download", `${id}-${link.getAttribute("download")}`);
  }

  /** @param {Match} match @param {Feed | undefined} feed */
  function update(match, feed) {
    for (const view of views) view({ match, feed, events });
    setText(parts.facts, factsOf(match));
    const guess = `The score rests on a guess. The plays up to ${scoreText(match.settled)} are settled.`;
    setText(parts.guess, match.provisional ? guess : "");
    showSources(match, feed);
    parts.past.hidden = !isOperator();
    parts.invite.hidden = !isOperator() || !session.token_required || match.status === "finished";
    parts.scorer.hidden = !mayScore(match) || match.status === "finished";
    parts.rawItems.hidden = !rulesOf(match).hasFeed || !isOperator();
    parts.recording.hidden = !isOperator();
  }
  return { root: parts.root, update, close: watcher.close };
}

/**
 * A part of the panel takes the panel's elements and a way to get the latest match, and returns its `update`.
 * `events` is null until they have come.
 * @typedef {(parts: import("../dom.js").Parts, latest: () => Match) =>
 *   (shown: { match: Match, feed: Feed | undefined, events: readonly MatchEvent[] | null }) => void} Part
 */
