// The scorer's page's service worker. The server is asked first, so an upgrade is never hidden. If it does not
// answer, the page comes from the copy that offline.js keeps. Calls and sockets pass by.

const PATIENCE_MS = 3_000;
const PAGE = new URL("../../scorer.html", location.href).href;

/** Once one file has come from the copy, so does the rest of that load, with no more waiting. */
let isOffline = false;

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate";
  const copy = await caches.match(isPage ? PAGE : request.url, { ignoreVary: true });
  if (isPage) isOffline = false;
  if (!copy) return fetch(request);
  if (isOffline) return copy;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => {}), late]);
  isOffline ||= !fresh || fresh.status >= 500;
  return isOffline ? copy : fresh;
}

addEventListener("install", () => /** @type {any} */ (self).skipWaiting());
addEventListener("fetch", (/** @type {any} */ event) => event.request.destination && event.respondWith(answer(event.request)));
