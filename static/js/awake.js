// Keeps the display from sleeping, where the browser lets a page do so.

import { setText } from "./dom.js";

const TOLD_MS = 12_000;

/** @param {HTMLElement} [note] Says once, for a while, if the page cannot. */
export function stayAwake(note) {
  /** @type {{ released: boolean } | undefined} */
  let lock;

  /** @param {Event} [event] */
  async function request(event) {
    if (document.hidden || lock?.released === false) return;
    const { wakeLock } = /** @type {any} */ (navigator);
    try {
      lock = await wakeLock.request("screen");
    } catch {
      const mayWorkAtATap = wakeLock && event?.type !== "click";
      if (mayWorkAtATap || !note || note.textContent) return;
      setText(note, "This page cannot keep the screen on. Turn off your device’s auto-lock.");
      note.hidden = false;
      setTimeout(() => (note.hidden = true), TOLD_MS);
    }
  }
  // The lock ends whenever the page is hidden, and Safari grants one only after a gesture.
  document.addEventListener("visibilitychange", request);
  document.addEventListener("click", request);
  request();
}
