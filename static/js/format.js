// Matches and clocks in words.

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** Football counts in minutes. */
export const matchClock = (sport, seconds) => (sport === "football" ? `${Math.ceil(seconds / 60)}′` : clock(seconds));

export const scoreText = (score) => score.join("–");

export const sentenceCase = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");

/** Keeps a right-to-left name from reordering the numbers around it. */
export const isolated = (name) => `\u2068${name}\u2069`;

export const fixture = ({ teams }) => teams.map(isolated).join(" v ");
