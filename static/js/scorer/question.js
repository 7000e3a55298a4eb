// The dialog that confirms an action which a stray tap must not trigger.

import { byId, fromTemplate, partsOf, setText } from "../dom.js";

/** @typedef {{ label: string, value?: number, min?: number, max?: number, checked?: boolean }} Field A whole number, required if it has a `value`, or else a tick box. */

const SAME_SPOT_PX = 24;
const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
const parts = partsOf(dialog);
parts.cancel.addEventListener("click", () => dialog.close());

// If a double tap's first half opens or closes the dialog, its second would press whatever is now under the thumb.
let last = { x: NaN, y: NaN, wasOpen: false };
addEventListener(
  "click",
  (event) => {
    const { x, y, detail } = event;
    const isSecondHalf = detail > 1 && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX;
    if (!isSecondHalf || dialog.open === last.wasOpen) return void (last = { x, y, wasOpen: dialog.open });
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/**
 * `act` gets the fields' numbers, NaN for an empty one, and 1 for a tick. If it returns a problem, the dialog stays and shows that.
 * With no `act`, it is only a notice. `other` is a second answer.
 * @param {{ title: string, text: string, button: string, fields?: Field[], act?(numbers: number[]): string | void,
 *   other?: { button: string, act(): void } }} question
 */
export function confirm({ title, text, button, fields = [], act, other }) {
  const rows = fields.map(({ label, value, min = 0, max, checked }) => {
    const row = fromTemplate("number");
    setText(row.label, label);
    Object.assign(row.input, max ? { min, max, value: value ?? "", required: value !== undefined } : { type: "checkbox", checked });
    return row;
  });
  parts.fields.replaceChildren(...rows.map((row) => row.root));
  for (const [part, words] of Object.entries({ title, text, confirm: button, problem: "" })) setText(parts[part], words);
  setText(parts.other, other?.button ?? "");
  parts.other.hidden = !other;
  parts.cancel.hidden = !act;
  parts.other.onclick = () => {
    dialog.close();
    other?.act();
  };
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const inputs = [...dialog.querySelectorAll("input")];
    const problem = act?.(inputs.map((input) => (input.type === "checkbox" ? Number(input.checked) : input.valueAsNumber)));
    if (problem) setText(parts.problem, problem);
    else dialog.close();
  };
  if (!dialog.open) dialog.showModal();
  parts.cancel.focus();
}
