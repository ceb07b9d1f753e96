// A small game and a browser's storage, for the tests of the page's logic.

import { asWritten } from "../../src/web/page/settings/values.js";

export function key(name, usual, more = {}) {
  const plain = { meaning: "", sentence: "", values: "", origin: "rule", control: "slider", words: [] };
  return { ...plain, name, usual, range: [0, 1000, 1], seat_entry: null, takes_list: false, ...more };
}

export const game = {
  name: "sample",
  players: ["plain", "plain", "plain", "plain"],
  most_players: 8,
  strategies: [{ name: "plain" }, { name: "bold" }],
  keys: [
    key("goal", "100", { meaning: "the points that win" }),
    key("extra", "0", { meaning: "extra dice", seat_entry: 0, takes_list: true }),
    key("characters", "drawn anew", { control: "text", range: null, seat_entry: "random", takes_list: true }),
    key("duel.pips", "false", { control: "switch", range: null }),
    key("start.x", "10"),
    key("start.y", "6"),
  ],
};

export function settings(changes = {}) {
  return { ...asWritten(game.name), ...changes };
}

/** Gives the page's code an empty storage, which holds at most `room` characters under one name. */
export function freshStorage(room = Infinity) {
  const texts = new Map();
  const setItem = (name, text) => {
    if (text.length > room) throw new Error("no room");
    texts.set(name, text);
  };
  const storage = { getItem: (name) => texts.get(name) ?? null, setItem };
  Object.defineProperty(globalThis, "localStorage", { value: storage, configurable: true });
}

/** Whole numbers below a bound, the same for the same seed. */
export function seededRandom(seed) {
  let state = seed * 7919 + 1;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}
