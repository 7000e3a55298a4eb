// The list of named tokens.

import { byId, fromTemplate, keyedList, partsOf, setText } from "../dom.js";
import { when } from "../format.js";
import { serverNow } from "../time.js";
import { call, oneAtATime } from "./api.js";
import { onPress } from "./controls.js";
import { ask } from "./dialog.js";
import { invite } from "./invite.js";
import { session } from "./session.js";

/** @import { Token } from "./invite.js" */

const parts = partsOf(byId("tokens"));
const showRows = keyedList(parts.rows, tokenRow);
/** @type {Token[]} */
let listed = [];

/** @param {string} operator */
function whatElseEnds(operator) {
  const names = listed.filter((token) => token.by === operator).map((token) => token.name);
  return ` Every volunteer’s link that it made ends too${names.length ? `: ${names.join(", ")}` : ""}.`;
}

/** @param {Token & { id: string }} token */
function tokenRow({ name, role, match, court, expires_at, created_at, by }) {
  const row = fromTemplate("token");
  setText(row.name, name);
  setText(row.role, role + (match ? ` of match ${match}` : court ? ` on court ${court}` : ""));
  row.revoke.setAttribute("aria-label", `Revoke ${name}`);
  row.revoke.addEventListener("click", () =>
    ask({
      title: `Revoke ${name}?`,
      text:
        "Whoever uses it is signed out at once, and its name cannot be used again." +
        (role === "operator" ? whatElseEnds(name) : ""),
      button: "Revoke",
      act: () => call("DELETE", `api/tokens/${name}`).then(refreshTokens),
    }),
  );
  function update() {
    const now = serverNow();
    const end = expires_at ? `${Date.parse(expires_at) > now ? "Expires" : "Expired"} ${when(expires_at, now)}.` : "";
    setText(row.life, `Made by ${by}, ${when(created_at, now)}. ${end}`);
  }
  return { root: row.root, update };
}

export const refreshTokens = oneAtATime(async () => {
  parts.add.hidden = !session.token_required;
  if (!session.token_required)
    return void setText(parts.none, "Named tokens need a server that was started with SCOREWIRE_TOKEN set.");
  /** @type {{ tokens: Token[] }} */
  const { tokens } = await call("GET", "api/tokens");
  listed = tokens;
  showRows(tokens.map((token) => ({ ...token, id: token.name })));
  setText(
    parts.none,
    tokens.length
      ? ""
      : "No named tokens yet. Each person or feed can have its own, with only the rights that it needs.",
  );
});

onPress(parts.add, () => void invite()); // The next poll lists it.
