// The scorer's page's service worker. The server is asked first for the page, so an upgrade is never hidden. If it
// does not answer, the page comes from the copy that offline.js keeps. Calls and sockets pass by.

const PATIENCE_MS = 3_000;
const PAGE = new URL("../../scorer.html", location.href).href;

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate";
  const copy = await caches.match(isPage ? PAGE : request.url, { ignoreVary: true });
  if (!copy) return fetch(request);
  // A page names its files by version, so their copies are never out of date.
  if (!isPage) return copy;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => {}), late]);
  return fresh && fresh.status < 500 ? fresh : copy;
}

addEventListener("install", () => /** @type {any} */ (self).skipWaiting());
addEventListener("fetch", (/** @type {any} */ event) => event.request.destination && event.respondWith(answer(event.request)));
