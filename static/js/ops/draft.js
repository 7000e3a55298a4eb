// A pair of fields, one for each team. Each follows the match until the operator types in that very field.

/** @param {HTMLInputElement[]} inputs */
export function pairDraft(inputs) {
  /** What each field held when it last followed the match. */
  const followed = ["", ""];
  const edited = [false, false];
  /** @type {readonly (string | number)[]} */
  let latest = [];

  /** @param {readonly (string | number)[]} values */
  function follow(values) {
    latest = values;
    inputs.forEach((input, side) => {
      if (edited[side] || input.value === String(values[side])) return;
      // The operator is about to type here. A new value would drop the selection that their digits replace.
      const isFocused = document.activeElement === input;
      input.value = String(values[side]);
      if (isFocused) input.select();
    });
    for (const side of [0, 1]) if (!edited[side]) followed[side] = String(values[side]);
  }

  inputs.forEach((input, side) => input.addEventListener("input", () => (edited[side] = true)));
  return {
    follow,
    /** What each field held before it was typed in, or null where nothing was typed. */
    replaced: () => followed.map((text, side) => (edited[side] ? text : null)),
    /** Records that the operator has seen these values, so that their next press may replace them. @param {readonly number[]} values */
    told: (values) => values.forEach((value, side) => (followed[side] = String(value))),
    /** Each field's text, or null where nothing was typed. */
    typed: () => inputs.map((input, side) => (edited[side] ? input.value : null)),
    /** Lets the fields follow again, but for one that was typed in since. @param {(string | null)[]} sent */
    release(sent, values = latest) {
      for (const side of [0, 1]) if (inputs[side].value === sent[side]) edited[side] = false;
      follow(values);
    },
  };
}
