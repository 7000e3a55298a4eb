// The sign-in form, and signing out.

import { byId } from "../dom.js";
import { call, codeOf, Problem } from "./api.js";
import { attempt, fieldsOf, onSubmit } from "./controls.js";
import { ask } from "./dialog.js";
import { counted } from "./words.js";
import { taps } from "./writes.js";

const form = byId("sign-in");
const signOut = byId("sign-out");

/** @param {boolean} isShown @param {boolean} hasLapsed The console was open until now. */
export function showSignIn(isShown, hasLapsed) {
  const isNew = isShown && form.hidden;
  form.hidden = !isShown;
  if (!isNew) return;
  byId("lapsed").hidden = !hasLapsed;
  fieldsOf(form).token.focus();
}

/** @param {() => Promise<void>} enter */
export function onSignIn(enter) {
  onSubmit(form, async ({ token }) => {
    if (!token.value.trim()) throw new Problem("Paste the token that you were given.");
    await call("POST", "api/session", { token: token.value.trim() }).catch((error) => {
      throw codeOf(error) === "unauthorized"
        ? new Problem("That is not the server's token, nor a named one that is still valid.")
        : error;
    });
    token.value = "";
    if (!(await call("GET", "api/session")).signed_in)
      throw new Problem("The token is right, but no session came of it. Are cookies blocked?");
    await enter();
  });
}

async function leave() {
  await call("DELETE", "api/session");
  // So that nothing stays on the page for the next person.
  location.reload();
}

signOut.addEventListener("click", () => {
  const { length } = taps.list();
  if (!length) return attempt(signOut, leave, byId("refused"));
  const text = `${counted(length, "change has", "changes have")} not counted, and will wait for the next sign-in here.`;
  return ask({ title: "Sign out?", text, button: "Sign out", act: leave });
});
