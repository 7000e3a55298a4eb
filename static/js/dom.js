// The DOM helpers that all pages share. Text only ever enters a page through `textContent`.

/** @typedef {Record<string, HTMLElement>} Parts */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The elements under `root` by their `data-part`, with `root` itself. @param {Element} root @returns {Parts} */
export function partsOf(root) {
  const named = [...root.querySelectorAll("[data-part]")].map((part) => [part.getAttribute("data-part"), part]);
  return { root, ...Object.fromEntries(named) };
}

/** @param {string} id */
export function fromTemplate(id) {
  const { content } = /** @type {HTMLTemplateElement} */ (byId(id));
  return partsOf(/** @type {Element} */ (content.children[0].cloneNode(true)));
}

/** @param {string} tag @param {string | number} text */
export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: String(text), className });
}

/**
 * Leaves equal text alone, so that a selection survives and a screen reader does not repeat it.
 * @param {Node} node @param {string | number} text
 */
export function setText(node, text) {
  if (node.textContent === String(text)) return false;
  node.textContent = String(text);
  return true;
}

/** @param {Element} node @param {Keyframe[] | PropertyIndexedKeyframes} frames @param {number} duration */
export function animate(node, frames, duration) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    node.animate(frames, { duration, easing: "cubic-bezier(.2, .7, .2, 1)" });
  }
}

/**
 * A list that keeps one view for each item's `id`.
 * @template {{ id: unknown }} T @template {unknown[]} C
 * @param {Element} parent @param {(item: T) => { root: Element, update(item: T, ...context: C): void }} create
 * @returns {(items: readonly T[], ...context: C) => void}
 */
export function keyedList(parent, create) {
  let views = new Map();
  return (items, ...context) => {
    views = new Map(items.map((item) => [item.id, views.get(item.id) ?? create(item)]));
    for (const item of items) views.get(item.id).update(item, ...context);
    arrange(parent, [...views.values()].map((view) => view.root));
  };
}

/** @param {Element} parent @param {Element[]} nodes */
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const node of nodes) {
    // A node loses the focus when it is moved, so the others move around that one.
    if (node === next || node.contains(document.activeElement)) next = node.nextElementSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * Runs `work` at once, then at most every `ms`. Timers, unlike frames, still run in a hidden tab.
 * @param {() => void} work @param {number} ms
 */
export function throttled(work, ms) {
  let resting = false;
  let wanted = false;
  return function run() {
    wanted = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (wanted) run();
    }, ms);
    work();
  };
}
