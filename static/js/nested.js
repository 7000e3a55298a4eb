// Builds the views that several pages share, and that so have no template in any one of them.

import { element } from "./dom.js";

/**
 * An element from a description such as "span.side.away@part", whose last word is its `data-part`.
 * @param {string} description @param {(Node | string)[]} children
 */
export function nested(description, ...children) {
  const [selector, part] = description.split("@");
  const [tag, ...classes] = selector.split(".");
  const made = element(tag, "", classes.join(" "));
  if (part) made.dataset.part = part;
  made.append(...children);
  return made;
}
