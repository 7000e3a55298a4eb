// What the pages of many matches share: their stream, behind the spoiler delay, and when to draw.

import { watchMatches } from "../scorewire.js";
import { announce } from "./announcer.js";
import { watchWithDelay } from "./delay.js";
import { animate, throttled } from "./dom.js";
import { midnight } from "./format.js";
import { connectionHealth, showHealth } from "./health.js";
import { watchOptions } from "./opening.js";
import { keepPlace } from "./place.js";
import { keepTime, serverNow } from "./time.js";

/** @import { Selection, SelectionState } from "../scorewire.js" */
/** @import { Scene } from "./cards.js" */
/** `asked` is the address's query that the matches are for. @typedef {SelectionState & { delay: number, asked: URLSearchParams }} Shown */

const MOST_AROUND = 4_999;

/** How many matches each of a page's open-ended lists shows. @param {URLSearchParams} asked @param {number} usual */
export const listLength = (asked, usual) => Math.min(MOST_AROUND, Math.max(usual, parseInt(asked.get("more") ?? "") || 0));

/** Makes `change`, and slides each card and row from where it was to where it is now. @param {() => void} change */
function sliding(change) {
  const nodes = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card, tbody tr")]);
  const places = () => new Map(nodes().map((node) => [node, [node.offsetLeft, node.offsetTop]]));
  const before = places();
  change();
  for (const [node, [x, y]] of places()) {
    const [oldX, oldY] = before.get(node) ?? [x, y];
    if (oldX !== x || oldY !== y) animate(node, { transform: [`translate(${oldX - x}px, ${oldY - y}px)`, "none"] }, 550);
  }
}

/**
 * Follows the matches that `select` asks for, and calls `draw` with them. The viewer's choices are kept in
 * the address, so that Back and a reload return to them.
 * @param {(asked: URLSearchParams, today: number) => Selection} select
 * @param {(shown: Shown, scene: Scene) => void} draw
 * @param {(state: SelectionState) => void} [onState] Gets every state, where `draw` may skip some.
 */
export function followMatches(select, draw, onState) {
  /** @type {Shown} */
  let shown;
  /** @type {Scene["ticks"]} */
  let ticks = [];
  let [today, fresh] = [0, false];

  const redraw = throttled(() => {
    const show = () => draw(shown, { state: shown, today, fresh, ticks: (ticks = []) });
    if (fresh) sliding(show);
    else show();
    showHealth(connectionHealth(shown));
    announce(shown.matches.filter((match) => match.status !== "scheduled"), fresh);
    fresh = true;
  }, 100);

  keepPlace();
  const watchAfresh = watchWithDelay(
    (/** @type {(state: Omit<Shown, "delay">) => void} */ onChange, { delay }) => {
      const asked = new URLSearchParams(location.search);
      today = midnight(serverNow());
      return watchMatches(select(asked, today), (state) => onChange({ ...state, asked }), watchOptions("matches", delay));
    },
    (next) => {
      onState?.(next);
      shown = next;
      fresh &&= next.fresh;
      redraw();
    },
  );
  keepTime(() => {
    // The day has changed, or the server has said that the viewer's date is wrong.
    if (midnight(serverNow()) !== today) watchAfresh();
    for (const tick of ticks) tick();
  });

  return {
    redraw: () => shown && redraw(),
    /** An empty value takes the choice back. @param {Record<string, string | number>} choices */
    choose(choices) {
      const url = new URL(location.href);
      for (const [name, value] of Object.entries(choices)) {
        if (value) url.searchParams.set(name, String(value));
        else url.searchParams.delete(name);
      }
      history.replaceState(history.state, "", url);
      watchAfresh();
    },
  };
}
