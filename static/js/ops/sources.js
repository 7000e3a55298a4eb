// A match's sources side by side, and preferring or muting one.

import { fromTemplate, keyedList, setText } from "../dom.js";
import { scoreText } from "../format.js";
import { onPress, setPressed } from "./controls.js";
import { feedChanged, feeds, isAlarming } from "./feeds.js";
import { findMatch } from "./known.js";
import { counted, idleText, kindsText, percent, sourceName } from "./words.js";
import { write } from "./writes.js";

/** @import { Alert, Match, Score } from "../../scorewire.js" */
/** @import { Feed, SourceHealth } from "./api.js" */
/**
 * @typedef {{ id: string | null, match: string, name: string, score: Score | null, use: string, mayChoose: boolean,
 *   health: string, isTroubled: boolean }} Line
 */

const VERBS = { prefer: "Prefer", mute: "Mute" };

/** @param {Element} form @param {Line} line @param {string} use @param {string} label */
async function putToUse(form, line, use, label) {
  const match = await findMatch(line.match);
  await write(form, match, { label, call: { method: "PUT", path: `/sources/${line.id ?? "(unnamed)"}`, body: { use } } });
  // The next poll says the same, but the button should not wait for it.
  for (const source of feeds.get(line.match)?.sources ?? []) {
    if (source.source === line.id) source.use = use;
    else if (use === "prefer" && source.use === use) source.use = "normal";
  }
  feedChanged(line.match);
}

function sourceRow() {
  const row = fromTemplate("supplier");
  /** @type {Line} */
  let shown;
  for (const [use, verb] of Object.entries(VERBS)) {
    onPress(row[use], async () => {
      const wanted = shown.use === use ? "normal" : use;
      await putToUse(row.root, shown, wanted, wanted === use ? `${verb} ${shown.name}` : `Put ${shown.name} back to normal`);
      update({ ...shown, use: wanted });
    });
  }
  /** @param {Line} line */
  function update(line) {
    shown = line;
    setText(row.name, line.name);
    setText(row.score, line.score ? scoreText(line.score) : "");
    setText(row.health, line.health);
    row.root.classList.toggle("troubled", line.isTroubled);
    for (const [use, verb] of Object.entries(VERBS)) {
      row[use].hidden = !line.mayChoose;
      row[use].setAttribute("aria-label", `${verb} ${line.name}`);
      setPressed(row[use], line.use === use);
    }
  }
  return { root: row.root, update };
}

/** @param {SourceHealth} source @param {boolean} isLive */
function healthText(source, isLive) {
  const use = source.use === "prefer" ? "preferred, " : source.use === "mute" ? "muted, " : "";
  const pulse = isLive ? `${source.silent ? "silent, " : ""}last item ${idleText(source)} ago, ` : "";
  return `${use}${pulse}${counted(source.items, "item")}, ${percent(source.faulty)} faulty lately. ${kindsText(source.kinds)}`;
}

/** The sources in a match's panel. A lone one needs no score of its own, and no choice. @param {Element} list */
export function sourcesOfMatch(list) {
  const show = keyedList(list, sourceRow);
  return (/** @type {Match} */ match, /** @type {Feed | undefined} */ feed) => {
    const sources = feed?.sources ?? [];
    const [isLive, areSeveral] = [match.status === "live", sources.length > 1];
    show(
      sources.map((source) => ({
        id: source.source,
        match: match.id,
        name: source.source || areSeveral ? sourceName(source.source) : "Feed",
        score: areSeveral ? source.score : null,
        use: source.use,
        mayChoose: !match.confirmed && (areSeveral || source.use !== "normal"),
        health: healthText(source, isLive),
        isTroubled: isLive && source.use !== "mute" && (source.silent || isAlarming(source)),
      })),
    );
  };
}

/** The sources that an open alert is about, with their latest scores. @param {Element} list */
export function sourcesOfAlert(list) {
  const show = keyedList(list, sourceRow);
  return (/** @type {Alert} */ { match, sources = [], cleared_at }) =>
    show(
      (cleared_at ? [] : sources).map(({ source, score }) => {
        const latest = feeds.get(match)?.sources.find((each) => each.source === source);
        const line = { id: source, match, name: sourceName(source), use: "normal", mayChoose: true };
        return { ...line, score: latest?.score ?? score, health: "", isTroubled: false };
      }),
    );
}
