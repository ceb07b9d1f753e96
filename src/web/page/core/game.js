// The game that this page serves, and the settings that it opens with.

import { asWritten, opened } from "./address.js";
import { keep, recall } from "./storage.js";

/** @type {{games: Game[], settings: Settings | null}} */
const start = await (await fetch("start")).json();

export const games = start.games;

/** The command's scenario opens once. After a restart with the same one, the work on it goes on. */
const isNewScenario = !opened.game && JSON.stringify(start.settings) !== JSON.stringify(recall("scenario"));
const scenario = isNewScenario ? start.settings : null;
if (scenario) keep("scenario", scenario);

const wanted = opened.game ?? start.settings?.game ?? recall("game");
export const game = games.find(({ name }) => name === wanted) ?? games[0];
keep("game", game.name);

/** A game that the address names, and that does not exist. */
export const unknownGame = opened.game === game.name ? null : opened.game;

/** @type {Settings | null} */
export const lastSettings = recall(`${game.name}/settings`);

/** @type {Version[]} */
export const givenVersions = [{ name: "As written", settings: asWritten(game.name) }];
if (start.settings?.game === game.name && !isSame(start.settings, asWritten(game.name))) {
  givenVersions.push({ name: "As opened", settings: start.settings });
}

export const firstSettings = fromAddress() ?? scenario ?? lastSettings ?? asWritten(game.name);

function fromAddress() {
  if (opened.game !== game.name || opened.resumes) return null;
  return opened.lacksFiles ? { ...opened.settings, files: lastSettings?.files ?? {} } : opened.settings;
}

/**
 * @param {Settings} one
 * @param {Settings} other
 */
export function isSame(one, other) {
  /** @type {(name: string, value: unknown) => unknown} */
  const sorted = (_, value) => (value?.constructor === Object ? Object.entries(value).sort() : value);
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}

/** @param {string} name */
export function keyNamed(name) {
  const key = game.keys.find((key) => key.name === name);
  if (!key) throw new Error(`${game.name} has no key ${name}`);
  return key;
}
