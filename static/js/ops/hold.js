// A list keeps still while an operator is at work in it.

const TOUCH_MS = 8_000;

/** Returns a function that says whether `list` is pointed at, typed in, opened or lately touched. */
export function holdWhileInUse(list) {
  let touchedAt = -Infinity;
  list.addEventListener("touchstart", () => (touchedAt = performance.now()), { passive: true });
  return () =>
    list.matches(":hover") ||
    list.querySelector(':focus-visible, [aria-expanded="true"]') !== null ||
    performance.now() - touchedAt < TOUCH_MS;
}

/** Makes `button` open and close `panel`, and calls `onOpen` when it opens. */
export function disclose(button, panel, onOpen) {
  button.addEventListener("click", () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
    if (!panel.hidden) onOpen();
  });
}
