// Makes text smaller until it fits, so that a name is neither cut nor broken.

const SMALLEST = 50;

/** @param {HTMLElement} node */
const overflows = (node) => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;

/** Returns those that overflow even at the smallest size. @param {HTMLElement[]} nodes @param {string} overflowWrap */
function shrink(nodes, overflowWrap) {
  for (const { style } of nodes) Object.assign(style, { fontSize: "", overflowWrap });
  for (let size = 95; size >= SMALLEST && nodes.some(overflows); size -= 5) {
    for (const { style } of nodes.filter(overflows)) style.fontSize = `${size}%`;
  }
  return nodes.filter(overflows);
}

/** Fits each `.fit` element into its box. A word is broken only if it is too long at the smallest size. */
export function fitText() {
  const nodes = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".fit")]);
  shrink(shrink(nodes, ""), "anywhere");
}

addEventListener("resize", fitText);
