// A question over the page. It names what it is about, so a list that moves behind it can do no harm.

import { fromTemplate, setText } from "../dom.js";
import { onSubmit } from "./controls.js";
import * as typed from "./typed.js";

/** @import { Fields } from "./controls.js" */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} [text]
 * @property {Element} [fields]
 * @property {boolean} [noted] It has a field for a note.
 * @property {string} [button] Without one, it only tells something.
 * @property {string} [dismiss] The other button, where “Cancel” could be taken for an answer.
 * @property {(fields: Fields, note: string | undefined, form: Element) => unknown} [act] If it throws, the
 *   dialog stays open with the message.
 */

/** @type {Set<HTMLDialogElement>} */
const asked = new Set();
let putAside = false;

/** Resolves when it closes: to true if it was acted on. @param {Question} question @returns {Promise<boolean>} */
export function ask({ title, text = "", fields, noted = false, button = "", dismiss = button ? "Cancel" : "Close", act }) {
  const parts = fromTemplate("dialog");
  const dialog = /** @type {HTMLDialogElement} */ (parts.root);
  let acted = false;
  dialog.setAttribute("aria-label", title);
  setText(parts.title, title);
  setText(parts.text, text);
  setText(parts.submit, button);
  setText(parts.cancel, dismiss);
  parts.submit.hidden = !button;
  if (!noted) parts.noted.remove();
  if (fields) parts.fields.append(fields);
  parts.cancel.addEventListener("click", () => dialog.close());
  onSubmit(parts.form, async (values) => {
    try {
      await act?.(values, typed.note(values.note?.value ?? ""), parts.form);
    } catch (error) {
      // It was closed while the call was on its way, and the refusal still has to be seen.
      if (!dialog.isConnected && error instanceof Error) ask({ title, text: error.message });
      throw error;
    }
    acted = true;
    dialog.close();
  });
  asked.add(dialog);
  document.body.append(dialog);
  if (!putAside) dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      if (putAside || dialog.open) return;
      asked.delete(dialog);
      dialog.remove();
      resolve(acted);
    });
  });
}

/** Hides the open dialogs behind the sign-in form, or brings them back as they were. @param {boolean} aside */
export function putDialogsAside(aside) {
  putAside = aside;
  for (const dialog of asked) {
    if (aside) dialog.close();
    else if (!dialog.open) dialog.showModal();
  }
}
