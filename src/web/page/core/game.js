// The game that this page serves, and the settings that it opens with.

import { opened } from "./address.js";
import { asWritten, isSame } from "./settings.js";
import { keep, recall } from "./storage.js";

/** @type {{games: Game[], settings: Settings | null}} */
const start = await (await fetch("start")).json();

export const games = start.games;

const isOnlyGame = !start.settings || isSame(start.settings, asWritten(start.settings.game));
/** The command's scenario opens once. After a restart with the same one, or with just a game, the work goes on. */
const isNewScenario =
  !opened.game && !isOnlyGame && JSON.stringify(start.settings) !== JSON.stringify(recall("scenario"));
const scenario = isNewScenario ? start.settings : null;
if (scenario) keep("scenario", scenario);

const wanted = opened.game ?? start.settings?.game ?? recall("game");
export const game = games.find(({ name }) => name === wanted) ?? games[0];
keep("game", game.name);

/** A game that the address names, and that does not exist. */
export const unknownGame = opened.game === game.name ? null : opened.game;

/** @type {Settings | null} */
const lastSettings = recall(`${game.name}/settings`);

/** @type {Version[]} */
export const givenVersions = [{ name: "As written", settings: asWritten(game.name) }];
if (start.settings?.game === game.name && !isOnlyGame) {
  givenVersions.push({ name: "As opened", settings: start.settings });
}

export const firstSettings = fromAddress() ?? scenario ?? lastSettings ?? asWritten(game.name);

function fromAddress() {
  if (opened.game !== game.name || opened.resumes) return null;
  return opened.lacksFiles ? { ...opened.settings, files: lastSettings?.files ?? {} } : opened.settings;
}

/** @param {string} name */
export function keyNamed(name) {
  const key = game.keys.find((key) => key.name === name);
  if (!key) throw new Error(`${game.name} has no key ${name}`);
  return key;
}
