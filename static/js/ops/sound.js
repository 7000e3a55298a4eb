// The alerts' optional sound. The browser remembers the choice.

import { setText } from "../dom.js";
import { setPressed } from "./controls.js";

const SETTING = "scorewire sound";
const NOTES_HZ = [880, 660, 880];
const NOTE_SECONDS = 0.18;

/** @param {HTMLElement} button */
export function soundControl(button) {
  /** @type {AudioContext | null} */
  let audio = null;

  /** @param {boolean} on */
  function turn(on) {
    audio?.close();
    audio = on ? new AudioContext() : null;
    audio?.addEventListener("statechange", show);
    show();
  }

  function show() {
    setPressed(button, Boolean(audio));
    // After a reload, a browser plays nothing until the page has been clicked.
    setText(button, !audio ? "Sound off" : audio.state === "running" ? "Sound on" : "Click for sound");
    button.classList.toggle("primary", audio?.state === "suspended");
  }

  function play() {
    if (!audio) return;
    const volume = new GainNode(audio, { gain: 0.2 });
    volume.connect(audio.destination);
    for (const [index, frequency] of NOTES_HZ.entries()) {
      const note = new OscillatorNode(audio, { frequency });
      note.connect(volume);
      note.start(audio.currentTime + index * NOTE_SECONDS);
      note.stop(audio.currentTime + (index + 0.8) * NOTE_SECONDS);
    }
  }

  /** A browser that stores nothing just forgets the choice. @param {() => unknown} use */
  function ifStored(use) {
    try {
      use();
    } catch {}
  }

  button.addEventListener("click", () => {
    turn(audio?.state !== "running");
    ifStored(() => (audio ? localStorage.setItem(SETTING, "on") : localStorage.removeItem(SETTING)));
    play();
  });
  addEventListener("click", () => audio?.resume());
  ifStored(() => turn(localStorage.getItem(SETTING) === "on"));
  return () => audio?.state === "running" && play();
}
