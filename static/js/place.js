// Brings a viewer back to their place on a page. The browser cannot, since the page is empty when it loads.

const KEY = `scorewire.place ${location.pathname}`;
const FILLED_MS = 10_000;

export function keepPlace() {
  try {
    const [top, height] = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
    const [{ type }] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify([scrollY, document.body.offsetHeight])));
    if (!top || type === "navigate") return;
    document.body.style.minHeight = `${height}px`;
    scrollTo(0, top);
    setTimeout(() => (document.body.style.minHeight = ""), FILLED_MS);
  } catch {
    // The browser blocks storage, so the page opens at its top.
  }
}
