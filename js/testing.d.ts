// The types of testing.js, which is `scorewire/testing`.

import type { Pair, Snapshot, SocketOptions, Update } from "../static/scorewire.js";

export interface TestServerOptions extends Pick<SocketOptions, "WebSocket"> {
  /** The program to run. By default, the `scorewire` on the PATH. */
  command?: string;
  /** These are options of `scorewire serve`. The times are in seconds. */
  token?: string;
  heartbeat?: number;
  silentAfter?: number;
  finishAfter?: number;
}

/** For each subscriber of a match or a court. 0 ends any of them. */
export interface Disturbance {
  /** It misses so many updates. */
  skip?: number;
  /** It gets so many updates twice. */
  repeat?: number;
  /** It gets everything so many seconds late. */
  delay?: number;
  /** It hears nothing for so many seconds. */
  stall?: number;
}

export interface ReplayOptions {
  /** 1 is the recording's own pace. By default there is no waiting. */
  speed?: number;
  teams?: Pair<string>;
}

export interface ItemResult {
  readonly n: number;
  readonly item: string;
  readonly verdict: string;
  readonly seq: number;
}

export interface Subscription {
  /** The next update, or a snapshot where there can be none. It is rejected after `timeout` seconds, 10 by default. */
  next(options?: { timeout?: number }): Promise<Update | Snapshot>;
  close(): void;
}

/** A refusal by the server is a `ScorewireError`. */
export interface TestServer {
  readonly url: string;
  readonly wsUrl: string;
  /** Resolves once the items are stored. On an unknown id they start a basketball match. */
  send(id: string, items: string | readonly string[], options?: { source?: string }): Promise<ItemResult[]>;
  /** Resolves once the server has acknowledged, so that no later update is missed. */
  subscribe(id: string): Promise<Subscription>;
  /** Plays a recording as a new match, and resolves at its end. */
  replay(id: string, file: string | { readonly href: string }, options?: ReplayOptions): Promise<void>;
  disturb(disturbance: Disturbance): Promise<void>;
  /** Cuts every socket with no closing handshake. */
  dropConnections(): Promise<void>;
  /** Any HTTP call, with the token. It gives the answer's JSON, or else its text. */
  call(method: string, path: string, body?: unknown): Promise<any>;
  /** Stops the server, and starts it on the same port and store. */
  restart(): Promise<void>;
  /** Ends the server, its subscriptions and its replays, and removes its store. */
  stop(): Promise<void>;
}

/** A real, empty server on a free port. `SCOREWIRE_*` variables have no effect on it. */
export function startServer(options?: TestServerOptions): Promise<TestServer>;
