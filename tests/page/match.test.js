import assert from "node:assert/strict";
import { test } from "node:test";

import { amended, isSameGame, newMatch, takenBack, underSettings } from "../../src/web/page/play/match.js";
import { game, settings } from "./samples.js";

const smaller = settings({ players: ["plain", "plain"] });

test("a game that has not begun is the same deal under new settings, at a seat that exists", () => {
  const dealt = newMatch(settings(), 3);
  const now = underSettings(game, dealt, smaller);
  assert.deepEqual([now.game, now.takeover.luck, now.takeover.seat], [dealt.game, dealt.takeover.luck, 1]);
  assert.deepEqual(now.settings.players, smaller.players);
});

test("a game with a move, or one that was taken over, keeps its settings", () => {
  for (const match of [amended(newMatch(settings(), 3), { choices: ["a"] }), newMatch(settings(), 3, 7, 20)]) {
    assert.equal(underSettings(game, match, smaller), match);
  }
});

test("taking back first returns to a game that was left to the bot", () => {
  const left = amended(newMatch(settings(), 0), { choices: ["a", "b"], has_left: true });
  assert.deepEqual(takenBack(left).takeover.choices, ["a", "b"]);
  assert.deepEqual(takenBack(takenBack(left)).takeover.choices, ["a"]);
  assert.ok(isSameGame(left, takenBack(left)) && !isSameGame(left, amended(left, { seat: 1 })));
});
