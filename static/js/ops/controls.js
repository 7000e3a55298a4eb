// Buttons and forms that act once for one press, and show a refusal beside themselves.

import { setText } from "../dom.js";
import { Problem } from "./api.js";

/** @typedef {Record<string, HTMLInputElement>} Fields */

// A double click's second half would press whatever the first had put there. Only +1 and −1 mean both.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button:not([data-step])"))
      return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The fields under `root`, by name. @param {Element} root @returns {Fields} */
export function fieldsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[name]")].map((field) => [field.getAttribute("name"), field]));
}

/** The entries of a form's values that differ from those it opened with. @param {Record<string, unknown>} first @param {object} values */
export const changedSince = (first, values) => Object.entries(values).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(first[name]));

/** @param {Element} link @param {string} path */
export const linkTo = (link, path) => link.setAttribute("href", path);

/** @param {Element} button @param {boolean} pressed */
export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/** The line for messages that is nearest to `control`. @param {Element} control @returns {Element} */
export function problemOf(control) {
  const around = /** @type {Element} */ (control.parentElement);
  return around.querySelector(":scope > .problem, :scope > .scroll > .problem") ?? problemOf(around);
}

/** Hides a form that has no use now, unless it holds a refusal, which may say why. @param {HTMLElement} form @param {boolean} hasUse */
export function showForm(form, hasUse) {
  form.hidden = !hasUse && !form.querySelector(".problem")?.textContent;
}

/**
 * Runs `action` unless `control` is still busy with the last. A refusal stays until the next try.
 * @param {Element} control @param {() => unknown} action
 */
export async function attempt(control, action, problem = problemOf(control)) {
  if (control.hasAttribute("aria-disabled")) return;
  // Unlike `disabled`, this keeps the focus.
  control.setAttribute("aria-disabled", "true");
  setText(problem, "");
  try {
    await action();
  } catch (error) {
    setText(problem, error instanceof Problem ? error.message : `That did not work: ${error}`);
    problem.scrollIntoView({ block: "nearest" });
    if (!(error instanceof Problem)) throw error;
  } finally {
    control.removeAttribute("aria-disabled");
  }
}

/** @param {Element} button @param {() => unknown} action */
export const onPress = (button, action) => button.addEventListener("click", () => attempt(button, action));

/** @param {HTMLElement} form @param {(fields: Fields) => unknown} action */
export function onSubmit(form, action) {
  // The browser's own messages vanish, and one about a hidden field never shows.
  form.setAttribute("novalidate", "");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(/** @type {Element} */ (form.querySelector('button:not([type="button"])')), () => action(fieldsOf(form)));
  });
}

/**
 * Makes `button` open and close a view in `holder`. Each opening makes a new view, so that no draft and no
 * message outlives it.
 * @template {{ root: Element, close?: () => void }} View
 * @param {Element} button @param {Element} holder @param {() => View} make @param {() => void} onToggle
 */
export function disclosure(button, holder, make, onToggle) {
  const state = { view: /** @type {View | null} */ (null), show };
  /** @param {boolean} open */
  function show(open) {
    if (open === Boolean(state.view)) return;
    state.view?.close?.();
    state.view = open ? make() : null;
    holder.replaceChildren(state.view?.root ?? "");
    button.setAttribute("aria-expanded", String(open));
    onToggle();
  }
  button.addEventListener("click", () => show(!state.view));
  return state;
}
