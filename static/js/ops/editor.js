// What a match's row opens to: its names, its score, finishing it, and its downloads.

import { fromTemplate, setText } from "../dom.js";
import { attempt, onSubmit } from "./api.js";

/** Keeps a form's fields at the match's values until the operator takes them over. */
function following(form, valuesOf) {
  const [first, second] = form.querySelectorAll("input");
  const draft = { edited: false, follow };
  form.addEventListener("input", () => (draft.edited = true));
  function follow(match) {
    if (draft.edited || document.activeElement === first || document.activeElement === second) return;
    [first.value, second.value] = valuesOf(match);
    draft.seq = match.seq;
  }
  return draft;
}

/** "12:30" is minutes and seconds, and "67" is minutes. */
function parseClock(text) {
  if (!text.trim()) return undefined;
  const [, minutes, seconds = 0] = text.match(/^\s*(\d+)(?::([0-5]\d))?['’′]?\s*$/) ?? [];
  if (!minutes) throw new Error("Give the clock as minutes, such as 67, or as 12:30.");
  return minutes * 60 + Number(seconds);
}

/** `change(method, path, body)` calls the server about this match, and answers the match. */
export function editor(id, change, problem) {
  const parts = fromTemplate("editor");
  const names = following(parts.names, (match) => match.teams);
  const score = following(parts.scores, (match) => match.score);
  let match;

  onSubmit(parts.names, problem, async ({ home, away }) => {
    await change("PATCH", "", { teams: [home.value, away.value] });
    names.edited = false;
  });
  onSubmit(parts.scores, problem, async ({ home, away, clock }) => {
    const body = { score: [home.valueAsNumber, away.valueAsNumber], elapsed: parseClock(clock.value) };
    // `if_seq` is that of the score which the operator began to edit, until they are told of a newer one.
    try {
      score.seq = (await change("PUT", "/score", { ...body, if_seq: score.seq })).seq;
    } catch (error) {
      if (error.code === "stale") score.seq = match.seq;
      throw error;
    }
    score.edited = false;
    clock.value = "";
  });
  parts.finish.addEventListener("click", () =>
    attempt(parts.finish, problem, () => change("POST", match.status === "live" ? "/finish" : "/reopen")),
  );
  setText(parts.id, id);
  for (const link of parts.root.querySelectorAll("[data-path]")) {
    link.href = `api/matches/${id}/${link.dataset.path}`;
    link.download = `${id}-${link.download}`;
  }

  function update(latest, kinds) {
    match = latest;
    names.follow(match);
    score.follow(match);
    setText(parts.team1, match.teams[0]);
    setText(parts.team2, match.teams[1]);
    setText(parts.finish, match.status === "live" ? "Finish the match" : "Reopen the match");
    setText(parts.kinds, kinds);
    parts.rawItems.hidden = match.sport !== "basketball";
  }
  return { root: parts.root, update };
}
