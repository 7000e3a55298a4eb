// Renaming a match's teams, and swapping their names.

import { fieldsOf, onPress, onSubmit } from "./controls.js";
import { editDetails } from "./details.js";
import { pairDraft } from "./draft.js";
import { isOperator } from "./session.js";
import * as typed from "./typed.js";
import { unlessChanged, write } from "./writes.js";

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
      (await write(parts.names, latest(), "Rename", { method: "PATCH", path: "", body: { teams } })).teams,
    );
  });
  onPress(parts.swap, async () => {
    const match = latest();
    const sent = draft.typed();
    const teams = swapped(match.teams.map((name, side) => typed.teamName(sent[side] ?? name)));
    const body = {
      teams,
      short_names: swapped(match.short_names),
      colors: swapped(match.colors),
      if_seq: unlessChanged(match),
    };
    draft.release(sent, (await write(parts.names, match, "Swap names", { method: "PATCH", path: "", body })).teams);
  });
  onPress(parts.details, () => void editDetails(latest));

  return ({ match }) => {
    draft.follow(match.teams);
    parts.names.hidden = !isOperator() || Boolean(match.confirmed);
  };
}
