// Signing a scorer in, by the secret in a link or one that is pasted. The secret is kept only while the page is open.

import { byId, partsOf, setText } from "../dom.js";
import { courtName, fixture } from "../format.js";
import { codeOf } from "../http.js";
import { memory, request, store } from "./state.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Problem } from "../http.js" */
/** @import { Session } from "../ops/session.js" */

const RETRY_MS = 2_000;
const parts = partsOf(byId("sign-in"));
const field = /** @type {HTMLInputElement} */ (parts.secret);
/** While offline, this is the last session that was known. @type {Session | undefined} */
let session = memory.get("session") ?? undefined;
let secret = "";
let wasRefused = false;

/** @param {string} link */
const secretIn = (link) => new URLSearchParams(link.split("#")[1]).get("token");

/** @param {Problem} problem */
const ifRefused = (problem) => (problem.isPassing ? Promise.reject(problem) : problem);

/** Why this browser may not score the match, or "". @param {Match | null} match */
function obstacle(match) {
  if (!session) return "";
  const { token_required, signed_in, role = "", match: only, court } = session;
  if (!signed_in && !token_required) return "This server has no token, so only its own machine can keep a score.";
  if (!signed_in && wasRefused) return "That link has expired, was withdrawn or is incomplete. Ask the organiser for a new one.";
  if (!signed_in && secret) return "This browser blocks cookies. Allow them for this site, or open the link in another.";
  if (!signed_in) return "To keep the score, open the organiser’s link or paste it here.";
  if (!["admin", "operator", "scorer"].includes(role)) return "This token cannot keep a score. Ask the organiser for a scorer’s link.";
  if (match && only && only !== match.id) {
    const theirs = store.matches.get(only);
    return `Your link is for another match${theirs ? `, ${fixture(theirs)}` : ""}. Ask the organiser for this one’s.`;
  }
  if (match && court && court !== match.court) return `Your link is only for ${courtName(court)}. Ask the organiser for this match’s.`;
  return "";
}

export const signedInAs = () => session?.name;

/** Shows the form if it is needed, and returns whether it is not. @param {Match | null} match */
export function showAccess(match) {
  const why = obstacle(match);
  parts.root.hidden = !why;
  parts.fields.hidden = !session?.token_required;
  setText(parts.why, why);
  return !why;
}

/**
 * Finds out who is signed in: now, for each new link, and when the returned function is called.
 * @param {(session: Session) => void} onSession
 */
export function keepSignedIn(onSession) {
  let [turn, retry] = [0, 0];

  async function check() {
    const mine = ++turn;
    clearTimeout(retry);
    try {
      const refusal = secret && (await request("POST", "api/session", { token: secret }).catch(ifRefused));
      // A separate call, since the browser may not have kept the cookie.
      const latest = await request("GET", "api/session");
      if (mine !== turn) return;
      if (secret) wasRefused = Boolean(codeOf(refusal));
      if (wasRefused) secret = "";
      session = latest;
      memory.set("session", latest);
      if (latest.match && !store.matches.has(latest.match)) store.reread(latest.match).catch(() => {});
    } catch {
      if (mine === turn) retry = setTimeout(check, RETRY_MS);
      return;
    }
    // The secret leaves the address only now, or a reload on a bad connection would lose it.
    if (secretIn(location.hash)) history.replaceState(null, "", location.pathname + location.search);
    if (session) onSession(session);
  }

  function readLink() {
    secret = secretIn(location.hash) ?? secret;
    check();
  }

  parts.root.addEventListener("submit", (event) => {
    event.preventDefault();
    secret = secretIn(field.value.trim()) ?? field.value.trim();
    field.value = "";
    check();
  });
  addEventListener("hashchange", readLink);
  // All tabs share one cookie, and another may have signed in by another link.
  document.addEventListener("visibilitychange", () => document.hidden || check());
  readLink();
  return check;
}
