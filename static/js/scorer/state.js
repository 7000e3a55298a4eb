// The scorer's page's store of matches, its queue of taps, and what it remembers across a reload.

import { ROOT } from "../address.js";
import { requester } from "../http.js";
import { storedMap } from "../storage.js";
import { matchStore } from "../store.js";
import { tapQueue } from "../taps.js";

export const request = requester(ROOT);
export const store = matchStore(request);
export const memory = storedMap(`scorewire scorer ${ROOT} `);
export const taps = tapQueue({ name: `scorer ${ROOT}`, store, request, maker: memory.get("session")?.name });
