// The buttons that score, take back and finish.

import { byId, element, partsOf, setText } from "../dom.js";
import { isolated, scoreText } from "../format.js";
import { rulesOf } from "../sports.js";
import { likelyNow } from "../time.js";
import { addPlay, finish, playLabel, removePlay } from "../wishes.js";
import { confirm } from "./question.js";
import { memory, taps } from "./state.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Parts } from "../dom.js" */
/** @import { SeenPlay } from "../taps.js" */

const MOST_PENALTIES = 99;
const DOUBLE_TAP_MS = 700;
const besideFeed = partsOf(byId("beside-feed"));
let undoneAt = -Infinity;

/** Whether this scorer keeps a fed match's whole score, if they have said. @param {Match} match @returns {boolean | undefined} */
const keepsWholeScore = ({ id }) => memory.get("whole score")?.[id];

/** @param {Match} match @param {(awaited: boolean) => void} then @param {string} [tap] The label of one that waits for the answer. */
function askAboutFeed({ id }, then, tap) {
  /** @param {boolean} isWhole */
  function choose(isWhole) {
    memory.set("whole score", { ...memory.get("whole score"), [id]: isWhole });
    then(isWhole);
  }
  confirm({
    title: "This match also has a feed",
    text: (tap ? `${tap} waits for your answer. ` : "") + "If you keep the whole score, a basket that you both have counts once. If you add what the feed has missed, yours count on top.",
    button: "I add what the feed has missed",
    act: () => choose(false),
    other: { button: "I keep the whole score", act: () => choose(true) },
  });
}

/** @param {Match} match @param {number} team @param {number} points @param {boolean} isFeedLive */
function score(match, team, points, isFeedLive) {
  const now = likelyNow();
  // A volunteer whose link has run out gets a new one, under a new name, and their plays go on.
  const add = (/** @type {boolean} */ awaited) => taps.add(match.id, { ...addPlay(match, { team, points, awaited }, now), anySender: true });
  const awaited = isFeedLive ? keepsWholeScore(match) : true;
  if (awaited === undefined) askAboutFeed(match, add, playLabel(match, { team, points }));
  else add(awaited);
}

/** @param {Match} match @param {SeenPlay} play */
export function askToRemove(match, play) {
  const label = `Remove ${playLabel(match, play)}`;
  confirm({
    title: `${label}?`,
    text: `${play.event && !play.event.interim ? `It made the score ${scoreText(play.event.score)}. ` : ""}The other plays stay.`,
    button: "Remove",
    act: () => void taps.add(match.id, removePlay(label, play)),
  });
}

/** @param {Match} match */
function askToFinish(match) {
  const [home, away] = match.teams.map(isolated);
  const [isLevel, { hasShootouts }] = [match.score[0] === match.score[1], rulesOf(match)];
  const refused = taps.list(match.id).filter((tap) => tap.refusal).map((tap) => tap.label);
  const words = [
    `${home} ${scoreText(match.score)} ${away}.`,
    isLevel && !hasShootouts && "That is a tie, which usually means overtime.",
    refused.length && `Refused, and not in that score: ${refused.join("; ")}.`,
    "Only an operator can change it afterwards.",
  ];
  confirm({
    title: "Finish the match?",
    text: words.filter(Boolean).join(" "),
    button: "Finish match",
    fields: isLevel && hasShootouts ? [home, away].map((team) => ({ label: `Shoot-out, if any: ${team}`, max: MOST_PENALTIES })) : [],
    act(penalties) {
      const given = penalties.filter((total) => !isNaN(total));
      if (given.length === 1 || (given.length && given[0] === given[1])) return "A shoot-out needs both totals, and a winner.";
      const now = taps.expected(match.id) ?? match;
      if (`${now.score}` !== `${match.score}`) {
        askToFinish(now);
        return "The score has just changed. Check it, and press again.";
      }
      taps.add(match.id, finish(match, given.length ? [given[0], given[1]] : undefined));
    },
  });
}

/** @param {Parts} parts @param {Match} match @param {boolean} mayTap @param {boolean} isSilent Whether the match's feed is silent. */
export function showScoring(parts, match, mayTap, isSilent) {
  const plays = taps.plays(match.id);
  const isFeedLive = !isSilent && plays.some(({ event }) => event && event.origin !== "manual");
  const values = rulesOf(match).plays.map((_, index) => index + 1);
  for (const team of [1, 2]) {
    const box = parts[`points${team}`];
    if (box.children.length !== values.length) box.replaceChildren(...values.map((points) => element("button", `+${points}`)));
    box.querySelectorAll("button").forEach((button, index) => {
      button.setAttribute("aria-label", `+${values[index]} ${match.teams[team - 1]}`);
      button.disabled = !mayTap || (match.status === "finished" && (!match.auto_finished || Boolean(match.confirmed)));
      button.onclick = () => score(match, team, values[index], isFeedLive);
    });
  }
  const showRole = (/** @type {boolean | undefined} */ isWhole) =>
    setText(besideFeed.role, isWhole ? "You keep the whole score, beside the feed." : "You add what the feed has missed.");
  showRole(keepsWholeScore(match));
  besideFeed.root.hidden = !isFeedLive || match.status !== "live" || keepsWholeScore(match) === undefined;
  besideFeed.change.onclick = () => askAboutFeed(match, showRole);

  // Undo removes this device's last play. The server's own undo goes by token, which two people may share.
  const [own, last] = [plays.filter((play) => play.key).at(-1), plays.at(-1)];
  const [undo, label] = [byId("undo"), own ? `Undo ${playLabel(match, own)}` : "Undo"];
  setText(undo, label);
  undo.toggleAttribute("disabled", !mayTap || match.status !== "live" || !last);
  undo.onclick = ({ timeStamp }) => {
    // The second half of a double tap would take a play whose name nobody has read, so it asks.
    const isDouble = timeStamp - undoneAt < DOUBLE_TAP_MS;
    undoneAt = timeStamp;
    if (own && !isDouble) taps.add(match.id, removePlay(label, own));
    else if (last) askToRemove(match, own ?? last);
  };
  byId("finish").toggleAttribute("disabled", !mayTap || match.status !== "live");
  byId("finish").onclick = () => askToFinish(match);
}
