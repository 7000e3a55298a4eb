// The order of the console's rows, under one rule: a row that takes taps never moves by itself.
//
// A phone cannot tell that a finger is on its way down, so holding the list while it is touched is not enough.

/**
 * The order that is nearest to `wanted` and leaves each pinned row in its place. The other rows are all of
 * one height, so they may trade places around the pinned ones, and come and go below the last of them.
 * @param {string[]} shown @param {string[]} wanted @param {(id: string) => boolean} isPinned
 */
export function rearranged(shown, wanted, isPinned) {
  const places = shown.slice(0, shown.map(isPinned).lastIndexOf(true) + 1);
  const movable = [...new Set([...wanted, ...shown])].filter((id) => !isPinned(id));
  let next = 0;
  return [...new Set([...places.map((id) => (isPinned(id) ? id : movable[next++])), ...wanted])];
}
