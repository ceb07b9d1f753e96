import assert from "node:assert/strict";
import { test } from "node:test";

import { DECK, cardsOf, isAce, lengthened, shortened, withBoard } from "../../src/games/irps/page/layout.js";
import { withBoardBack, withoutBoard } from "../../src/games/irps/page/layout.js";
import { mapText, painted, plainRows, resized } from "../../src/games/raptor/page/grid.js";
import { mapNames, withDropped, withFittingStart, withMapAdded } from "../../src/games/raptor/page/map-list.js";
import { withMapReplaced, withRows, withSize } from "../../src/games/raptor/page/map-list.js";
import { withValue } from "../../src/web/page/settings/values.js";
import { game, seededRandom, settings } from "./samples.js";

const CARDS = ["S", "C", "H", "D"].map((suit) => ["2", "3", "4", "A"].map((rank) => rank + suit));

function edited(start, ...edits) {
  return edits.reduce((now, edit) => edit(now, cardsOf(now.set.board)), start);
}

test("a board gets back the cards that it lost, and never has one twice", () => {
  const laid = withBoard(settings(), CARDS);
  assert.deepEqual(edited(laid, shortened, shortened, lengthened, lengthened).set, laid.set);
  const reusing = (now, cards) => withBoard(now, cards.with(0, ["4H", "3S", "AS"]));
  const cards = cardsOf(edited(laid, shortened, reusing, ...Array(10).fill(lengthened)).set.board);
  assert.deepEqual(cards.flat().sort(), DECK.toSorted());
  assert.ok(cards.every((lane) => isAce(lane.at(-1))));
});

test("dealing anew keeps the length, and the laid board comes back", () => {
  const laid = withBoard(settings(), CARDS);
  const dealt = withoutBoard(laid, "12");
  assert.deepEqual([dealt.set, withBoardBack(dealt).set], [{ path_length: "3" }, laid.set]);
});

test("every board that was dealt over comes back in turn, with its cut cards", () => {
  const laid = withBoard(settings(), CARDS);
  const dealAnew = (now) => withoutBoard(now, "12");
  const layAnother = (now) => withBoard(now, CARDS.toReversed());
  const back = edited(laid, shortened, dealAnew, layAnother, dealAnew, withBoardBack, withBoardBack, lengthened);
  assert.deepEqual(back.set, laid.set);
});

test("a map may have a bundled strategy's name", () => {
  const once = withDropped(game, settings(), [["bold.txt", "1"]]).settings;
  assert.deepEqual(withDropped(game, once, [["bold.txt", "2"]]).settings.files, { "bold.txt": "2" });
});

test("a stroke leaves no gap, even if it ends off the map", () => {
  assert.deepEqual(painted(resized([], 4, 3), [0, 0], [6, 3], "*"), ["*...", ".**.", "...*"]);
});

test("only a plain map is read without the server", () => {
  assert.deepEqual(plainRows("* .\n. M\n"), ["*.", ".M"]);
  for (const text of ["* .\n.\n", "# a\n* .\n. .\n", "*;.\n.;.\n", "* .\n", ""]) assert.equal(plainRows(text), null);
});

test("no run of sizes loses a square, and what is painted meanwhile stays", () => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 12 }, () => Array.from({ length: 9 }, () => ".*+VM"[random(5)]).join(""));
  let now = withMapAdded(settings(), "map.txt", mapText(rows));
  const paintCorner = (rows) => painted(rows, [0, rows.length - 1], [1, rows.length - 1], "M");
  for (let step = 0; step < 50; step++) {
    now = withSize(game, now, "map.txt", [2 + random(14), 2 + random(14)]).settings;
    if (step === 20) now = withRows(game, now, "map.txt", paintCorner(plainRows(now.files["map.txt"]))).settings;
  }
  now = withSize(game, now, "map.txt", [9, 12]).settings;
  assert.deepEqual([plainRows(now.files["map.txt"]), now.aside], [paintCorner(rows), undefined]);
});

test("the start area follows the maps, unless it has been set since", () => {
  const fitted = (before, edit) => withFittingStart(game, edit(before), before);
  const start = settings({ set: { "start.x": "12" } });
  const small = fitted(start, (now) => withMapAdded(now, "small.txt", mapText(resized([], 4, 5))));
  assert.deepEqual([small.set["start.x"], small.set["start.y"]], ["4", "5"]);
  const remove = (now) => withMapReplaced(now, "small.txt", {});
  assert.deepEqual(fitted(small, remove).set, start.set);
  assert.deepEqual(fitted(withValue(small, "start.x", "3"), remove).set, { "start.x": "3" });
});

test("a dropped file corrects the map of its name, but not one of the same drop", () => {
  const first = withDropped(game, settings(), [
    ["a.txt", "1"],
    ["a.csv", "2"],
    ["a.txt", "3"],
  ]).settings;
  assert.deepEqual(mapNames(first), ["a.txt", "a.csv", "a-2.txt"]);
  const { settings: second, replaced } = withDropped(game, first, [
    ["a.csv", "4"],
    ["a-2.csv", "5"],
  ]);
  assert.deepEqual(second.files, { "a.txt": "1", "a.csv": "4", "a-2.csv": "5" });
  assert.deepEqual(replaced, ["a.csv", "a-2.txt"]);
});
