// Starting, stopping and setting a match's clock.

import { breakName, clockText, momentText, nextPeriod, periodName, secondsAt } from "../clock.js";
import { fromTemplate, setText } from "../dom.js";
import { clock } from "../format.js";
import { rulesOf } from "../sports.js";
import { likelyNow, serverNow } from "../time.js";
import { runClock, setClock, stopClock } from "../wishes.js";
import { fieldsOf, onPress, showForm } from "./controls.js";
import { ask } from "./dialog.js";
import { mayScore } from "./session.js";
import * as typed from "./typed.js";
import { expected, write } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */

const MOST_PERIODS = 40;

/** @param {Match} match */
function reading(match) {
  if (!match.clock) return "No clock";
  if (breakName(match) !== "Break" && !match.clock.since) return breakName(match);
  const time = clockText(match, serverNow());
  return rulesOf(match).stoppageTime && match.format ? `${periodName(match, match.clock.period)} ${time}` : time;
}

/** @type {import("./editor.js").Part} */
export function timingControls(parts, latest) {
  onPress(parts.run, () => write(parts.timing, latest(), runClock(expected(latest()), likelyNow())));
  onPress(parts.stop, () => write(parts.timing, latest(), stopClock(expected(latest()), likelyNow())));
  onPress(parts.setClock, () => {
    const { root } = fromTemplate("clock-fields");
    const fields = fieldsOf(root);
    let match = expected(latest());
    fields.period.value = String(match.clock?.period ?? 1);
    fields.clock.placeholder = clock(match.clock ? secondsAt(match, match.clock, serverNow()) : match.elapsed);
    fields.running.checked = Boolean(match.clock?.since);
    ask({
      title: "Set the clock",
      text: "The time counts from the match’s start. With none, a new period starts at its beginning.",
      fields: root,
      button: "Set clock",
      act({ period, clock: time, running }, _, form) {
        const moment = typed.moment(time.value);
        const to = {
          running: running.checked,
          period: typed.wholeNumber(period.value, "The period", 1, MOST_PERIODS),
          elapsed: moment ? moment.elapsed + (moment.added ?? 0) : undefined,
        };
        // If this is held because the clock has changed, the next press is checked against the new clock.
        return write(form, match, setClock(match, to, likelyNow())).finally(() => (match = expected(latest())));
      },
    });
  });

  return ({ feed }) => {
    const match = expected(latest());
    // A feed brings its own clock. For a fed match, Stop only marks a break, in which silence raises no alert.
    const isFed = Boolean(feed?.items) && !match.clock?.since;
    const [isRunning, next] = [Boolean(match.clock?.since), nextPeriod(match, serverNow())];
    showForm(parts.timing, match.status === "live" && mayScore(match));
    // Two buttons that keep their places: one that changed its meaning would undo another person's press.
    parts.run.toggleAttribute("disabled", isRunning && !next);
    parts.stop.toggleAttribute("disabled", isFed ? Boolean(match.clock) : !isRunning);
    parts.run.hidden = parts.setClock.hidden = isFed;
    setText(parts.run, next ? `Start ${periodName(match, next)}` : "Start clock");
    setText(parts.stop, isFed ? "Call a break" : "Stop clock");
    setText(parts.time, isFed ? breakName(match) || momentText(match, match) : reading(match));
  };
}
