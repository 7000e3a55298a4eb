// The form for a new match or fixture.

import { fromTemplate, partsOf, setText } from "../dom.js";
import { fixture } from "../format.js";
import { newKey } from "../http.js";
import { call, codeOf } from "./api.js";
import { fieldsOf, linkTo, onSubmit } from "./controls.js";
import { detailFields, readDetails } from "./details.js";
import { ask } from "./dialog.js";
import { learn } from "./known.js";
import { clashText } from "./move.js";
import * as typed from "./typed.js";

/** @import { Match } from "../../scorewire.js" */

/** @param {string} tab @param {(match: Match) => void} onMade */
export function startForm(tab, onMade) {
  const parts = fromTemplate("new-match");
  parts.more.append(detailFields());
  partsOf(parts.more).sport.remove();
  const fields = fieldsOf(parts.root);
  /** The last try that got no answer. With its key, trying again makes no second match. */
  let unanswered = { json: "", key: "" };

  function showStatus() {
    const isFixture = fields.status.value === "scheduled";
    setText(parts.submit, isFixture ? "Add fixture" : "Start");
    if (isFixture) parts.more.setAttribute("open", "");
  }
  fields.status.value = tab === "scheduled" ? "scheduled" : "live";
  fields.status.addEventListener("change", showStatus);
  fields.time.addEventListener("change", () => {
    if (new Date(fields.time.value).getTime() > Date.now()) fields.status.value = "scheduled";
    showStatus();
  });
  showStatus();

  onSubmit(parts.root, async ({ sport, status, home, away, key, short1, short2 }) => {
    parts.started.hidden = true;
    const teams = [typed.teamName(home.value), typed.teamName(away.value)];
    const body = {
      sport: sport.value,
      status: status.value,
      teams,
      id: typed.id(key.value, "An id"),
      ...readDetails(fields),
    };
    if (unanswered.json !== JSON.stringify(body)) unanswered = { json: JSON.stringify(body), key: newKey() };
    /** @type {Match} */
    const match = await call("POST", "api/matches", body, unanswered.key).catch((error) => {
      if (codeOf(error) !== "no_answer") unanswered.json = "";
      if (!parts.root.isConnected) ask({ title: `New match: ${fixture({ teams })}`, text: error.message });
      throw error;
    });
    unanswered.json = "";
    learn([match]);
    // Link to the new row, which on a busy night sorts out of sight.
    setText(
      parts.started,
      `${match.status === "live" ? "Started" : "Added"} ${fixture(match)}, with the id ${match.id}${clashText(match) && `. ${clashText(match)}`}`,
    );
    linkTo(parts.started, `#row-${match.id}`);
    parts.started.hidden = false;
    // The time, the court and the periods stay, since the next fixture often shares them.
    home.value = away.value = key.value = short1.value = short2.value = fields.number.value = "";
    fields.coloured.checked = false;
    home.focus();
    onMade(match);
  });
  return { root: parts.root, focus: () => fields.home.focus() };
}
