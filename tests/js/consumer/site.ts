// Somebody's strict project. It is only compiled: each @ts-expect-error fails if the types let its line pass.

import { followUpdates, ScorewireError, watchAnomalies, watchBoard, watchCourt, watchMatch } from "scorewire";
import type { Match, MatchState, Watcher } from "scorewire";
import { startServer } from "scorewire/testing";

const line = (match: Match): string => `${match.teams[0].trim()} ${match.score[0].toFixed()}-${match.score[1].toFixed()}`;

function show({ match, events, message }: MatchState): void {
  // @ts-expect-error: there may be no match yet
  line(match);
  // @ts-expect-error: a state is read-only
  events.pop();
  if (message?.type === "update") console.log(line(message.match), message.key_hash?.length);
}

export const watchers: Watcher[] = [
  watchMatch("final", show),
  watchCourt("1", show, { delay: 30, server: new URL("https://example.com/scores"), WebSocket }),
  watchBoard(({ matches, finished, fixtures }) => [...matches, ...finished, ...fixtures].map(line)),
  // @ts-expect-error: an operator's stream has no delay
  watchAnomalies(({ alerts }) => alerts.map((alert) => alert.ack?.by), { delay: 5 }),
];

try {
  for await (const message of followUpdates({ after: "now", token: "secret", signal: AbortSignal.timeout(1000) })) {
    console.log(message.position.length, message.type === "deleted" ? message.reason : line(message.match));
    // @ts-expect-error: a deletion has no match
    line(message.match);
  }
} catch (error) {
  if (!(error instanceof ScorewireError && error.code === "gone")) throw error;
}

const server = await startServer({ heartbeat: 0.1, WebSocket });
const subscription = await server.subscribe("final");
await server.replay("final", new URL("final.jsonl", import.meta.url), { speed: 60, teams: ["Otters", "Herons"] });
console.log((await subscription.next({ timeout: 2 })).match?.score, (await server.send("other", ["0x781002"]))[0]?.verdict);
// @ts-expect-error: there is no such disturbance
await server.disturb({ stal: 1 });
