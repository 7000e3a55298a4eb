// Tells when a list should keep still, because somebody is using it.

const TOUCH_MS = 8_000;

/**
 * Returns a function that says whether `list` is pointed at, typed in, opened or lately touched.
 * @param {Element} list
 */
export function holdWhileInUse(list) {
  let touchedAt = -Infinity;
  list.addEventListener("touchstart", () => (touchedAt = performance.now()), { passive: true });
  return () =>
    // After a touch, :hover sticks until the next one.
    (list.matches(":hover") && matchMedia("(hover: hover)").matches) ||
    list.querySelector(':focus-visible, [aria-expanded="true"]') !== null ||
    performance.now() - touchedAt < TOUCH_MS;
}
