// Which of the console's views is shown. The address's fragment says, so Back and bookmarks work.

import { byId, setText } from "../dom.js";
import { Problem } from "./api.js";
import { refreshCompetitions } from "./competitions.js";
import { refreshCourts } from "./courts.js";
import { refreshMatches, revealMatch } from "./matches.js";
import { openReport } from "./report.js";
import { isOperator, session } from "./session.js";
import { refreshTokens } from "./tokens.js";

/** @type {Record<string, () => Promise<void>>} */
const REFRESH = { matches: refreshMatches, courts: refreshCourts, competitions: refreshCompetitions, tokens: refreshTokens, report: async () => {} };
let view = "matches";

/** @param {string} name @param {unknown} error */
function showProblem(name, error) {
  if (error && !(error instanceof Problem)) throw error;
  const line = byId(name).querySelector(".scroll > .problem");
  if (line) setText(line, error instanceof Problem ? error.message : "");
}

/** Keeps the view that is shown current. Call it every second or so. */
export async function refreshView() {
  const name = view;
  await REFRESH[name]().then(
    () => showProblem(name, null),
    (error) => showProblem(name, error),
  );
}

export function showView() {
  const name = location.hash.slice(1);
  view = Object.hasOwn(REFRESH, name) && isOperator() ? name : "matches";
  for (const other of Object.keys(REFRESH)) byId(other).hidden = other !== view;
  for (const link of byId("views").querySelectorAll("a"))
    link.setAttribute("aria-current", String(link.hash === `#${view}`));
  byId("to-tokens").hidden = !session.token_required;
  byId("faults").hidden = !isOperator();
  byId("console").classList.toggle("plain", !isOperator());
  if (view === "report") openReport();
  if (name === "alerts") byId("alerts").scrollIntoView();
  if (name.startsWith("row-")) {
    // The same link must work a second time, which it would not if the address still had it.
    history.replaceState(null, "", "#matches");
    revealMatch(name.slice("row-".length)).catch((error) => showProblem("matches", error));
  }
  refreshView();
}

addEventListener("hashchange", showView);
