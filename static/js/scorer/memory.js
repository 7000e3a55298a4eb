// What the scorer's page remembers across a reload, where the browser lets it.

import { ROOT } from "../address.js";

/** @template T @param {string} name @param {T} value What it holds at first. */
export function remembered(name, value) {
  const key = `scorewire scorer ${name} ${ROOT}`;
  let isStored = true;
  return {
    /** Read each time, since another tab may have changed it. @returns {T} */
    get() {
      try {
        if (isStored) value = JSON.parse(localStorage.getItem(key) ?? "null") ?? value;
      } catch {
        isStored = false;
      }
      return value;
    },
    /** @param {T} latest */
    set(latest) {
      value = latest;
      try {
        localStorage.setItem(key, JSON.stringify(value));
      } catch {
        isStored = false;
      }
    },
  };
}
