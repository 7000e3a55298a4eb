// Keeps a copy of the scorer's page for worker.js to serve with no line, and reloads the page after an upgrade.

import { ROOT } from "../address.js";

const CACHE = `scorewire scorer ${ROOT}`;
const STATIC = new URL("static/", ROOT).href;
const PAGE = `${STATIC}scorer.html`;

let isDue = true;
let isOutdated = false;

/** The versioned addresses in a page's text. @param {string} page */
const filesOf = (page) => [...new Set(page.match(/static\/[^"]+/g))].map((path) => new URL(path, ROOT).href);
const running = [...document.querySelectorAll("link, script")].map((/** @type {any} */ tag) => tag.href ?? tag.src);

/** The page is stored after its files and before the old ones go, so that the copy is always whole. */
async function refresh() {
  const page = await fetch(PAGE);
  if (!page.ok || page.redirected) throw new Error("No copy came.");
  const files = filesOf(await page.clone().text());
  const cache = await caches.open(CACHE);
  await cache.addAll(files);
  await cache.put(PAGE, page);
  for (const kept of await cache.keys()) if (![PAGE, ...files].includes(kept.url)) await cache.delete(kept);
  isOutdated ||= files.some((url) => !running.includes(url));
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
