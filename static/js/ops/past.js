// What was shown when: a match's items, verdicts, commands and updates as one list, and the match at any moment.

import { element, fromTemplate, setText } from "../dom.js";
import { clock, isolated, scoreText, sentenceCase } from "../format.js";
import { serverNow } from "../time.js";
import { call, Problem } from "./api.js";
import { attempt, fieldsOf, linkTo, onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { localTime } from "./typed.js";
import { counted, exactTime, matchName, sourceName } from "./words.js";

/** @import { Alert, Match, MatchEvent } from "../../scorewire.js" */
/** @import { Result } from "./api.js" */
/**
 * @typedef {{ index: number, at: string, item?: Result & { source?: string }, resent?: number, source?: string,
 *   command?: { by: string | null, message: string, note: string | null }, revised?: Omit<Result, "item">[],
 *   alerts?: Alert[], match?: Match, events?: MatchEvent[], retracted?: number[] }} Entry
 */

const PAGE = 500;
/** The list begins so long before the moment that is asked for. */
const LEAD_IN_MS = 300_000;
const MOST_REVISIONS = 3;

/** @param {Omit<Result, "item">} ruling */
const verdictOf = ({ verdict, reason }) => (reason && reason !== verdict ? `${verdict}, ${reason.replaceAll("_", " ")}` : verdict);

/** @param {Alert} alert */
const alertText = ({ kind, cleared_at, ack, message }) =>
  `${sentenceCase(kind)} alert ${cleared_at ? "cleared." : ack ? `acknowledged by ${ack.by}.` : `opened: ${message}`}`;

/** @param {Entry} entry @returns {string[]} */
function sentencesOf({ item, resent, source, command, revised = [], alerts = [] }) {
  const from = (/** @type {string | undefined} */ name) => (name ? ` from ${sourceName(name)}` : "");
  const more = revised.length - MOST_REVISIONS;
  return [
    item && `Item ${item.n}${from(item.source)}, ${isolated(item.item)}: ${verdictOf(item)}. ${item.message}`,
    resent && `${counted(resent, "item")} resent${from(source)}.`,
    command && `${command.message}${command.by ? `, by ${command.by}` : ""}${command.note ? `: “${isolated(command.note)}”` : "."}`,
    ...revised.slice(0, MOST_REVISIONS).map((ruling) => `Item ${ruling.n} is now ${verdictOf(ruling)}.`),
    more > 0 && `${counted(more, "more item")} judged again.`,
    ...alerts.map(alertText),
  ].filter((sentence) => typeof sentence === "string");
}

/** @param {Match} match */
function stateOf({ teams, score, status, elapsed, provisional, seq }) {
  const state = [status, status === "live" && clock(elapsed), provisional && "provisional"].filter(Boolean).join(", ");
  return `${isolated(teams[0])} ${scoreText(score)} ${isolated(teams[1])} (${state}), in update ${seq}`;
}

/** @param {Match} match */
export function showPast(match) {
  const parts = fromTemplate("past");
  const { moment } = fieldsOf(parts.root);
  const path = `api/matches/${match.id}`;
  let query = { since: "", after: 0 };
  /** Counts the questions, so that a slow answer does not pass for the latest one's. */
  let asked = 0;

  /** @param {string} at */
  async function showMoment(at) {
    const mine = ++asked;
    setText(parts.shown, "");
    parts.download.hidden = true;
    const then = await call("GET", `${path}?${new URLSearchParams({ at })}`);
    if (mine !== asked) return;
    setText(parts.shown, `At ${exactTime(at)} viewers had ${stateOf(then)}.`);
    linkTo(parts.download, `${path}/events?${new URLSearchParams({ at })}`);
    parts.download.setAttribute("download", `${match.id}-update-${then.seq}.json`);
    parts.download.hidden = false;
    for (const row of parts.entries.children) {
      const isShown = row.getAttribute("data-seq") === String(then.seq);
      row.setAttribute("aria-current", String(isShown));
      if (isShown) row.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Entry} entry */
  function entryRow(entry) {
    const row = fromTemplate("past-entry");
    setText(row.time, exactTime(entry.at));
    row.time.title = new Date(entry.at).toLocaleDateString([], { dateStyle: "full" });
    row.time.addEventListener("click", () => attempt(row.time, () => showMoment(entry.at), parts.problem));
    row.what.append(...sentencesOf(entry).map((sentence) => element("p", sentence)));
    if (entry.match) {
      row.root.dataset.seq = String(entry.match.seq);
      setText(row.score, scoreText(entry.match.score));
      setText(row.seq, `update ${entry.match.seq}`);
    }
    return row.root;
  }

  async function loadMore() {
    const mine = query;
    const { since, after } = mine;
    /** @type {{ log: Entry[] }} */
    const { log } = await call("GET", `${path}/log?${new URLSearchParams({ since, after: `${after}`, limit: `${PAGE}` })}`);
    if (mine !== query) return;
    parts.entries.append(...log.map(entryRow));
    query = { since, after: log.at(-1)?.index ?? after };
    parts.more.hidden = log.length < PAGE;
  }

  function lookUp() {
    const at = new Date(moment.value).getTime();
    if (moment.validity.badInput) throw new Problem("Give a whole date and time, with the seconds.");
    return load(moment.value ? at : null);
  }

  /** @param {number | null} at */
  async function load(at) {
    query = { since: at === null ? "" : new Date(at - LEAD_IN_MS).toISOString(), after: 0 };
    parts.entries.replaceChildren();
    setText(parts.shown, "");
    parts.download.hidden = true;
    await loadMore();
    if (at !== null) await showMoment(new Date(at).toISOString());
  }

  onPress(parts.show, lookUp);
  onPress(parts.more, loadMore);
  moment.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    parts.show.click();
  });
  moment.value = localTime(Date.parse(match.finished_at ?? "") || serverNow());
  ask({ title: `What was shown: ${matchName(match)}`, fields: parts.root });
  attempt(parts.show, () => load(null));
}
