// What the viewers' pages work out before they touch the DOM.

import assert from "node:assert/strict";
import { test } from "node:test";

import { parseDelay } from "../../static/js/address.js";
import { resultNote } from "../../static/js/captions.js";
import { breakName, clockText, momentText, nextPeriod } from "../../static/js/clock.js";
import { colorsOf } from "../../static/js/colors.js";
import { hasScore, loser, shootoutText, shortName } from "../../static/js/format.js";
import { leadFigures, periodScores, playsOf } from "../../static/js/known.js";

const BASKETBALL = { sport: "basketball", status: "live", format: { periods: 4, seconds: 600 } };
const FOOTBALL = { sport: "football", status: "live", format: { periods: 2, seconds: 2700 } };
const SINCE = "2027-03-06T12:00:00Z";

/** Plays from rows of [elapsed, team, points, origin, other fields]. */
function plays(match, ...rows) {
  const score = [0, 0];
  const events = rows.map(([elapsed, team, points, origin = "feed", more], id) => {
    score[team - 1] += points;
    return { id, elapsed, team, points, origin, score: [...score], ...more };
  });
  return playsOf(match, events);
}

test("a delay is read as people type it", () => {
  const typed = { 45: 45, "45s": 45, "2m": 120, "2 min": 120, "1m30s": 90, "1:30": 90, "1,5m": 90, "2.5": 3, "1500ms": 2, 9999: 300, "-4": 0, soon: null, "": null, ".": null };
  for (const [text, seconds] of Object.entries(typed)) assert.equal(parseDelay(text), seconds, text);
});

test("basketball counts each period down, and a period's end belongs to it", () => {
  const texts = [1548, 600, 601, 2400, 2460, 2701].map((elapsed) => momentText(BASKETBALL, { elapsed }));
  assert.deepEqual(texts, ["Q3 4:12", "Q1 0:00", "Q2 9:59", "Q4 0:00", "OT 4:00", "2OT 4:59"]);
  assert.equal(momentText({ sport: "basketball" }, { elapsed: 1548 }), "25:48");
});

test("football counts minutes, with stoppage time apart", () => {
  assert.equal(momentText(FOOTBALL, { elapsed: 2700, added: 180 }), "45+3′");
  assert.equal(momentText(FOOTBALL, { elapsed: 2761 }), "47′");
});

test("a running clock passes a period's end only in football, and never runs backwards", () => {
  const after = (match, elapsed, seconds) => clockText({ ...match, clock: { period: 1, elapsed, since: SINCE } }, Date.parse(SINCE) + seconds * 1000);
  assert.deepEqual([after(FOOTBALL, 2690, 5.9), after(FOOTBALL, 2690, 143), after(FOOTBALL, 60, -5)], ["44:55", "45:00 +2:13", "1:00"]);
  assert.deepEqual([after(BASKETBALL, 590, 4), after(BASKETBALL, 590, 60)], ["Q1 0:06", "Q1 0:00"]);
});

test("a stopped clock is named by where it stands", () => {
  const name = (match, period, elapsed, since) => breakName({ ...match, clock: { period, elapsed, since } });
  assert.deepEqual([name(FOOTBALL, 1, 2850), name(FOOTBALL, 2, 2700), name(FOOTBALL, 1, 900)], ["Half-time", "Half-time", "Break"]);
  assert.deepEqual([name(BASKETBALL, 1, 600), name(BASKETBALL, 1, 0), name(BASKETBALL, 1, 590, SINCE)], ["End of Q1", "Break", ""]);
});

test("a half ends with nobody stopping a clock", () => {
  const running = { ...BASKETBALL, clock: { period: 2, elapsed: 1190, since: SINCE } };
  assert.deepEqual([9, 10].map((seconds) => breakName(running, Date.parse(SINCE) + seconds * 1000)), ["", "Half-time"]);
  const fed = (elapsed, quiet) => breakName({ ...BASKETBALL, elapsed }, 0, quiet);
  assert.deepEqual([fed(1200, 0), fed(1180, 99), fed(1180, 100), fed(1000, 900), fed(1201, 900)], ["Half-time", "", "Half-time", "", ""]);
});

test("the score between two halves of a gap is no lead", () => {
  const joined = plays(BASKETBALL, [447, 1, 48, "inferred"], [895, 2, 48, "inferred"], [1343, 1, 2]);
  assert.deepEqual(leadFigures(joined), { biggest: [2, 0], changes: 0 });
  assert.deepEqual(joined.map(({ stood, timed }) => [stood, timed]), [[false, false], [true, false], [true, true]]);
});

test("a score that was set at once shows no lead on the way, and two taps do", () => {
  const biggest = (...rows) => leadFigures(plays(...rows)).biggest;
  assert.deepEqual(biggest(FOOTBALL, [0, 1, 1, "manual", { interim: true }], [0, 2, 1, "manual"]), [0, 0]);
  assert.deepEqual(biggest(FOOTBALL, [0, 1, 1, "manual"], [0, 2, 1, "manual"]), [1, 0]);
  assert.deepEqual(biggest(BASKETBALL, [0, 1, 118, "manual"], [0, 2, 121, "manual"]), [0, 3]);
});

