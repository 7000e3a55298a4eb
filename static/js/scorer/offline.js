// Keeps a copy of the scorer's page for worker.js to serve with no line, and reloads the page after an upgrade.

import { ROOT } from "../address.js";

const CACHE = `scorewire scorer ${ROOT}`;
const STATIC = new URL("static/", ROOT).href;

let isDue = true;
let isOutdated = false;
/** The text of each file as this page is taken to run it. @type {Map<string, string | undefined>} */
const running = new Map();

/** All files are fetched before any is stored, so that the copy is of one release. */
async function refresh() {
  const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
  const files = [...new Set([`${STATIC}scorer.html`, ...loaded.filter((url) => url.startsWith(STATIC))])];
  const cache = await caches.open(CACHE);
  for (const url of files) if (!running.has(url)) running.set(url, await (await cache.match(url, { ignoreVary: true }))?.text());
  const answers = await Promise.all(files.map((url) => fetch(url)));
  if (answers.some(({ ok, status, redirected }) => redirected || !(ok || status === 404))) throw new Error("No copy came.");
  const texts = await Promise.all(answers.map((answer) => answer.clone().text()));
  await Promise.all(files.map((url, at) => (answers[at].ok ? cache.put(url, answers[at]) : cache.delete(url))));
  isOutdated ||= files.some((url, at) => (running.get(url) ?? texts[at]) !== texts[at]);
  files.forEach((url, at) => running.set(url, texts[at]));
}

// Browsers allow a service worker only over HTTPS and on localhost.
const registered = (async () => {
  const script = `${STATIC}js/scorer/worker.js`;
  const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("worker", { createScriptURL: () => script });
  return navigator.serviceWorker.register(policy?.createScriptURL("") ?? script, { scope: location.pathname });
})().catch(() => {});

/**
 * An upgrade ends every connection, so the copy is checked at each new one.
 * @param {boolean} isConnected @param {boolean} isIdle No tap waits, and a reload would lose none.
 */
export function keepForOffline(isConnected, isIdle) {
  isDue ||= !isConnected;
  if (!isConnected || !isIdle) return;
  if (isOutdated && !document.querySelector("dialog[open]")) {
    isOutdated = false;
    location.reload();
  }
  if (!isDue) return;
  isDue = false;
  registered.then((worker) => worker && refresh()).catch(() => {});
}
