import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Kept, unkept } from "../../src/web/page/core/storage.js";
import { Versions } from "../../src/web/page/core/versions.js";
import { freshStorage, seededRandom, settings } from "./samples.js";

beforeEach(() => freshStorage());

function openTab(name, seed = "") {
  const tab = new Versions("sample", [{ name: "As written", settings: settings() }], name);
  tab.keepInHand(settings({ seed }));
  return tab;
}

function keptSeeds(tab) {
  return [tab.lastSettings, ...tab.all.map((version) => version.settings)].map(({ seed }) => seed);
}

test("however tabs take turns, each one's last work is kept, in one version at most", () => {
  const random = seededRandom(1);
  const tabs = ["a", "b", "c"].map((name) => openTab(name));
  const lastSeeds = ["", "", ""];
  for (let turn = 0; turn < 200; turn++) {
    const which = random(tabs.length);
    lastSeeds[which] = String(turn);
    tabs[which].keepInHand(settings({ seed: lastSeeds[which] }));
    assert.deepEqual(
      lastSeeds.filter((seed) => !keptSeeds(tabs[0]).includes(seed)),
      [],
    );
    assert.ok(tabs[0].named.length <= tabs.length);
  }
});

test("work that a tab leaves on purpose, or that is pinned, is never replaced by its later work", () => {
  const first = openTab("first", "1");
  const second = openTab("second", "2");
  first.keepInHand(first.leaveFor(settings({ seed: "3" }), settings({ seed: "1" })));
  first.pin(first.named.find((version) => version.settings.seed === "2"));
  first.unpin();
  second.keepInHand(settings({ seed: "4" }));
  first.keepInHand(settings({ seed: "5" }));
  assert.deepEqual(keptSeeds(first).sort(), ["", "1", "2", "3", "4", "5"]);
});

test("going to a version sets work aside only if no version gives it back", () => {
  const tab = openTab("tab");
  const withMap = tab.add("map", settings({ files: { "map.txt": "old" } })).settings;
  let inHand = settings();
  for (const wanted of [withMap, settings(), withMap]) inHand = tab.leaveFor(wanted, inHand);
  assert.equal(tab.named.length, 1);
  tab.leaveFor(withMap, settings({ files: { "map.txt": "edited" } }));
  assert.equal(tab.named.at(-1).settings.files["map.txt"], "edited");
});

test("a pinned version stays listed when another tab deletes it, and a namesake is not pinned", () => {
  const [first, second] = [openTab("first"), openTab("second")];
  const short = first.add("short", settings({ seed: "1" }));
  first.pin(short);
  second.remove(short);
  const namesake = second.add("short", settings({ seed: "2" }));
  assert.deepEqual([first.isPinned(namesake), first.all.at(-1).settings.seed], [false, "1"]);
});

test("what the browser has no room for lasts as long as the page", () => {
  freshStorage(10);
  const kept = new Kept("name");
  kept.value = "short";
  kept.value = "far too long for it";
  assert.deepEqual([kept.value, [...unkept]], ["far too long for it", ["name"]]);
  kept.value = "short";
  assert.equal(unkept.size, 0);
});
