import assert from "node:assert/strict";
import { test } from "node:test";

import { addressOf, filesOfAddress, readAddress } from "../../src/web/page/settings/address.js";
import { withStrategyRenamed, withoutStrategy } from "../../src/web/page/settings/files.js";
import { packed, unpacked } from "../../src/web/page/settings/packing.js";
import {
  asideBySeat,
  withAcross,
  withPlayers,
  withValues,
  withWholeLists,
  withoutSeat,
} from "../../src/web/page/settings/seating.js";
import { Store } from "../../src/web/page/settings/store.js";
import { isSame, toSend } from "../../src/web/page/settings/values.js";
import { game, settings } from "./samples.js";

test("only the changes of one gesture are undone together", () => {
  const store = new Store({ settings: settings(), earlier: [], undone: [] }, () => {});
  const drag = {};
  for (const [seed, gesture] of [["1"], ["2"], ["3", drag], ["4", drag], ["5", {}]]) {
    store.change(settings({ seed }), { gesture });
  }
  assert.deepEqual(
    store.earlier.map(({ seed }) => seed),
    ["", "1", "2", "4"],
  );
  store.undo();
  store.change(settings({ seed: "6" }), { gesture: drag });
  assert.deepEqual([store.earlier.at(-1).seed, store.undone], ["4", []]);
});

test("the undo list keeps a file's text once", () => {
  const files = { "#": "x".repeat(10_000) };
  const earlier = Array.from({ length: 50 }, (_, seed) => settings({ files, seed: String(seed) }));
  const steps = { settings: settings({ files }), earlier, undone: [] };
  const text = JSON.stringify(packed(steps));
  assert.ok(text.length < 20_000);
  assert.deepEqual(unpacked(JSON.parse(text)), steps);
});

test("an address gives back all the settings", () => {
  const files = { "a b&c.toml": "100% = é\n#" };
  const whole = settings({ players: ["a", "b"], set: { goal: "1+1" }, goals: ["x < 1%"], across: ["players=2,3"] });
  Object.assign(whole, { adapt: "a", seed: "2", games: "1k", rotate: true, files, aside: { "laid board": "[]" } });
  for (const one of [whole, settings()]) assert.ok(isSame(readAddress(addressOf("tune", one).address).settings, one));
});

test("a long address finds its own files, and no others of the same names", () => {
  const [own, other] = ["a", "b"].map((letter) => settings({ files: { "map.txt": letter.repeat(300_000) } }));
  const { address, lacksFiles } = addressOf("tune", own);
  assert.ok(lacksFiles && address.length < 200);
  assert.equal(filesOfAddress(readAddress(address), [other, own]).files, own.files);
  assert.deepEqual(filesOfAddress(readAddress(address), [other]), { files: undefined, isSure: false });

  const withoutFingerprint = readAddress("#game=sample&kept-files=yes");
  assert.deepEqual(filesOfAddress(withoutFingerprint, [{ ...other, seed: "2" }, own]), {
    files: own.files,
    isSure: true,
  });
  assert.equal(filesOfAddress(withoutFingerprint, [other, own]).isSure, false);
});

test("only the files that are named are sent, with those that they name", () => {
  const files = { "a.toml": "base = 'b.toml'", "b.toml": "", "c.toml": "", "m.txt": "", "n.txt": "" };
  const sent = toSend(settings({ players: ["a.toml"], across: ["map.files=m.txt"], files }));
  assert.deepEqual(Object.keys(sent.files).sort(), ["a.toml", "b.toml", "m.txt"]);
});

test("a seat that is removed cuts no list, and the players behind it keep what is theirs", () => {
  const set = { extra: "[0, 0, 1, 1, 2]", characters: '["a", "b", "c", "d", "e"]', "seat2.x": "2", "seat4.x": "4" };
  assert.deepEqual(withoutSeat(game, settings({ set }), 1).set, {
    extra: set.extra,
    characters: '["a", "c", "d", "random", "e"]',
    "seat3.x": "4",
  });
  assert.equal(withoutSeat(game, settings({ set }), 3).set.characters, set.characters);
});

test("lists by seat grow for the largest table, and a key's tables are listed once", () => {
  const next = withAcross(game, settings({ set: { extra: "[1, 1, 1, 1]" } }), ["players=2", "players=3..6"]);
  assert.deepEqual([next.across, next.set], [["players=3..6"], { extra: "[1, 1, 1, 1, 0, 0]" }]);
});

test("a job's changes go into lists by seat, and usual values are left unset", () => {
  const next = withValues(game, settings({ set: { goal: "50" } }), { "extra.seat2": 3, extra: 1, goal: 100 });
  assert.deepEqual(next.set, { extra: "[1, 3, 1, 1]" });
});

test("parameters leave and return with their strategy, unless another table seats it", () => {
  const before = settings({
    players: ["bold", "plain"],
    set: { "bold.x": "1", "seat1.x": "2", "duel.pips": "true" },
    adapt: "bold",
  });
  const away = withPlayers(game, before, ["plain"]);
  assert.deepEqual([away.set, away.adapt], [{ "duel.pips": "true" }, undefined]);
  assert.ok(isSame(withPlayers(game, away, ["bold", "plain"]), before));
  const guest = withPlayers(game, { ...before, across: ["strategy=plain,bold"] }, ["plain"]);
  delete before.set["seat1.x"];
  assert.deepEqual([guest.set, guest.adapt], [before.set, "bold"]);
});

test("a strategy is renamed wherever it is named, and nothing else is", () => {
  const named = (name) =>
    settings({
      players: [`${name}.toml`, "plain"],
      set: { [`${name}.x`]: "1", "duel.pips": "true" },
      goals: [`win_rate.${name} > win_rate.duellist`, "duel_rate < 1"],
      across: [`strategy=plain,${name}.toml`],
      adapt: name,
      files: { [`${name}.toml`]: "", "deep.toml": `about = "a duel"\n[search]\nbase = "${name}.toml"\n` },
    });
  const renamed = withStrategyRenamed(game, named("duel"), "duel.toml", "$&.toml");
  assert.deepEqual({ ...renamed, aside: undefined }, { ...named("$&"), aside: undefined });
});

test("a deleted strategy is named nowhere, and leaves nothing for a later one of its name", () => {
  const own = { players: ["own.toml"], set: { "own.x": "1" }, adapt: "own", files: { "own.toml": "" } };
  const after = withoutStrategy(game, settings({ ...own, across: ["strategy=bold,own.toml"] }), "own.toml");
  assert.ok(isSame(after, settings({ players: ["plain"], across: ["strategy=bold,plain"] })));
});

test("characters that are put aside follow their players too", () => {
  const aside = { [asideBySeat("characters")]: '["random", "random", "c", "random"]' };
  assert.deepEqual(Object.values(withoutSeat(game, settings({ aside }), 0).aside), [
    '["random", "c", "random", "random"]',
  ]);
});

test("an entry that is set on its own joins its list", () => {
  const { set } = withWholeLists(game, settings({ set: { goal: "100", "characters.seat2": '"b"' } }));
  assert.deepEqual(set, { goal: "100", characters: '["random", "b", "random", "random"]' });
});
