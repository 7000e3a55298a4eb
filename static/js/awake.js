// Keeps the display from sleeping, where the browser lets a page do so.

export function stayAwake() {
  const request = () => document.hidden || /** @type {any} */ (navigator).wakeLock?.request("screen").catch(() => {});
  // The lock ends whenever the page is hidden.
  document.addEventListener("visibilitychange", request);
  request();
}
