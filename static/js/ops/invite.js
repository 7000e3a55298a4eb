// Making a token, and showing its secret this once: for a volunteer, as a link and a QR code.

import { ROOT } from "../address.js";
import { fromTemplate, setText } from "../dom.js";
import { newKey } from "../http.js";
import { serverNow } from "../time.js";
import { call, Problem } from "./api.js";
import { fieldsOf } from "./controls.js";
import { ask } from "./dialog.js";
import { nameOf } from "./known.js";
import { isAdmin, session } from "./session.js";
import * as typed from "./typed.js";

/**
 * @typedef {object} Token
 * @property {string} name
 * @property {string} role
 * @property {string | null} match
 * @property {string | null} court
 * @property {string | null} expires_at
 * @property {string} created_at
 * @property {string} by
 * @property {string} [token] The secret.
 */

const OPERATORS_HOURS = 72;
/** Keeps the longest life within its limit, whichever node's clock judges it. */
const MARGIN_MS = 60_000;
const QUIET_ZONE = 4;
const THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @param {import("../dom.js").Parts} parts @param {string} text */
async function drawCode(parts, text) {
  /** @type {{ rows: string[] }} */
  const { rows } = await call("POST", "api/qr", { text });
  const side = rows.length + 2 * QUIET_ZONE;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  parts.code.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`);
  parts.modules.setAttribute("d", runs.join(""));
}

/** @param {Token} token */
function showSecret({ name, role, match, court, token = "" }) {
  const parts = fromTemplate("secret");
  const field = /** @type {HTMLInputElement} */ (parts.text);
  const page = role === "scorer" && (match ? `matches/${match}` : court && `courts/${court}`);
  const server = new URL(ROOT);
  if (THIS_MACHINE.test(server.hostname)) server.hostname = session.network_host ?? server.hostname;
  // A fragment is sent to no server, and so gets into no log.
  field.value = page ? `${server}${page}/score#token=${encodeURIComponent(token)}` : token;
  setText(parts.kind, page ? "Link" : "Token");
  parts.copy.addEventListener("click", () => {
    field.select();
    // `navigator.clipboard` is missing from pages that are served over plain HTTP.
    if (document.execCommand("copy")) setText(parts.copy, "Copied");
  });
  if (page && THIS_MACHINE.test(server.hostname)) {
    setText(
      parts.warning,
      `${server.hostname} works only on this machine. For phones, serve with --host 0.0.0.0, or open the console at its public address.`,
    );
  }
  if (!page) parts.code.remove();
  else {
    drawCode(parts, field.value).catch((error) => {
      parts.code.remove();
      setText(parts.warning, `There is no QR code, but the link works. ${error.message}`);
    });
  }
  const use = page
    ? `Whoever opens it keeps the score of ${match ? nameOf(match) : `court ${court}`} as ${name}. `
    : "";
  ask({
    title: page ? "Volunteer’s link" : `The token of ${name}`,
    text: `${use}It is shown only this once.`,
    fields: parts.root,
  });
}

/**
 * Asks for a new token: a scorer's for that match or court if one is given, or else any that the caller may make.
 * @param {"match" | "court" | ""} kind @param {string} id
 */
export function invite(kind = "", id = "") {
  const title = kind ? `A volunteer’s link for ${kind === "match" ? nameOf(id) : `court ${id}`}` : "New token";
  const parts = fromTemplate("token-fields");
  const { holder, job, scope, place, hours } = fieldsOf(parts.root);
  if (!isAdmin()) {
    parts.anywhere.remove();
    for (const option of hours.querySelectorAll("option"))
      if (!option.value || Number(option.value) > OPERATORS_HOURS) option.remove();
  }
  // A name can be used only once, even after it is revoked.
  if (kind) [holder.value, scope.value, place.value] = [`${id.slice(0, 50)}-${newKey().slice(0, 4)}`, kind, id];
  hours.value = kind || !isAdmin() ? "24" : "";
  parts.roles.hidden = Boolean(kind) || !isAdmin();

  const isConfinable = () => ["scorer", "feed"].includes(job.value);
  function showFields() {
    parts.confines.hidden = Boolean(kind) || !isConfinable();
    parts.place.hidden = !scope.value;
  }
  parts.root.addEventListener("change", showFields);
  showFields();

  /** @type {Token | undefined} */
  let made;
  const asked = ask({
    title,
    fields: parts.root,
    button: kind ? "Make the link" : "Make the token",
    async act() {
      const name = typed.id(holder.value, "A name");
      const confined = isConfinable() && scope.value && { [scope.value]: typed.id(place.value, "An id") };
      if (!name) throw new Problem("Give it a name, such as that of its holder.");
      if (confined && !confined[scope.value]) throw new Problem(`Give the ${scope.value}’s id.`);
      const expires_at = hours.value
        ? new Date(serverNow() + Number(hours.value) * 3_600_000 - MARGIN_MS).toISOString()
        : null;
      made = await call("POST", "api/tokens", { name, role: job.value, expires_at, ...confined });
      if (made && !parts.root.isConnected) showSecret(made);
    },
  });
  return asked.then(() => made && showSecret(made));
}
