// Who is signed in, and which controls they are shown. The server decides what they may really do.

/** @import { Match } from "../../scorewire.js" */

/**
 * @typedef {object} Session
 * @property {boolean} token_required
 * @property {boolean} signed_in
 * @property {string} [name]
 * @property {string} [role]
 * @property {string} [match]
 * @property {string} [court]
 * @property {string} [network_host] The host by which other devices reach the server.
 */

/** @type {Session} */
export let session = { token_required: false, signed_in: false };

/** @param {Session} latest */
export function setSession(latest) {
  session = latest;
}

export const isAdmin = () => session.role === "admin";

export const isOperator = () => isAdmin() || session.role === "operator";

/** @param {Match} match */
export const isWithinReach = ({ id, court }) => (session.match ?? id) === id && (session.court ?? court) === court;

/** @param {Match} match */
export const mayScore = (match) => isOperator() || (session.role === "scorer" && isWithinReach(match));

/** A finished match takes an operator, and a confirmed one cannot be changed. @param {Match} match */
export const mayCorrect = (match) => !match.confirmed && (match.status === "finished" ? isOperator() : mayScore(match));
