// Renaming a match's teams, and swapping their names.

import { fieldsOf, onPress, onSubmit, showForm } from "./controls.js";
import { editDetails } from "./details.js";
import { pairDraft } from "./draft.js";
import { isOperator } from "./session.js";
import * as typed from "./typed.js";
import { write } from "./writes.js";

/** @param {readonly string[] | null | undefined} pair */
const swapped = (pair) => (pair ? [pair[1], pair[0]] : undefined);

/** @type {import("./editor.js").Part} */
export function namesForm(parts, latest) {
  const { home, away } = fieldsOf(parts.names);
  const draft = pairDraft([home, away]);

  onSubmit(parts.names, async () => {
    const sent = draft.typed();
    // A null keeps that name, which somebody else may have changed meanwhile.
    const teams = sent.map((name) => (name === null ? null : typed.teamName(name)));
    if (!teams.some(Boolean)) return home.select();
    draft.release(
      sent,
      (await write(parts.names, latest(), { label: "Rename", call: { method: "PATCH", path: "", body: { teams } } })).teams,
    );
  });
  onPress(parts.swap, async () => {
    const match = latest();
    const sent = draft.typed();
    const teams = swapped(match.teams.map((name, side) => typed.teamName(sent[side] ?? name)));
    const body = { teams, short_names: swapped(match.short_names), colors: swapped(match.colors) };
    // Two people who both swap them would put them back.
    const wish = { label: "Swap names", call: { method: "PATCH", path: "", body }, seen: { teams: match.teams } };
    draft.release(sent, (await write(parts.names, match, wish)).teams);
  });
  onPress(parts.details, () => void editDetails(latest));

  return ({ match }) => {
    draft.follow(match.teams);
    showForm(parts.names, isOperator() && !match.confirmed);
  };
}
