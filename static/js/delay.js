// The viewer's control for the spoiler delay. The choice is kept in the address and for the next visit.

import { delayInAddress, parseDelay } from "./address.js";
import { byId, partsOf, setText } from "./dom.js";

const KEY = "scorewire.delay";

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // The browser blocks storage, so the address alone holds the delay.
  }
}

function remember(delay) {
  withStorage((storage) => storage.setItem(KEY, delay));
  const url = new URL(location);
  if (delay) url.searchParams.set("delay", delay);
  else url.searchParams.delete("delay");
  history.replaceState(null, "", url);
}

const chosenDelay = () => delayInAddress() ?? parseDelay(withStorage((storage) => storage.getItem(KEY))) ?? 0;

/** Runs `watch(onChange, { delay })`, afresh whenever the viewer changes the delay. `render` gets the states. */
export function watchWithDelay(watch, render) {
  const { root, summary, label, slider, seconds } = partsOf(byId("delay"));
  let current, watcher, known;

  function onChange(state) {
    // A new watch knows nothing until it connects, so what the last one knew stays up, marked out of date.
    known = state.connection === "live" || !known ? state : { ...known, connection: state.connection };
    render({ ...known, fresh: state.fresh, delay: current });
  }

  function use(delay) {
    slider.value = seconds.value = delay;
    if (delay === current) return;
    current = delay;
    setText(label, delay ? `${delay} s behind` : "Delay");
    root.classList.toggle("on", delay > 0);
    watcher?.close();
    watcher = watch(onChange, { delay });
    if (known) onChange({ connection: "connecting", fresh: false });
  }

  slider.addEventListener("input", () => (seconds.value = slider.value));
  root.addEventListener("change", ({ target }) => {
    // An emptied field keeps the delay: dropping it would give the score away.
    use(parseDelay(target.value) ?? current);
    remember(current);
  });
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    root.open = false;
    summary.focus();
  });
  addEventListener("click", ({ target }) => root.contains(target) || (root.open = false));
  // The back button may restore this page from before the delay was set on another.
  addEventListener("pageshow", () => use(chosenDelay()));
  use(chosenDelay());
}
