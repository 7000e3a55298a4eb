// The few DOM moves that all pages share. Text only ever enters a page through `textContent`.

export const byId = (id) => document.getElementById(id);

/** The elements under `root` by their `data-part`, with `root` itself. */
export function partsOf(root) {
  const named = [...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]);
  return { root, ...Object.fromEntries(named) };
}

export const fromTemplate = (id) => partsOf(byId(id).content.firstElementChild.cloneNode(true));

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Leaves equal text alone, so that a selection survives and a screen reader does not repeat it. */
export function setText(node, text) {
  if (node.textContent === String(text)) return false;
  node.textContent = text;
  return true;
}

export function animate(node, frames, duration) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    node.animate(frames, { duration, easing: "cubic-bezier(.2, .7, .2, 1)" });
  }
}

/** A list that keeps one view for each item's `id`. `create(item)` makes a view, `{ root, update(item) }`. */
export function keyedList(parent, create) {
  let views = new Map();
  return (items, ...context) => {
    views = new Map(items.map((item) => [item.id, views.get(item.id) ?? create(item)]));
    for (const item of items) views.get(item.id).update(item, ...context);
    arrange(parent, [...views.values()].map((view) => view.root));
  };
}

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

/** Runs `work` at once, then at most every `ms`. Timers, unlike frames, still run in a hidden tab. */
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
