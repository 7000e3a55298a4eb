// The links to a page's calendar.

import { ROOT } from "./address.js";
import { byId, partsOf } from "./dom.js";

/** @param {Record<string, string>} query */
export function showCalendarLinks(query) {
  const { subscribe, file } = partsOf(byId("calendar"));
  // A plus sign for a space is not understood by every calendar program.
  const { href } = new URL(`api/calendar.ics?${new URLSearchParams(query).toString().replaceAll("+", "%20")}`, ROOT);
  subscribe.setAttribute("href", href.replace(/^https?/, "webcal"));
  file.setAttribute("href", href);
}
