// The board page: the live matches by sport, then the recently finished.

import { watchBoard } from "../scorewire.js";
import { withDelay } from "./address.js";
import { announce } from "./announcer.js";
import { watchWithDelay } from "./delay.js";
import { animate, byId, fromTemplate, keyedList, setText, throttled } from "./dom.js";
import { matchClock, sentenceCase } from "./format.js";
import { connectionHealth, healthLabel, matchHealth, showHealth } from "./health.js";
import { showTeams } from "./teams.js";

let state;
let onlyUpdates = false;

function card() {
  const parts = fromTemplate("card");
  function update(match) {
    const finished = match.status === "finished";
    const health = finished ? "finished" : matchHealth(state, match);
    showTeams(parts, match, onlyUpdates);
    parts.link.href = withDelay(`matches/${match.id}`, state.delay);
    parts.root.dataset.health = health;
    setText(parts.health, healthLabel(health));
    const lastPlay = match.elapsed ? matchClock(match.sport, match.elapsed) : "";
    setText(parts.detail, finished ? sentenceCase(match.sport) : lastPlay);
  }
  return { root: parts.root, update };
}

function section({ id }) {
  const { root, title, count, cards } = fromTemplate("section");
  const showCards = keyedList(cards, card);
  root.id = id;
  setText(title, id === "finished" ? "Recently finished" : sentenceCase(id));
  function update({ matches }) {
    setText(count, matches.length);
    showCards(matches);
  }
  return { root, update };
}

const showSections = keyedList(byId("sections"), section);

function sections({ matches, finished }) {
  const sports = [...new Set(matches.map((match) => match.sport))].sort();
  const live = sports.map((id) => ({ id, matches: matches.filter((match) => match.sport === id) }));
  return finished.length ? [...live, { id: "finished", matches: finished }] : live;
}

/** Makes `change`, and slides each card from where it was to where it is now. */
function sliding(change) {
  const places = () => [...document.querySelectorAll(".card")].map((node) => [node, node.offsetLeft, node.offsetTop]);
  const before = new Map(places().map(([node, ...place]) => [node, place]));
  change();
  for (const [node, x, y] of places()) {
    const [oldX, oldY] = before.get(node) ?? [x, y];
    if (oldX !== x || oldY !== y) animate(node, { translate: [`${oldX - x}px ${oldY - y}px`, "0 0"] }, 550);
  }
}

function showWhetherEmpty({ matches, finished, delay }) {
  byId("empty").hidden = matches.length > 0;
  byId("behind").hidden = !delay;
  // An id names one match for ever, so the example cannot use the same one each time.
  const number = 1 + Math.max(0, ...finished.map((match) => match.start_order));
  setText(byId("items-url"), new URL(`api/matches/match-${number}/items`, location.href));
}

const render = throttled(() => {
  const show = () => showSections(sections(state));
  if (onlyUpdates) sliding(show);
  else show();
  if (state.connection === "live") showWhetherEmpty(state);
  showHealth(connectionHealth(state));
  announce([...state.matches, ...state.finished], onlyUpdates);
  onlyUpdates = true;
}, 100);

watchWithDelay(watchBoard, (next) => {
  state = next;
  onlyUpdates &&= next.fresh;
  render();
});
