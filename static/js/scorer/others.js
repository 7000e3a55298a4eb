// Who else keeps this match's score, so that two people do not both enter one basket.

import { byId, setText } from "../dom.js";
import { isolated } from "../format.js";
import { serverNow } from "../time.js";
import { playLabel } from "../wishes.js";
import { signedInAs } from "./access.js";
import { request, store, taps } from "./state.js";

/** @import { Match } from "../../scorewire.js" */
/** @import { Entry } from "../ops/history.js" */
/** @import { SeenPlay } from "../taps.js" */

const LATEST_ENTRIES = 60;
const ACTIVE_MS = 600_000;
const SAME_PLAY_MS = 10_000;

/** The history's entries that added plays, by the play's id. @type {Map<unknown, Entry>} */
let additions = new Map();
let askedFor = "";

/** @param {SeenPlay} play */
const isAnothers = ({ key, event }) => !key && event?.origin === "manual";

/** Whose a play is, once anybody else has entered one. @param {SeenPlay} play */
export function makerOf(play) {
  if (!isAnothers(play)) return play.key && additions.size ? "you" : "";
  const by = additions.get(play.id)?.by;
  return by === signedInAs() ? "another device" : isolated(by ?? "somebody else");
}

/** @param {Match} match @param {() => void} onLoaded */
export function showOthers(match, onLoaded) {
  const plays = taps.plays(match.id).filter((play) => !play.pending);
  const others = plays.filter(isAnothers);
  if (!askedFor.startsWith(`${match.id} `)) additions = new Map();
  const wanted = `${match.id} ${store.timelines.get(match.id)?.seq} ${signedInAs()}`;
  // A new play of one's own needs its time too, to be compared with the others'.
  if (askedFor !== wanted && others.length && (others.some(({ id }) => !additions.has(id)) || plays.at(-1)?.key)) {
    askedFor = wanted;
    request("GET", `api/matches/${match.id}/activity?last=${LATEST_ENTRIES}`).then(
      (/** @type {{ history: Entry[] }} */ { history }) => {
        if (askedFor !== wanted) return;
        for (const entry of history) if (entry.action === "add") additions.set(entry.event, entry);
        onLoaded();
      },
      () => {},
    );
  }

  const timeOf = (/** @type {SeenPlay} */ { id }) => Date.parse(additions.get(id)?.at ?? "");
  const names = new Set(others.filter((play) => serverNow() - timeOf(play) < ACTIVE_MS).map(makerOf));
  const own = plays.filter((play) => play.key).at(-1);
  const twin =
    own && others.find((play) => play.team === own.team && play.points === own.points && Math.abs(timeOf(play) - timeOf(own)) < SAME_PLAY_MS);
  // Only the later of the two is told to undo, or the play would go altogether.
  const isLater = Boolean(own && twin && timeOf(own) > timeOf(twin));
  const advice = twin
    ? `You both entered ${playLabel(match, twin)}. ${isLater ? "If that was one play, press Undo." : "If that was one play, theirs should go."}`
    : "Everybody’s taps count, so agree who enters what.";
  setText(byId("others"), names.size ? `Also scoring this match: ${[...names].join(", ")}. ${advice}` : "");
  byId("others").hidden = !names.size || match.status !== "live";
}
