// The types of scorewire.js. Keep this file beside it. A field that is null or false may be left out.

/** Team 1's, then team 2's. Team 1 is the home team. */
export type Pair<T> = readonly [T, T];
export type Score = Pair<number>;
/** A date and time, as in "2027-03-06T14:00:00Z". */
export type Timestamp = string;
export type Sport = "basketball" | "football";

export interface Format {
  readonly periods: number;
  readonly seconds: number;
  /** An overtime's seconds, where they are not the sport's usual. */
  readonly overtime?: number | null;
}

/** It stood at `elapsed` at `since`, and is stopped if it has no `since`. */
export interface Clock {
  readonly period: number;
  readonly elapsed: number;
  readonly since?: Timestamp | null;
}

export interface Match {
  readonly id: string;
  readonly sport: Sport;
  readonly teams: Pair<string>;
  readonly status: "scheduled" | "live" | "finished";
  readonly score: Score;
  /** The seconds on the match clock at the last event. */
  readonly elapsed: number;
  readonly seq: number;
  readonly start_order: number;
  readonly started_at: Timestamp;
  /** The plays up to this score are very unlikely to change. */
  readonly settled: Score;
  /** The score rests on a guess that the next items may overturn. */
  readonly provisional?: boolean;
  /** A person has signed the result off. */
  readonly confirmed?: boolean;
  /** The last event was entered with no time. */
  readonly untimed?: boolean;
  readonly scheduled_at?: Timestamp | null;
  readonly finished_at?: Timestamp | null;
  readonly court?: string | null;
  readonly format?: Format | null;
  readonly clock?: Clock | null;
  readonly ending?: "forfeit" | "abandoned" | "cancelled" | null;
  /** The score was awarded with the `ending`, so its events tell nothing. */
  readonly awarded?: boolean;
  /** Never part of `score`. */
  readonly shootout?: Score | null;
  readonly short_names?: Pair<string> | null;
  readonly colors?: Pair<string> | null;
  readonly date_only?: boolean;
  readonly postponed?: boolean;
  /** The server finished it by itself, so a tap or a further play reopens it. */
  readonly auto_finished?: boolean;
  /** It was played from a recording, and is no result. */
  readonly replay?: boolean;
  readonly competition?: string | null;
  readonly group?: string | null;
  readonly round?: string | null;
  readonly number?: number | null;
  readonly knockout?: boolean;
  /** The place, such as "Winner Group A", that each side's team comes from. */
  readonly places?: Pair<string | null> | null;
}

/** One scoring play, with the score after it. */
export interface MatchEvent {
  readonly id: number;
  readonly elapsed: number;
  readonly team: 1 | 2;
  readonly points: number;
  readonly score: Score;
  readonly origin: "feed" | "repaired" | "inferred" | "manual";
  readonly period?: number | null;
  /** Stoppage time: 45+3 is `elapsed` 2700 and `added` 180. */
  readonly added?: number | null;
  /** It was entered with no time, and only carries that of the play before it. */
  readonly untimed?: boolean;
  /** It is the first of two events that one set score made, so its `score` may never have stood. */
  readonly interim?: boolean;
}

export interface TableRow {
  readonly team: string;
  /** Teams that nothing separates share one. */
  readonly position: number;
  readonly played: number;
  readonly won: number;
  readonly drawn: number;
  readonly lost: number;
  readonly scored: number;
  readonly conceded: number;
  readonly points: number;
}

/** A table, in which live matches count as they stand. */
export interface Group {
  /** Empty where there are no groups. */
  readonly name: string;
  readonly sport: Sport;
  readonly rows: readonly TableRow[];
  /** Neighbours with the same points, and the tie-break or "order" that puts the first above the second. */
  readonly ties: readonly { readonly teams: Pair<string>; readonly by: string | null }[];
  /** The positions that are places in later fixtures. */
  readonly advancing: readonly number[];
}

export interface Competition {
  readonly id: string;
  readonly name: string;
  readonly groups: readonly Group[];
  readonly points: readonly [win: number, draw: number, loss: number];
  readonly tiebreaks: readonly string[];
  readonly order: Readonly<Record<string, readonly string[]>>;
}

/** Of the matches that pass all the filters, it selects the live ones, those of the period, and `around` on each side of it. */
export interface Selection {
  competition?: string;
  team?: string;
  court?: string;
  search?: string;
  since?: Timestamp;
  until?: Timestamp;
  around?: number;
}

export interface Anomaly {
  readonly id: string;
  readonly match: string;
  readonly kind: string;
  readonly n: number | null;
  readonly item: string | null;
  readonly message: string;
  readonly at: Timestamp;
  readonly suspect?: readonly ("elapsed" | "total1" | "total2" | "team" | "points")[];
  readonly source?: string | null;
}

export interface Ack {
  readonly by: string;
  readonly at: Timestamp;
  readonly note: string | null;
}

export interface Alert {
  readonly id: string;
  readonly match: string;
  readonly source: string | null;
  readonly kind: string;
  readonly message: string;
  readonly opened_at: Timestamp;
  readonly cleared_at?: Timestamp | null;
  /** The latest of `acks` that has a note, or else the first. */
  readonly ack?: Ack | null;
  readonly acks?: readonly Ack[];
  /** It puts the result in doubt. */
  readonly at_stake?: boolean;
  /** The other matches that its game may belong to, the likeliest first. */
  readonly candidates?: readonly string[];
  /** What to add to a team's score, or take off it, if the server has guessed wrongly. */
  readonly remedy?: { readonly team: 1 | 2; readonly points: number } | null;
  /** Where sources disagree, each one's score as the alert opened. */
  readonly sources?: readonly { readonly source: string | null; readonly score: Score }[];
}

