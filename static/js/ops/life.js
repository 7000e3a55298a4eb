// A match's life: starting, finishing, reopening, confirming, splitting and deleting it.

import { fromTemplate, setText } from "../dom.js";
import { scoreText, shootoutText } from "../format.js";
import { codeOf, Problem } from "./api.js";
import { fieldsOf, onPress, problemOf } from "./controls.js";
import { ask } from "./dialog.js";
import { pairDraft } from "./draft.js";
import { reread } from "./known.js";
import { mayRemovePlays } from "./score.js";
import { isAdmin, isOperator, mayCorrect, mayScore } from "./session.js";
import * as typed from "./typed.js";
import { matchName } from "./words.js";
import { correct, write } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */

/** @param {Match} match */
const resultOf = (match) =>
  [scoreText(match.score), shootoutText(match), match.ending && `(${match.ending})`].filter(Boolean).join(" ");

/** @param {string | undefined} note */
const noteQuery = (note) => (note ? `?note=${encodeURIComponent(note)}` : "");

/** @param {() => Match} latest */
function chooseEnding(latest) {
  const parts = fromTemplate("ending-fields");
  const [match, fields] = [latest(), fieldsOf(parts.root)];
  const draft = pairDraft([fields.home, fields.away]);
  draft.follow(match.score);
  for (const side of [0, 1]) {
    setText(parts[`team${side + 1}`], match.teams[side]);
    setText(parts[`kicker${side + 1}`], match.teams[side]);
    fields[`kicks${side + 1}`].value = String(match.shootout?.[side] ?? "");
  }
  if (match.status === "scheduled") parts.played.remove();
  fields.ending.value = match.ending ?? (match.status === "scheduled" ? "forfeit" : "");
  parts.shootout.hidden = match.status === "scheduled" || (match.sport !== "football" && !match.shootout);
  return ask({
    title: `How ${matchName(match)} ended`,
    fields: parts.root,
    noted: true,
    button: match.status === "finished" ? "Amend" : "Finish",
    async act({ ending, kicks1, kicks2 }, note, form) {
      const [totals, kicks] = [draft.typed(), [kicks1.value.trim(), kicks2.value.trim()]];
      if (kicks.filter(Boolean).length === 1)
        throw new Problem("Give both teams’ goals in the shoot-out, or neither.");
      const score = totals.map((text, side) => (text === null ? latest().score[side] : typed.total(text, match)));
      const body = {
        ending: ending.value || null,
        shootout: kicks[0] ? kicks.map((text) => typed.total(text, match)) : null,
        score: totals.some((text) => text !== null) ? score : undefined,
        note,
      };
      if (!(await mayRemovePlays(latest(), score))) throw new Problem("Nothing was changed.");
      return correct(form, match, "Finish", { method: "POST", path: "/finish", body });
    },
  });
}

/** @param {Match} match */
function split(match) {
  return ask({
    title: "Split off another game",
    text: `The items that were held back from ${matchName(match)} start a match of their own. It can be named later.`,
    fields: fromTemplate("split-fields").root,
    noted: true,
    button: "Split",
    async act({ home, away, key }, note, form) {
      const teams =
        home.value.trim() || away.value.trim() ? [typed.teamName(home.value), typed.teamName(away.value)] : undefined;
      const body = { teams, id: typed.id(key.value, "An id"), note };
      location.hash = `row-${(await write(form, match, "Split", { method: "POST", path: "/split", body })).id}`;
    },
  });
}

/** @type {import("./editor.js").Part} */
export function lifeControls(parts, latest) {
  /**
   * A refusal is no failure if another person has just done the same.
   * @param {Element} form @param {string} label @param {string} path
   * @param {Match["status"]} goal @param {string} [note]
   */
  async function moveTo(form, label, path, goal, note) {
    try {
      await write(form, latest(), label, { method: "POST", path, body: { note } });
    } catch (error) {
      if (codeOf(error) === "held" || (await reread(latest().id)).status !== goal) throw error;
    }
  }

  /** @param {Element} button @param {(match: Match) => import("./dialog.js").Question} question */
  const onPressAsk = (button, question) => onPress(button, () => void ask({ noted: true, ...question(latest()) }));

  onPress(parts.begin, () => moveTo(parts.root, "Start", "/start", "live"));
  onPress(parts.finish, () => moveTo(parts.root, "Finish", "/finish", "finished"));
  onPress(parts.reopen, () => {
    const match = latest();
    if (!match.ending && !match.shootout) return moveTo(parts.root, "Reopen", "/reopen", "live");
    ask({
      title: `Reopen ${matchName(match)}?`,
      text: `It ended ${resultOf(match)}. Reopened, it is live and keeps only its score.`,
      noted: true,
      button: "Reopen",
      act: (_, note, form) => moveTo(form, "Reopen", "/reopen", "live", note),
    });
  });
  onPressAsk(parts.confirm, (match) => ({
    title: `Confirm ${resultOf(match)}?`,
    text: `Nothing changes ${matchName(match)} after this. Only the server’s own token can lift a confirmation.`,
    button: "Confirm",
    // What is signed off is the result that this dialog names.
    act: (_, note, form) =>
      write(form, match, "Confirm", { method: "POST", path: "/confirm", body: { note, if_seq: match.seq } }),
  }));
  onPressAsk(parts.lift, (match) => ({
    title: `Lift the confirmation of ${matchName(match)}?`,
    text: "It stays finished, and can be amended again.",
    button: "Lift",
    act: (_, note, form) =>
      write(form, match, "Lift the confirmation", { method: "DELETE", path: `/confirm${noteQuery(note)}` }),
  }));
  onPressAsk(parts.remove, (match) => ({
    title: `Delete ${matchName(match)}?`,
    text: `Its plays, items and history go for good, and the id ${match.id} cannot be used again.`,
    noted: false,
    button: "Delete for good",
    act: (_, __, form) => write(form, match, "Delete", { method: "DELETE", path: "" }),
  }));
  onPress(parts.ending, () => void chooseEnding(latest));
  onPress(parts.split, () => void split(latest()));

  let status = latest().status;
  return ({ match, feed }) => {
    if (match.status !== status) setText(problemOf(parts.finish), "");
    ({ status } = match);
    const isOpenResult = status === "finished" && !match.confirmed;
    parts.begin.hidden = status !== "scheduled" || !mayScore(match);
    parts.finish.hidden = status !== "live" || !mayScore(match);
    parts.reopen.hidden = parts.confirm.hidden = !isOpenResult || !isOperator();
    parts.lift.hidden = !match.confirmed || !isAdmin();
    parts.ending.hidden = !mayCorrect(match);
    setText(
      parts.ending,
      match.sport === "football" && status !== "scheduled" ? "Shoot-out, forfeit…" : "Forfeit, cancel…",
    );
    parts.split.hidden = !isOperator() || Boolean(match.confirmed) || !feed?.kinds.other_match;
    parts.remove.hidden = !isAdmin() || Boolean(match.confirmed);
  };
}
