// One match's row in the console.

import { fromTemplate, setText } from "../dom.js";
import { clock, fixture, scoreText, sentenceCase } from "../format.js";
import { attempt, call } from "./api.js";
import { editor } from "./editor.js";
import { disclose } from "./hold.js";

const ALARMING_SHARE = 0.3;

function idleText({ idle = null }) {
  if (idle === null) return "–";
  return idle < 60 ? `${Math.floor(idle)} s` : clock(Math.floor(idle));
}

function kindsText({ kinds = {} }) {
  const commonest = Object.entries(kinds).sort((a, b) => b[1] - a[1]);
  return commonest.map(([kind, count]) => `${count} ${kind}`.replaceAll(/[ _]/g, "\u00a0")).join(", ");
}

/** `learn(match)` is told of each match that a call answers. */
export function matchRow(id, learn) {
  const parts = fromTemplate("match");
  let match, feed, panel;

  async function change(method, path, body) {
    try {
      const changed = await call(method, `api/matches/${id}${path}`, body);
      learn(changed);
      return changed;
    } catch (error) {
      if (error.code === "stale") {
        learn(await call("GET", `api/matches/${id}`));
        const score = scoreText(match.score);
        error.message = `Not set: the match changed first, and stands at ${score}. Try again if you still mean it.`;
      }
      throw error;
    }
  }

  const steppers = [...parts.root.querySelectorAll("[data-step]")].map((button) => {
    const [side, step] = [Number(button.dataset.side), Number(button.dataset.step)];
    button.addEventListener("click", () => {
      const score = match.score.with(side, Math.max(0, match.score[side] + step));
      attempt(parts.steps, parts.problem, () => change("PUT", "/score", { score, if_seq: match.seq }));
    });
    return { button, side };
  });
  disclose(parts.manage, parts.panel, () => {
    panel ??= editor(id, change, parts.problem);
    parts.panel.append(panel.root);
    panel.update(match, kindsText(feed));
  });
  parts.root.dataset.match = id;
  parts.root.id = `row-${id}`;
  parts.link.href = `matches/${id}`;
  parts.id.textContent = parts.id.title = id;

  function update(row) {
    ({ match, feed } = row);
    const live = match.status === "live";
    const share = feed.faulty ?? 0;
    parts.root.dataset.state = !live ? "finished" : feed.silent ? "silent" : "";
    parts.root.classList.toggle("alarming", share >= ALARMING_SHARE);
    parts.root.dataset.sport = match.sport;
    if (parts.link.title !== fixture(match)) {
      parts.link.title = fixture(match);
      setText(parts.team1, match.teams[0]);
      setText(parts.team2, match.teams[1]);
      parts.manage.ariaLabel = `Manage ${fixture(match)}`;
      for (const { button, side } of steppers) button.ariaLabel = `${button.textContent} ${match.teams[side]}`;
    }
    for (const { button } of steppers) button.hidden = match.sport !== "football" || !live;
    setText(parts.state, !live ? "Finished" : feed.silent ? "Silent" : sentenceCase(match.sport));
    setText(parts.score, scoreText(match.score));
    setText(parts.idle, idleText(feed));
    setText(parts.faulty, feed.items ? `${Math.round(share * 100)}%` : "–");
    parts.root.style.setProperty("--share", share);
    if (setText(parts.kinds, kindsText(feed))) parts.kinds.title = kindsText(feed);
    setText(parts.viewers, feed.viewers ?? "–");
    panel?.update(match, kindsText(feed));
  }
  return { root: parts.root, update };
}
