// The buttons that start a match and run its clock. The clock goes by when they were tapped, however late a tap arrives.

import { clockText, nextPeriod, periodEnd, periodName, periodOf, secondsAt } from "../clock.js";
import { byId, setText } from "../dom.js";
import { rulesOf } from "../sports.js";
import { likelyNow } from "../time.js";
import { runClock, setClock, START, stopClock, withFormat } from "../wishes.js";
import { confirm } from "./question.js";
import { taps } from "./state.js";

/** @import { Match } from "../../scorewire.js" */

const MOST_PERIODS = 40;
const MOST_MINUTES = 240;

/** @param {Match} match */
function run(match) {
  if (match.status === "scheduled") taps.add(match.id, START);
  taps.add(match.id, runClock(match, likelyNow()));
}

/** @param {Match} match */
function askToSet(match) {
  const countsDown = !rulesOf(match).stoppageTime && Boolean(match.format);
  const shown = match.clock?.period ?? periodOf(match, match);
  const elapsed = match.clock ? secondsAt(match, match.clock, likelyNow() ?? Date.now()) : match.elapsed;
  const reading = countsDown ? Math.max(0, periodEnd(match, shown) - elapsed) : elapsed;
  confirm({
    title: "Set the clock",
    text: countsDown ? "Give the time left in the period." : "Give the time since the match’s start.",
    button: "Set clock",
    fields: [
      { label: "Period", value: shown, min: 1, max: MOST_PERIODS },
      { label: "Minutes", value: Math.floor(reading / 60), max: MOST_MINUTES },
      { label: "Seconds", value: reading % 60, max: 59 },
      { label: "Running", checked: Boolean(match.clock?.since) },
    ],
    act([period, minutes, seconds, running]) {
      const [start, end] = match.format ? [period - 1, period].map((ended) => periodEnd(match, ended)) : [0, Infinity];
      const elapsed = countsDown ? end - minutes * 60 - seconds : minutes * 60 + seconds;
      const name = periodName(match, period);
      if (elapsed < start) return countsDown ? `${name} lasts ${(end - start) / 60} minutes.` : `${name} starts at ${start / 60} minutes.`;
      taps.add(match.id, setClock(match, { running: Boolean(running), period, elapsed }, likelyNow()));
    },
  });
}

/** @param {Match} match @param {boolean} mayTap */
export function showTiming(match, mayTap) {
  const { clock, status } = match;
  const now = likelyNow() ?? Date.now();
  const next = status === "live" && nextPeriod(match, now);
  const isOver = Boolean(clock && !clock.since && !next && clock.elapsed >= periodEnd(match, clock.period));
  const isRunning = Boolean(clock?.since) && !next;
  const period = clock && rulesOf(match).stoppageTime ? `${periodName(match, clock.period)} ` : "";
  const time = isRunning && !likelyNow() ? "…" : clockText(match, now);
  setText(byId("clock"), time ? period + time : "No clock");
  setText(byId("run"), next ? `Start ${periodName(match, next)}` : "Start");

  /** @param {string} id @param {boolean} isPossible @param {() => void} act */
  function offer(id, isPossible, act) {
    byId(id).toggleAttribute("disabled", !mayTap || !isPossible);
    byId(id).onclick = act;
  }
  // Two buttons: one that changed its meaning would undo itself at a double tap.
  offer("run", status !== "finished" && !isRunning && !isOver, () => run(match));
  offer("stop", status === "live" && Boolean(clock?.since), () => taps.add(match.id, stopClock(match, likelyNow())));
  const isShootout = isOver && status === "live" && rulesOf(match).hasShootouts && match.score[0] === match.score[1];
  setText(byId("finish"), isShootout ? "Shoot-out" : "Finish");
  offer("set-clock", status === "live", () => askToSet(withFormat(match)));
}
