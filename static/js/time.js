// The server's time, which clocks and "today" go by, since a viewer's own may be wrong.

import { ROOT } from "./address.js";

const TICK_MS = 200;
const RETRY_MS = 2_000;
const RESYNC_MS = 600_000;
const JUMP_MS = 2_000;

const drift = () => Date.now() - performance.now();
let offset = drift();
let driftWhenKnown = NaN;
let askAt = 0;

export const serverNow = () => performance.now() + offset;

/** False until the server has answered, and after a sleep, for which the monotonic clock may have stopped. */
export const knowsTime = () => Math.abs(drift() - driftWhenKnown) < JUMP_MS;

/**
 * For a scorer, who cannot wait for the server after a sleep: the device's own clock says how long that was.
 * Undefined until the server's time has been known.
 */
export const likelyNow = () => (knowsTime() ? serverNow() : Date.now() + skew || undefined);

/** How far the server's clock is ahead of the device's, or NaN. A page that opens offline sets the last that it knew. */
export let skew = NaN;
/** @param {number} remembered */
export const assumeSkew = (remembered) => (skew = remembered);

async function ask() {
  const sent = performance.now();
  askAt = sent + RETRY_MS;
  const { now } = await (await fetch(new URL("api/time", ROOT).href, { cache: "no-store" })).json();
  if (!now) return;
  // The answer's whole way back counts as lag, so that a delayed clock is never ahead.
  const measured = Date.parse(now) - performance.now();
  const roundTrip = performance.now() - sent;
  if (!knowsTime() || measured > offset || measured + roundTrip < offset) offset = measured;
  driftWhenKnown = drift();
  skew = Math.round(offset - driftWhenKnown);
  askAt = sent + (roundTrip > 500 ? 5 * roundTrip : RESYNC_MS);
}

/** Keeps `serverNow()` right, and calls `tick` several times a second. @param {() => void} tick */
export function keepTime(tick) {
  function beat() {
    const wait = askAt - performance.now();
    if (wait <= 0 || (wait > RETRY_MS && !knowsTime())) ask().then(tick, () => {});
  }
  beat();
  setInterval(() => {
    beat();
    tick();
  }, TICK_MS);
}
