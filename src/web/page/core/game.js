// The game that this page serves.

import { readAddress } from "../settings/address.js";
import { Kept } from "./storage.js";

/** @type {{games: Game[], settings: Settings | null}} */
const start = await (await fetch("start")).json();

export const games = start.games;
/** Those of the game or scenario that the command named. */
export const commandSettings = start.settings;
/** What the address held when the page was opened. */
export const opened = readAddress(location.hash);

/** @type {Kept<string>} */
const lastGame = new Kept("game");
const wanted = opened.game ?? commandSettings?.game ?? lastGame.value;
export const game = games.find(({ name }) => name === wanted) ?? games[0];
lastGame.value = game.name;

/** @param {string} name */
export function keyNamed(name) {
  const key = game.keys.find((key) => key.name === name);
  if (!key) throw new Error(`${game.name} has no key ${name}`);
  return key;
}
