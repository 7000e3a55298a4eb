// A team's colour, and the shades of it that stay readable.

/** @import { Match } from "../scorewire.js" */

/** For teams that have no colours. No two look alike, and each is half the list away from its opposite. */
const KITS = ["#2563eb", "#d92632", "#15803d", "#9333ea", "#eab308", "#22b8cf", "#f472b6", "#f97316"];

/** @param {string} team */
const kitIndex = (team) => [...team.toLowerCase()].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0) % KITS.length;

/**
 * A team keeps the colour of its name, at home and away. Only where the two sides must be told `apart` by colour
 * do the visitors change one that the hosts have too.
 * @param {Match} match @param {number} side @param {boolean} apart
 */
function kitOf({ colors, teams }, side, apart) {
  const indexes = teams.map(kitIndex);
  if (apart && indexes[0] === indexes[1]) indexes[1] += KITS.length / 2;
  return colors?.[side] ?? KITS[indexes[side] % KITS.length];
}

/** WCAG's relative luminance. @param {number[]} rgb */
function luminance(rgb) {
  const [red, green, blue] = rgb.map((byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Moves a colour towards black (0) or white (255) until it will do. @param {number[]} rgb @param {number} towards @param {(luminance: number) => boolean} willDo */
function shade(rgb, towards, willDo) {
  while (!willDo(luminance(rgb))) rgb = rgb.map((byte) => byte + (towards - byte) * 0.05);
  return `rgb(${rgb.map(Math.round).join(", ")})`;
}

/**
 * `kit` is the team's own colour, or one picked by its name, and `on-kit` the text that reads on it.
 * `deep` contrasts with white, and `bright` with the dark theme.
 * @param {Match} match @param {number} side 0 or 1
 */
export function colorsOf(match, side, apart = false) {
  const kit = kitOf(match, side, apart);
  const digits = kit.length === 4 ? kit.replace(/\w/g, "$&$&") : kit;
  const rgb = [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
  return {
    kit,
    "on-kit": luminance(rgb) > 0.179 ? "#000" : "#fff",
    deep: shade(rgb, 0, (light) => light < 0.18),
    bright: shade(rgb, 255, (light) => light > 0.25),
  };
}

/** Sets `--kit1`, `--on-kit1`, `--deep1`, `--bright1` and team 2's. @param {HTMLElement} root @param {Match} match */
export function showColors(root, match, apart = false) {
  for (const side of [0, 1]) {
    for (const [name, color] of Object.entries(colorsOf(match, side, apart))) root.style.setProperty(`--${name}${side + 1}`, color);
  }
}