test("a period has a score only if none of its points may be another's", () => {
  const whole = plays(BASKETBALL, [30, 1, 2], [300, 2, 9, "inferred"], [600, 2, 3], [1300, 1, 1]);
  assert.deepEqual(periodScores(BASKETBALL, whole), [[2, 0, 1], [12, 0, 0]]);
  const straddled = plays(BASKETBALL, [500, 1, 2], [590, 2, 2, "inferred"], [680, 1, 3], [1300, 2, 1]);
  assert.deepEqual(periodScores(BASKETBALL, straddled), [[2, 3, 0], [NaN, NaN, 1]]);
});

test("goals with no time are put in no half", () => {
  const untimed = plays(FOOTBALL, [0, 1, 1, "manual", { period: 1 }]);
  for (const status of ["live", "finished"]) assert.ok(Number.isNaN(periodScores({ ...FOOTBALL, status }, untimed)[0][0]), status);
});

test("a shoot-out decides the loser, and a match that was not played has neither loser nor score", () => {
  const result = (more) => ({ status: "finished", score: [0, 0], ...more });
  assert.deepEqual([{ shootout: [4, 3] }, {}, { score: [0, 2], ending: "abandoned" }].map(result).map(loser), [1, -1, -1]);
  assert.deepEqual([{}, { ending: "cancelled" }, { ending: "forfeit", score: [3, 0] }].map(result).map(hasScore), [true, false, true]);
});

test("a shoot-out decides nothing once the score is not level", () => {
  const match = { status: "finished", score: [2, 1], shootout: [3, 4] };
  assert.deepEqual([loser(match), shootoutText(match)], [1, ""]);
});

test("two free throws on a stopped clock both have its time", () => {
  const throws = plays({ sport: "basketball" }, [300, 1, 1, "manual"], [300, 1, 1, "manual"]);
  assert.deepEqual(throws.map((play) => play.timed), [true, true]);
});

test("a play with no time leaves the other periods known", () => {
  const amended = plays(BASKETBALL, [30, 1, 2], [700, 2, 3], [2390, 1, 1], [2390, 2, 2, "manual", { untimed: true }]);
  assert.deepEqual(periodScores({ ...BASKETBALL, status: "finished" }, amended), [[2, 0, 0, 1], [0, 3, 0, NaN]]);
});

test("football has two periods of extra time, and basketball overtimes without end", () => {
  const after = (match, period) => nextPeriod({ ...match, clock: { period, elapsed: 9000 } }, 0);
  assert.deepEqual([after(FOOTBALL, 3), after(FOOTBALL, 4), after(BASKETBALL, 9)], [4, undefined, 10]);
});

test("two long names that begin alike are told apart by their ends", () => {
  const short = (...teams) => [0, 1].map((side) => shortName({ teams }, side));
  const club = "Riverside Community Basketball Club U14";
  assert.deepEqual(short(`${club} Blue`, `${club} Red`), ["…Blue", "…Red"]);
  assert.deepEqual(short(club, `${club} II`), ["…U14", "…U14 II"]);
  assert.deepEqual(short("Manchester United", "Manchester City"), ["Manchester United", "Manchester City"]);
});

test("text and lines are readable whatever a team's colour", () => {
  function luminance(color) {
    const bytes = color[0] === "#" ? [...color.slice(1)].map((digit) => 17 * parseInt(digit, 16)) : color.match(/\d+/g);
    const linear = bytes.map((byte) => byte / 255).map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  }
  const contrast = (...two) => two.map((color) => luminance(color) + 0.05).sort((a, b) => b - a).reduce((a, b) => a / b);
  for (let number = 0; number < 4096; number++) {
    const kit = `#${number.toString(16).padStart(3, "0")}`;
    const colors = colorsOf({ teams: ["A", "B"], colors: [kit, kit] }, 0);
    assert.ok(contrast(kit, colors["on-kit"]) >= 4.5 && contrast(colors.deep, "#fff") >= 4.5 && contrast(colors.bright, "#123") >= 4.5, kit);
  }
});

test("a team with no colours keeps one at home and away, and changes it only to be told from its hosts", () => {
  const teams = Array.from({ length: 20 }, (_, number) => `Club ${number}`);
  const kits = (pair, apart) => [0, 1].map((side) => colorsOf({ teams: pair }, side, apart).kit);
  for (const [home, away] of teams.flatMap((one) => teams.map((other) => [one, other]))) {
    const [own, shown] = [kits([home, away]), kits([home, away], true)];
    assert.deepEqual(own, kits([away, home]).reverse());
    assert.notEqual(...shown);
    if (own[0] !== own[1]) assert.deepEqual(shown, own);
  }
});

test("a replay says so, live or finished", () => {
  const replay = { score: [2, 0], replay: true };
  assert.deepEqual([replay, { ...replay, confirmed: true }, { score: [2, 0] }].map(resultNote), ["Replay", "Replay · Confirmed", ""]);
});
