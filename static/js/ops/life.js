// A match's life: starting, finishing, reopening, confirming, moving, splitting and deleting it.

import { fromTemplate, setText } from "../dom.js";
import { scoreText, shootoutText } from "../format.js";
import { rulesOf } from "../sports.js";
import { finish, START } from "../wishes.js";
import { Problem } from "./api.js";
import { fieldsOf, onPress, problemOf } from "./controls.js";
import { ask } from "./dialog.js";
import { askToMove } from "./move.js";
import { confirmRemovals } from "./questions.js";
import { scoreDraft } from "./score.js";
import { isAdmin, isOperator, mayCorrect, mayScore } from "./session.js";
import * as typed from "./typed.js";
import { matchName } from "./words.js";
import { correct, expected, write } from "./writes.js";

/** @import { Match } from "../../scorewire.js" */

/** @param {Match} match */
const resultOf = (match) =>
  [scoreText(match.score), shootoutText(match), match.ending && `(${match.ending})`].filter(Boolean).join(" ");

/** @param {() => Match} latest */
function chooseEnding(latest) {
  const parts = fromTemplate("ending-fields");
  const [match, fields] = [latest(), fieldsOf(parts.root)];
  const draft = scoreDraft([fields.home, fields.away], latest);
  const isFixture = match.status === "scheduled";
  for (const side of [0, 1]) {
    setText(parts[`team${side + 1}`], match.teams[side]);
    setText(parts[`kicker${side + 1}`], match.teams[side]);
    fields[`kicks${side + 1}`].value = String(match.shootout?.[side] ?? "");
  }
  if (isFixture) parts.played.remove();
  fields.ending.value = match.ending ?? (isFixture ? "cancelled" : "");
  parts.shootout.hidden = isFixture || !rulesOf(match).hasShootouts;
  return ask({
    title: isFixture ? `Call off ${matchName(match)}` : `How ${matchName(match)} ended`,
    fields: parts.root,
    noted: true,
    button: isFixture ? "Call off" : match.status === "finished" ? "Amend" : "Finish",
    dismiss: "Back",
    async act({ ending, kicks1, kicks2 }, note, form) {
      const kicks = [kicks1.value.trim(), kicks2.value.trim()];
      if (kicks.filter(Boolean).length === 1)
        throw new Problem("Give both teams’ goals in the shoot-out, or neither.");
      const { totals, seen, score } = draft.read();
      const shown = [fields.home, fields.away].map((field, side) => seen[side] ?? Number(field.value));
      const shootout = kicks[0] ? kicks.map((text) => typed.total(text, match)) : null;
      // Only what was changed here, so that another person's amendment stays.
      const body = {
        ...(ending.value !== (match.ending ?? "") && { ending: ending.value || null }),
        ...(String(shootout) !== String(match.shootout ?? null) && { shootout }),
        ...(totals.some((total) => total !== null) && { score: totals }),
        note,
      };
      await confirmRemovals(latest(), score);
      const wish = { label: "Finish", call: { method: "POST", path: "/finish", body }, seen: { score: shown } };
      return correct(form, match, wish).catch(draft.refused).finally(() => draft.follow(latest().score));
    },
  });
}

/** @param {Match} match */
export function split(match) {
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
      const made = await write(form, match, { label: "Split", call: { method: "POST", path: "/split", body } });
      location.hash = `row-${made.id}`;
    },
  });
}

/** @type {import("./editor.js").Part} */
export function lifeControls(parts, latest) {
  /** @param {Element} form @param {string} [note] */
  const reopen = (form, note) =>
    write(form, latest(), {
      label: "Reopen",
      call: { method: "POST", path: "/reopen", body: { note } },
      seen: { status: "finished" },
      expects: { status: "live" },
    });

  /** @param {Element} button @param {(match: Match) => import("./dialog.js").Question} question */
  const onPressAsk = (button, question) => onPress(button, () => void ask({ noted: true, ...question(latest()) }));

  onPress(parts.begin, () => write(parts.root, latest(), START));
  onPress(parts.finish, () => write(parts.root, latest(), finish(expected(latest()))));
  onPress(parts.dropShootout, () => {
    const call = { method: "POST", path: "/finish", body: { shootout: null } };
    return correct(parts.root, latest(), { label: "Remove the shoot-out", call, seen: { score: latest().score } });
  });
  onPress(parts.reopen, () => {
    const match = latest();
    if (!match.ending && !match.shootout) return reopen(parts.root);
    ask({
      title: `Reopen ${matchName(match)}?`,
      text: `It ended ${resultOf(match)}. Reopened, it is live and keeps only its score.`,
      noted: true,
      button: "Reopen",
      act: (_, note, form) => reopen(form, note),
    });
  });
  onPressAsk(parts.confirm, (match) => ({
    title: `Confirm ${resultOf(match)}?`,
    text: `Nothing changes ${matchName(match)} after this. Only the server’s own token can lift a confirmation.`,
    button: "Confirm",
    // What is signed off is the result that this dialog names.
    act: (_, note, form) =>
      write(form, match, { label: "Confirm", call: { method: "POST", path: "/confirm", body: { note, if_seq: match.seq } } }),
  }));
  onPressAsk(parts.lift, (match) => ({
    title: `Lift the confirmation of ${matchName(match)}?`,
    text: "It stays finished, and can be amended again.",
    button: "Lift",
    act: (_, note, form) =>
      write(form, match, { label: "Lift the confirmation", call: { method: "DELETE", path: `/confirm${typed.noteQuery(note)}` } }),
  }));
  onPressAsk(parts.remove, (match) => ({
    title: `Delete ${matchName(match)}?`,
    text: `Its plays, items and history go for good, and the id ${match.id} cannot be used again.`,
    noted: false,
    button: "Delete for good",
    act: (_, __, form) => write(form, match, { label: "Delete", call: { method: "DELETE", path: "" } }),
  }));
  onPress(parts.ending, () => void chooseEnding(latest));
  onPress(parts.move, () => void askToMove(latest()));
  onPress(parts.postpone, () => {
    const postponed = !latest().postponed;
    const call = { method: "PATCH", path: "", body: { postponed } };
    return write(parts.root, latest(), { label: postponed ? "Postpone" : "Put back on", call, seen: { status: "scheduled" } });
  });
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
    parts.notLevel.hidden = !match.shootout || Boolean(shootoutText(match)) || !mayCorrect(match);
    parts.ending.hidden = !mayCorrect(match);
    setText(
      parts.ending,
      rulesOf(match).hasShootouts && status !== "scheduled" ? "Shoot-out, forfeit…" : "Forfeit, cancel…",
    );
    parts.move.hidden = status === "scheduled" || !isOperator() || Boolean(match.confirmed);
    parts.postpone.hidden = status !== "scheduled" || !isOperator();
    setText(parts.postpone, match.postponed ? "Put back on" : "Postpone");
    parts.split.hidden = !isOperator() || Boolean(match.confirmed) || !feed?.kinds.other_match;
    parts.remove.hidden = !isAdmin() || Boolean(match.confirmed);
  };
}
