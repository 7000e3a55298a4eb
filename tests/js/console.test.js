// The console's rules that need no page: the order of its rows, and reading what is typed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { rearranged } from "../../static/js/ops/order.js";
import * as typed from "../../static/js/ops/typed.js";

const isPinned = (id) => id === id.toUpperCase();
const order = (shown, wanted) => rearranged([...shown], [...wanted], isPinned).join("");

test("rows without buttons take the wanted order around those that keep their places", () => {
  assert.equal(order("abc", "cda"), "cda");
  assert.equal(order("abXY", "cbaZYX"), "cbXYaZ");
  assert.equal(order("abXYc", "bY"), "baXY");
  assert.equal(order("abX", "bcX"), "bcX");
});

test("a clock is read as people type it, and nothing is guessed", () => {
  const read = {
    67: [4020],
    " 67′ ": [4020],
    "12:30": [750],
    "45+3": [2700, 180],
    "90' + 4'": [5400, 240],
    "６７": [4020],
  };
  for (const [text, [elapsed, added]] of Object.entries(read)) assert.deepEqual(typed.moment(text), { elapsed, added });
  for (const text of ["late", "12.30", "12:75", "-3", "45+", "1441"])
    assert.throws(() => typed.moment(text), /minutes played/);
  assert.equal(typed.moment(" "), null);
});

test("a score past its sport's limit is refused with that limit", () => {
  assert.equal(typed.total(" 255 ", { sport: "basketball" }), 255);
  assert.throws(() => typed.total("256", { sport: "basketball" }), /0 to 255/);
  for (const text of ["", "1000", "-1", "1.5", "1e2"])
    assert.throws(() => typed.total(text, { sport: "football" }), /0 to 999/);
});

test("an id that cannot be taken is answered with one that can", () => {
  assert.equal(typed.id(" cup_final-2 ", "An id"), "cup_final-2");
  assert.throws(() => typed.id("Demi-finale à Sète", "An id"), /Try Demi-finale-a-Sete\./);
});
