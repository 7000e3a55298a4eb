// The buttons that score, take back and finish.

import { byId, element, setText } from "../dom.js";
import { isolated, scoreText, shortName } from "../format.js";
import { momentNow } from "../moment.js";
import * as book from "./book.js";
import { confirm } from "./question.js";

/** @import { Match, MatchEvent } from "../../scorewire.js" */
/** @import { Parts } from "../dom.js" */
/** @typedef {{ team: number, points: number }} Play */

const MOST_PENALTIES = 99;

/** @param {Match} match @param {Play} play */
export const playLabel = (match, { team, points }) => `+${points} ${isolated(shortName(match, team - 1))}`;

/** @param {number} team @param {number} points @returns {[number, number]} */
const forTeam = (team, points) => (team === 1 ? [points, 0] : [0, points]);

/** @param {Match} match @param {Play} play */
function score(match, play) {
  // A play that waits for the line keeps the time of its tap.
  const body = { ...play, ...momentNow(match) };
  book.addPlay(match, { label: playLabel(match, play), points: forTeam(play.team, play.points) }, body);
}

/** @param {Match} match @param {MatchEvent & { stood?: boolean }} event */
export function askToRemove(match, event) {
  const label = `Remove ${playLabel(match, event)}`;
  const call = { method: "DELETE", path: `/events/${event.id}` };
  confirm({
    title: `${label}?`,
    text: `${event.stood === false ? "" : `It made the score ${scoreText(event.score)}. `}The other plays stay.`,
    button: "Remove",
    act: () => void book.add(match, { label, call, points: forTeam(event.team, -event.points), strikes: event.id }),
  });
}

/** @param {Match} match */
function askToFinish(match) {
  const [home, away] = match.teams.map(isolated);
  const mayShootOut = match.sport === "football" && match.score[0] === match.score[1];
  confirm({
    title: "Finish the match?",
    text: `${home} ${scoreText(match.score)} ${away}. Only an operator can change it afterwards.`,
    button: "Finish match",
    fields: mayShootOut ? [home, away].map((team) => ({ label: `Shoot-out, if any: ${team}`, max: MOST_PENALTIES })) : [],
    act(penalties) {
      const given = penalties.filter((total) => !isNaN(total));
      if (given.length === 1 || (given.length && given[0] === given[1])) return "A shoot-out needs both totals, and a winner.";
      const now = book.expected(match.id)?.score ?? match.score;
      if (`${now}` !== `${match.score}`) {
        askToFinish({ ...match, score: now });
        return "The score has just changed. Check it, and press again.";
      }
      /** @type {{ shootout?: [number, number] }} */
      const body = given.length ? { shootout: [given[0], given[1]] } : {};
      book.add(match, { label: "Finish", call: { method: "POST", path: "/finish", body }, expects: { status: "finished", ...body } });
    },
  });
}

/** @param {Parts} parts @param {Match} match @param {readonly MatchEvent[]} standing @param {boolean} mayTap */
export function showScoring(parts, match, standing, mayTap) {
  const values = match.sport === "football" ? [1] : [1, 2, 3];
  for (const team of [1, 2]) {
    const box = parts[`points${team}`];
    if (box.children.length !== values.length) box.replaceChildren(...values.map((points) => element("button", `+${points}`)));
    box.querySelectorAll("button").forEach((button, index) => {
      button.setAttribute("aria-label", `+${values[index]} ${match.teams[team - 1]}`);
      button.disabled = !mayTap || match.status === "finished";
      button.onclick = () => score(match, { team, points: values[index] });
    });
  }

  const [undo, finish] = [byId("undo"), byId("finish")];
  const [own, last] = [book.latestOwn(match.id, standing), standing.at(-1)];
  const label = own ? `Undo ${playLabel(match, own)}` : "Undo";
  setText(undo, label);
  undo.toggleAttribute("disabled", !mayTap || match.status !== "live" || !(own || last));
  undo.onclick = () => {
    if (own) book.undo(match, own, { label, points: forTeam(own.team, -own.points) });
    else if (last) askToRemove(match, last);
  };
  finish.toggleAttribute("disabled", !mayTap || match.status !== "live");
  finish.onclick = () => askToFinish(match);
}