export interface Snapshot {
  readonly type: "snapshot";
  readonly seq: number;
  readonly cursor: string;
  readonly match: Match | null;
  readonly events: readonly MatchEvent[];
}

/** One step of a match: drop `retracted`, replace `events` by id, and sort by total score. */
export interface Update {
  readonly type: "update";
  readonly seq: number;
  readonly cursor: string;
  readonly at: Timestamp;
  readonly match: Match;
  readonly events: readonly MatchEvent[];
  readonly retracted: readonly number[];
  /** The CRC-32, as 8 hex digits, of the Idempotency-Key of the call that made it. */
  readonly key_hash?: string;
}

export interface Deleted {
  readonly type: "deleted";
  readonly id: string;
  readonly reason: "removed" | "expired";
  readonly seq: number;
}

export type MatchLeft = Extract<SelectionMessage, { type: "left" }>;

export type BoardMessage =
  | {
      readonly type: "snapshot";
      readonly matches: readonly Match[];
      readonly finished?: readonly Match[];
      readonly fixtures?: readonly Match[];
    }
  | { readonly type: "update" | "fixture"; readonly match: Match };

export type SelectionMessage =
  | { readonly type: "snapshot"; readonly matches: readonly Match[]; readonly competition?: Competition }
  | { readonly type: "update"; readonly match: Match }
  | { readonly type: "left"; readonly id: string }
  | { readonly type: "table"; readonly group: Group }
  | { readonly type: "competition"; readonly competition: Competition };

export type AnomalyMessage =
  | { readonly type: "snapshot"; readonly anomalies: readonly Anomaly[]; readonly alerts?: readonly Alert[] }
  | { readonly type: "anomaly"; readonly anomaly: Anomaly }
  | { readonly type: "alert"; readonly alert: Alert };

export type Connection = "connecting" | "live" | "lost";

export interface State<Message = unknown> {
  /** Unless it is "live", the rest is the last that was known. */
  readonly connection: Connection;
  /** The server cannot reach its store. */
  readonly stale: boolean;
  /** The ids of the matches whose feeds have gone quiet. */
  readonly silent: readonly string[];
  /** This call brings one update, which is worth an animation. A snapshot is not. */
  readonly fresh: boolean;
  /** The message that this call brings, or null if only the fields above have changed. */
  readonly message: Message | null;
}

export interface MatchState extends State<Snapshot | Update> {
  readonly match: Match | null;
  /** In match order, and always consistent. */
  readonly events: readonly MatchEvent[];
}

export interface BoardState<Message = BoardMessage> extends State<Message> {
  /** The live ones, in the board's order. */
  readonly matches: readonly Match[];
  /** The last 12, the latest first. */
  readonly finished: readonly Match[];
  /** The earliest first, and those with no time last. */
  readonly fixtures: readonly Match[];
}

export interface SelectionState extends State<SelectionMessage> {
  /** In no order. */
  readonly matches: readonly Match[];
  /** With its tables, if one was asked for. */
  readonly competition: Competition | null;
}

export interface AnomalyState extends State<AnomalyMessage> {
  /** The last 1,000, oldest first. */
  readonly anomalies: readonly Anomaly[];
  /** The open ones, and the last 500 that cleared. */
  readonly alerts: readonly Alert[];
}

export interface ServerOptions {
  /** The server's address, with any path prefix. By default, where this module came from. */
  server?: string | { readonly href: string };
}

export interface SocketOptions extends ServerOptions {
  /** The class to connect with, where there is no global one, as in Node 20. */
  WebSocket?: new (url: string) => unknown;
}

export interface WatchOptions extends SocketOptions {
  /** Seconds, 0 to 300, by which all scores are held back. */
  delay?: number;
  /** A `snapshot` message of this stream that you already have. It is shown at once, whatever the delay, as `connecting`. */
  snapshot?: Extract<Snapshot | BoardMessage | SelectionMessage, { type: "snapshot" }>;
}

export interface FollowOptions extends ServerOptions {
  /** A message's `position`, or "now". By default, the beginning. */
  after?: string;
  token?: string;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
  onConnection?: (connection: "live" | "lost") => void;
}

export interface Watcher {
  close(): void;
}

/** A refusal that trying again would not mend, such as `unauthorized` or `gone`. */
export class ScorewireError extends Error {
  constructor(status: number, code: string, message: string);
  readonly status: number;
  readonly code: string;
}

/** Follows one match. `match` is null before there is one, and after its deletion. */
export function watchMatch(id: string, onChange: (state: MatchState) => void, options?: WatchOptions): Watcher;

/** Follows the match that is on a court, or was on last. */
export function watchCourt(court: string, onChange: (state: MatchState) => void, options?: WatchOptions): Watcher;

export function watchBoard<Left extends boolean = false>(
  onChange: (state: BoardState<Left extends true ? BoardMessage | MatchLeft : BoardMessage>) => void,
  options?: WatchOptions & {
    /** A deletion comes as a `left` message, and not as a new snapshot with every fixture. */
    left?: Left;
  },
): Watcher;

/** Follows the matches of a competition, a team, a court, a period or a search. */
export function watchMatches(selection: Selection, onChange: (state: SelectionState) => void, options?: WatchOptions): Watcher;

/** Follows the faults in all feeds, for a signed-in operator. */
export function watchAnomalies(onChange: (state: AnomalyState) => void, options?: SocketOptions): Watcher;

/** Every match's updates and deletions, in the store's order, each once and at the reader's pace. */
export function followUpdates(
  options?: FollowOptions,
): AsyncGenerator<(Update | Deleted) & { readonly position: string }, void, undefined>;
