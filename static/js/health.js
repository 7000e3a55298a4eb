// Says whether what a page shows is live, in its #health pill and its #notice.

import { byId, setText } from "./dom.js";

const WORDS = {
  connecting: ["Connecting", ""],
  lost: ["Connection lost", "Connection lost. Scores may be out of date. Reconnecting…"],
  stale: ["Updates held up", "The server cannot reach its store, so scores may be out of date."],
  silent: ["Feed silent", "You are connected, but this match’s feed has gone quiet."],
  waiting: ["Not started", ""],
  finished: ["Final", ""],
  live: ["Live", ""],
};

export const connectionHealth = ({ connection, stale }) => (connection === "live" && stale ? "stale" : connection);

export function matchHealth(state, match) {
  const health = connectionHealth(state);
  if (health !== "live") return health;
  if (!match) return "waiting";
  if (match.status === "finished") return "finished";
  return state.silent.includes(match.id) ? "silent" : "live";
}

export const healthLabel = (health) => WORDS[health][0];

export function showHealth(health) {
  document.body.dataset.health = health;
  document.body.classList.toggle("out-of-date", ["connecting", "lost", "stale"].includes(health));
  setText(byId("health"), healthLabel(health));
  setText(byId("notice"), WORDS[health][1]);
}
