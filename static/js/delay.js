// The viewer's control for the spoiler delay. The choice is kept in the address and for the next visit.

import { delayInAddress, parseDelay } from "./address.js";
import { byId, partsOf, setText } from "./dom.js";
import { pageAddress } from "./links.js";

/** @import { State, Watcher } from "../scorewire.js" */

const KEY = "scorewire.delay";

/** The latest choice on any page, as "DELAY WHEN", after storing `delay` if it is given. @param {number} [delay] */
function lastChoice(delay) {
  try {
    if (delay !== undefined) localStorage.setItem(KEY, `${delay} ${Date.now()}`);
    return localStorage.getItem(KEY);
  } catch {
    return null; // The browser blocks storage, so the address alone holds the delay.
  }
}

/** The address gives the delay, unless the viewer has chosen another since this page last looked. */
function chosenDelay() {
  const outdated = history.state && history.state.choice !== lastChoice();
  return (outdated ? null : delayInAddress()) ?? parseDelay(lastChoice()) ?? 0;
}

/**
 * Runs `watch`, afresh whenever the viewer changes the delay. `render` gets the states.
 * Returns a way to run it afresh for any other reason.
 * @template {State} S
 * @param {(onChange: (state: S) => void, options: { delay: number }) => Watcher} watch
 * @param {(state: S & { delay: number }) => void} render
 */
export function watchWithDelay(watch, render) {
  const root = /** @type {HTMLDetailsElement} */ (byId("delay"));
  const { summary, label } = partsOf(root);
  const [slider, seconds] = root.querySelectorAll("input");
  let current = -1;
  /** @type {Watcher | undefined} */
  let watcher;
  /** @type {S | undefined} */
  let known;

  /** @param {S} state */
  function onChange(state) {
    // A new watch knows nothing until it connects, so what the last one knew stays up, marked out of date.
    const { connection, fresh, message } = state;
    known = connection === "live" || !known ? state : { ...known, connection, fresh, message };
    render({ ...known, delay: current });
  }

  /** @param {number} delay */
  function use(delay) {
    slider.value = seconds.value = String(delay);
    const url = new URL(location.href);
    if (delay || (delayInAddress() !== null && parseDelay(lastChoice()))) url.searchParams.set("delay", String(delay));
    else url.searchParams.delete("delay");
    history.replaceState({ choice: lastChoice() }, "", url);
    if (delay === current) return;
    current = delay;
    setText(label, delay ? `${delay} s behind` : "Delay");
    root.classList.toggle("on", delay > 0);
    for (const link of document.querySelectorAll("[data-home]")) link.setAttribute("href", pageAddress("", delay));
    watchAfresh();
  }

  function watchAfresh() {
    watcher?.close();
    watcher = watch(onChange, { delay: current });
    if (known) onChange({ ...known, connection: "connecting", fresh: false, message: null });
  }

  slider.addEventListener("input", () => (seconds.value = slider.value));
  for (const input of [slider, seconds]) {
    input.addEventListener("change", () => {
      // An emptied field keeps the delay: dropping it would give the score away.
      const delay = parseDelay(input.value) ?? current;
      lastChoice(delay);
      use(delay);
    });
  }
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    seconds.value = String(current);
    root.open = false;
    summary.focus();
  });
  addEventListener("click", (event) => event.composedPath().includes(root) || (root.open = false));
  // The back button may restore this page from before the delay was set on another.
  addEventListener("pageshow", ({ persisted }) => persisted && use(chosenDelay()));
  // Another tab can only lengthen the delay: it may be following another stream.
  const keepUp = () => use(Math.max(current, chosenDelay()));
  addEventListener("storage", ({ key }) => key === KEY && keepUp());
  document.addEventListener("visibilitychange", () => document.hidden || keepUp());
  use(chosenDelay());
  return watchAfresh;
}
