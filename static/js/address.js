// What a page's address says: its match, and the spoiler delay.

const MAX_DELAY = 300;

export const matchId = () => location.pathname.match(/.*\/matches\/([^/]+?)(\/overlay)?$/)[1];

/** Whole seconds within the limits, or null where the text has no number. "45s" and "1:30" are read too. */
export function parseDelay(text) {
  const [, minutes = 0, seconds] = text?.match(/^\s*(?:(\d+):)?(-?\d*\.?\d+)/) ?? [];
  return seconds ? Math.min(MAX_DELAY, Math.max(0, Math.ceil(minutes * 60 + Number(seconds)))) : null;
}

export const delayInAddress = () => parseDelay(new URLSearchParams(location.search).get("delay"));

export const withDelay = (path, delay) => (delay ? `${path}?delay=${delay}` : path);
