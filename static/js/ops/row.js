// One match's row in the console.

import { fromTemplate, setText } from "../dom.js";
import { courtName, dotted, fixture, hasScore, plannedTime, scoreText, sentenceCase, shootoutText } from "../format.js";
import { rulesOf } from "../sports.js";
import { likelyNow, serverNow } from "../time.js";
import { addPlay, removeGoal } from "../wishes.js";
import { disclosure, linkTo } from "./controls.js";
import { editor } from "./editor.js";
import { isAlarming } from "./feeds.js";
import { deleted } from "./known.js";
import { mayScore } from "./session.js";
import { idleText, kindsText, matchName, percent } from "./words.js";
import { taps } from "./writes.js";

/** @import { Alert, Match } from "../../scorewire.js" */
/** @import { Feed } from "./api.js" */
/** @import { Tap } from "../taps.js" */
/** @typedef {{ id: string, match: Match, feed: Feed | undefined, alert: Alert | undefined, taps: Tap[], isPinned: boolean }} Row */

/** @param {Row} row */
function stateOf({ id, match, feed, alert }) {
  if (deleted.has(id)) return "deleted";
  if (match.status === "scheduled") return "fixture";
  if (match.status === "finished") return match.confirmed ? "confirmed" : "finished";
  if (feed?.silent) return "silent";
  // Another source still feeds it.
  if (alert?.kind === "silent") return "source_silent";
  if (alert?.kind === "fixture") return "fixture_in_doubt";
  return alert?.kind ?? match.sport;
}

/** What stands under the score: its kind, and its words. @param {Row} row */
function markOf({ match, taps }) {
  const refused = taps.filter((tap) => tap.refusal).length;
  if (refused) return ["refused", `${refused} refused`];
  if (taps.length) return ["pending", `${taps.length} pending`];
  if (match.provisional) return ["provisional", "provisional"];
  if (match.status === "scheduled") return ["", match.postponed ? "postponed" : plannedTime(match, serverNow())];
  return ["", shootoutText(match).slice(1, -1) || (match.ending ?? "")];
}

/** +1 or −1. @param {string} id @param {number} team @param {number} step */
function tapGoal(id, team, step) {
  const match = taps.expected(id);
  if (!match) return;
  taps.add(id, step > 0 ? addPlay(match, { team, points: 1 }, likelyNow()) : removeGoal(match, taps.plays(id), team));
}

/** @param {string} id */
export function matchRow(id) {
  const parts = fromTemplate("match");
  /** @type {Row} */
  let shown;

  const panel = disclosure(
    parts.manage,
    parts.panel,
    () => editor(shown.match),
    () => update(shown),
  );
  const steppers = [...parts.root.querySelectorAll("[data-step]")].map((button) => {
    const [side, step] = [Number(button.getAttribute("data-side")), Number(button.getAttribute("data-step"))];
    button.addEventListener("click", () => tapGoal(id, side + 1, step));
    return { button, side };
  });
  parts.root.dataset.match = id;
  linkTo(parts.link, `matches/${id}`);
  parts.id.textContent = parts.id.title = id;

  /** @param {Row} row */
  function update(row) {
    shown = row;
    const { match, feed } = row;
    const state = stateOf(row);
    const isLive = match.status === "live" && state !== "deleted";
    const [mark, markText] = markOf(row);
    Object.assign(parts.root.dataset, { state, mark });
    // An open row is held in place too, so a fixture has its buttons as soon as it is started there.
    const isByHand = row.isPinned || (isLive && !rulesOf(match).hasFeed && Boolean(panel.view));
    parts.root.classList.toggle("by-hand", isByHand);
    parts.root.classList.toggle("alarming", isLive && isAlarming(feed));
    parts.root.classList.toggle("alerted", isLive && state !== match.sport);
    parts.root.classList.toggle("unfed", !feed?.items);
    if (parts.link.title !== fixture(match)) {
      parts.link.title = fixture(match);
      setText(parts.team1, match.teams[0]);
      setText(parts.team2, match.teams[1]);
      parts.manage.setAttribute("aria-label", `Manage ${matchName(match)}`);
      for (const { button, side } of steppers)
        button.setAttribute("aria-label", `${button.textContent} ${match.teams[side]}`);
    }
    for (const { button } of steppers)
      button.toggleAttribute("hidden", !(isLive && isByHand && mayScore(match)));
    // To save room, the court replaces a state that says only the sport or "fixture".
    const words = [match.court && [match.sport, "fixture"].includes(state) ? "" : sentenceCase(state), match.court && courtName(match.court)];
    if (setText(parts.state, dotted(...words))) parts.state.title = parts.state.textContent ?? "";
    setText(parts.score, hasScore(match) ? scoreText((taps.expected(id, row.taps.filter((tap) => !tap.refusal)) ?? match).score) : "–");
    setText(parts.mark, markText);
    setText(parts.idle, isLive ? idleText(feed) : "–");
    setText(parts.faulty, feed?.items ? percent(feed.faulty) : "–");
    parts.root.style.setProperty("--share", String(feed?.faulty ?? 0));
    if (setText(parts.kinds, kindsText(feed?.kinds))) parts.kinds.title = kindsText(feed?.kinds);
    setText(parts.viewers, isLive && feed ? feed.viewers : "–");
    if (state === "deleted") panel.show(false);
    parts.manage.hidden = state === "deleted";
    panel.view?.update(match, feed);
  }
  return { root: parts.root, update, panel };
}
