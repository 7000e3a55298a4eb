// The buttons that start a match and run its clock. The clock goes by when they were tapped, however late a tap arrives.

import { clockText, nextPeriod, periodEnd, periodName, periodOf, secondsAt } from "../clock.js";
import { byId, setText } from "../dom.js";
import { hasKnownTime, likelyNow } from "../time.js";
import * as book from "./book.js";
import { confirm } from "./question.js";

/** @import { Clock, Match } from "../../scorewire.js" */

const LATE_MS = 2_000;
const MOST_CATCH_UPS = 3;
const MOST_PERIODS = 40;
const MOST_MINUTES = 240;
/** What the server gives a football match that has no format, when its clock starts. */
const HALVES = { periods: 2, seconds: 2700 };

/** @param {Match} match */
const withFormat = (match) => (match.sport === "football" && !match.format ? { ...match, format: HALVES } : match);

/**
 * @param {Match} match @param {string} label @param {{ period: number, elapsed: number, running: boolean }} to
 * @param {object} body What is sent, if not all of `to`.
 */
function setClock(match, label, to, body = to, catchUps = hasKnownTime() ? 0 : MOST_CATCH_UPS) {
  const clock = { period: to.period, elapsed: to.elapsed, since: to.running ? new Date(likelyNow()).toISOString() : null };
  const expects = { clock, format: withFormat(match).format };
  book.add(match, { label, call: { method: "PUT", path: "/clock", body }, expects, catchUps });
}

/** @param {Match} match */
function run(match) {
  if (match.status === "scheduled") {
    book.add(match, { label: "Start the match", call: { method: "POST", path: "/start" }, expects: { status: "live" } });
  }
  const next = nextPeriod(match, likelyNow());
  const stood = match.clock ?? { period: periodOf(withFormat(match), match), elapsed: match.elapsed };
  const from = next ? { period: next, elapsed: periodEnd(match, next - 1) } : stood;
  // With no `elapsed`, it changes nothing if somebody else has started the clock first.
  setClock(match, next ? `Start ${periodName(match, next)}` : "Start the clock", { ...from, running: true }, { running: true, period: next });
}

/** @param {Match} match @param {Clock} clock */
function stop(match, clock) {
  const to = { running: false, period: clock.period, elapsed: secondsAt(match, clock, likelyNow()) };
  setClock(match, "Stop the clock", to, hasKnownTime() ? to : { running: false });
}

/** The server starts a clock when the tap arrives. If that was late, this adds the time lost. @param {book.Tap} tap @param {Match} match */
export function catchUp({ key, expects, catchUps = 0 }, match) {
  const [meant, { clock }] = [expects?.clock, match];
  if (!meant?.since || !clock?.since || catchUps >= MOST_CATCH_UPS) return;
  if (clock.period !== meant.period || clock.elapsed !== meant.elapsed) return;
  if (Date.parse(clock.since) - Date.parse(meant.since) < LATE_MS) return;
  const others = book.pending(match.id).filter((tap) => tap.key !== key);
  if (others.some((tap) => tap.expects?.clock || tap.expects?.status === "finished")) return;
  const to = { running: true, period: meant.period, elapsed: secondsAt(match, meant, likelyNow()) };
  setClock(match, "Put the clock right", to, to, catchUps + 1);
}

/** @param {Match} match */
function askToSet(match) {
  const countsDown = match.sport !== "football" && Boolean(match.format);
  const shown = match.clock?.period ?? periodOf(match, match);
  const elapsed = match.clock ? secondsAt(match, match.clock, likelyNow()) : match.elapsed;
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
      setClock(match, "Set the clock", { running: Boolean(running), period, elapsed });
    },
  });
}

/** @param {Match} match @param {boolean} mayTap */
export function showTiming(match, mayTap) {
  const { clock, status } = match;
  const next = status === "live" && nextPeriod(match, likelyNow());
  const isRunning = Boolean(clock?.since) && !next;
  const period = clock && match.sport === "football" ? `${periodName(match, clock.period)} ` : "";
  const time = isRunning && !hasKnownTime() ? "…" : clockText(match, likelyNow());
  setText(byId("clock"), time ? period + time : "Clock");
  setText(byId("run"), next ? `Start ${periodName(match, next)}` : "Start");

  /** @param {string} id @param {boolean} isPossible @param {() => void} act */
  function offer(id, isPossible, act) {
    byId(id).toggleAttribute("disabled", !mayTap || !isPossible);
    byId(id).onclick = act;
  }
  // Two buttons: one that changed its meaning would undo itself at a double tap.
  offer("run", status !== "finished" && !isRunning, () => run(match));
  offer("stop", status === "live" && Boolean(clock?.since), () => clock && stop(match, clock));
  offer("set-clock", status === "live", () => askToSet(withFormat(match)));
}
