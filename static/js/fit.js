// Makes text smaller until it fits, so that a name is neither cut nor broken.

const SMALLEST = 50;

/** @param {HTMLElement} node */
const overflows = (node) => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;

/** Fits each `.fit` element into its box. A word is broken only if it is too long at the smallest size. */
export function fitText() {
  const nodes = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".fit")]);
  for (const { style } of nodes) style.fontSize = style.overflowWrap = "";
  for (let size = 95; size >= SMALLEST && nodes.some(overflows); size -= 5) {
    for (const { style } of nodes.filter(overflows)) style.fontSize = `${size}%`;
  }
  for (const { style } of nodes.filter(overflows)) style.overflowWrap = "anywhere";
}

addEventListener("resize", fitText);
