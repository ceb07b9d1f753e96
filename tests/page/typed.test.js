import assert from "node:assert/strict";
import { test } from "node:test";

import { sliderFor } from "../../src/web/page/settings/sliders.js";
import { typedCount, typedGoal, typedRanges, typedTables } from "../../src/web/page/settings/typed.js";
import { typedValue, typedValues } from "../../src/web/page/settings/typed.js";
import { entriesOf, listOf, numberOf } from "../../src/web/page/settings/values.js";
import { isFound } from "../../src/web/page/tune/search.js";
import { game, key } from "./samples.js";

const [goal, extra] = game.keys;

/** A case without a second text must stay as it is. */
function assertReads(read, cases) {
  for (const [typed, expected = typed] of cases) assert.deepEqual(read(typed), expected, typed);
}

test("a number may have its thousands and its own unit, and nothing else is guessed", () => {
  assertReads(typedCount, [["1,000,000", "1000000"], ["20,000 games", "20000"], ["250k"], ["1,5"], ["0,500"]]);
  assertReads(
    (text) => typedValue(goal, text),
    [
      ["1,000", "1000"],
      ["8 points", "8"],
      ["1 point", "1"],
      ["50 per cent", "50%"],
      ["8 thousand"],
      ["2k"],
      ["2 m"],
      ["1,5"],
      ["0,500"],
      ["3-5"],
      ["1e3"],
      ["none"],
    ],
  );
});

test("a key that takes a list takes it without brackets", () => {
  assertReads(
    (text) => typedValue(extra, text),
    [
      ["0,0,1,1,2", "[0, 0, 1, 1, 2]"],
      ["0, 1 and 2", "[0, 1, 2]"],
      ["0 1 2", "[0, 1, 2]"],
      ["80,100", "[80, 100]"],
      ["1,000", "1000"],
      ["0,5", "[0,5]"],
      ["1 die", "1"],
      ["[0, 1]"],
      ["1, many"],
    ],
  );
});

test("a range may be written with a dash or with `to`", () => {
  assertReads(
    (text) => typedValues("lives", text),
    [
      ["3-5", "3..5"],
      ["3 – 5", "3..5"],
      ["1 to 3 lives", "1..3"],
      ["-3--1", "-3..-1"],
      ["1-3, 7", "1..3,7"],
      ["1, 2 and 5", "1,2,5"],
      ["500,1,000", "500,1000"],
      ["1,500-2,500", "1500..2500"],
      ["1,500, 2,500", "1500,2500"],
      ["1,2, 3", "1,2,3"],
      ["2 4 6", "2,4,6"],
      ["1,200,3,400"],
      ["10-30%", "10%..30%"],
      ["100,200"],
      ["0..0.5:0.1"],
      ["1e-3"],
      ["halt,forbid"],
      ["[0, 1],[1, 0]"],
      ["0,050"],
    ],
  );
  assertReads(typedTables, [
    ["3-5", "players=3..5"],
    ["3 to 5 players", "players=3..5"],
    ["players = 3, 4", "players=3,4"],
    ["strategy=my-2.toml,bold"],
    ["map.files=1-2.txt"],
    ["nonsense"],
  ]);
  assertReads(typedRanges, [
    ["a=1-3, b = 0 to 0.5", ["a=1..3", "b=0..0.5"]],
    ["", []],
  ]);
});

test("points in a goal are per cent for a gap, and points for points", () => {
  assertReads(typedGoal, [
    ["seat_gap < 8 points", "seat_gap < 8%"],
    ["points > 8 points", "points > 8"],
    ["rounds<1,000", "rounds < 1000"],
    ["rounds in 10-15 rounds", "rounds in 10..15"],
    ["death_rate in 30 to 40%", "death_rate in 30%..40%"],
    ["death_rate in 0.3..40%"],
    ["rounds < 8 points"],
    ["win_rate.a > win_rate.b"],
    ["0.3 < death_rate"],
  ]);
});

test("a typed list comes back with the same entries", () => {
  for (const entries of [["0", "1.5"], ["3B 2R 1G", "random"], ['a "b", c', "50%"], []]) {
    assert.deepEqual(entriesOf(listOf(entries)), entries);
  }
  assert.deepEqual(entriesOf("[ 'a, b' , bare words, ]"), ["a, b", "bare words"]);
  assert.equal(entriesOf("3"), null);
});

test("a slider widens only for a value that the key takes", () => {
  const ends = (typed) => sliderFor(goal, numberOf(typed)).ends;
  assert.deepEqual(["100", "900", "90000", "many"].map(ends), [
    [0, 250],
    [0, 900],
    [0, 250],
    [0, 250],
  ]);
  assert.equal(sliderFor(key("chance", "0.3", { range: [0, 1, 0.01] }), numberOf("50%")).place, 0.5);
});

test("a search takes plurals and starts of words, but not their middles", () => {
  const ace = key("difficulty.ace", "24", { meaning: "the difficulty of an ace" });
  const found = (query) => isFound(ace, query, { "difficulty.": "hard" });
  assert.deepEqual(
    ["aces", "Difficulties of the ace", "diff", "hard", ""].filter((query) => !found(query)),
    [],
  );
  assert.equal(isFound(key("face_pips", "1"), "aces"), false);
});
