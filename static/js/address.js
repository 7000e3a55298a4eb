// What a page's address says: its match, court, competition or team, and the spoiler delay.

const MAX_DELAY = 300;

/** The server's address, with any path prefix. */
export const ROOT = new URL("../..", import.meta.url);

/** What the page is about: `kind` is the first word of its path, such as "matches". */
export function subject() {
  const [kind, id] = location.pathname.slice(ROOT.pathname.length).split("/");
  return { kind, id: decodeURIComponent(id) };
}

/**
 * Whole seconds within the limits, or null where the text has no number. It reads "45s", "2m", "1m30" and "1:30".
 * @param {string | null} text
 */
export function parseDelay(text) {
  const written = text?.replace(",", ".").match(/^\s*(?:([\d.]+)\s*(?::|m(?!s)[a-z]*)\s*)?(-?[\d.]+)?\s*(ms)?/i);
  const [, minutes, seconds, milli] = written ?? [];
  const delay = Math.ceil(Number(minutes ?? 0) * 60 + Number(seconds ?? 0) / (milli ? 1000 : 1));
  return (minutes || seconds) && !isNaN(delay) ? Math.min(MAX_DELAY, Math.max(0, delay)) : null;
}

export const delayInAddress = () => parseDelay(new URLSearchParams(location.search).get("delay"));
