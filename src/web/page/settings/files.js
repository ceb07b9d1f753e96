// The user's own files among the settings: naming, renaming and deleting them.

import { overridesOf, playersOf, strategyName, withPlayers, withoutOverrides } from "./seating.js";
import { without } from "./values.js";

/** @param {Settings} settings */
export function ownStrategies(settings) {
  return Object.keys(settings.files).filter((name) => strategyName(name) !== name);
}

/** @param {string} name */
export function stemOf(name) {
  return name.replace(/\.[^.]*$/, "");
}

/**
 * A name for a new file that no file or bundled strategy has, and that any system can save.
 * @param {Game} game
 * @param {Record<string, string>} files
 * @param {string} wanted
 * @param {string} extension
 */
export function freeName(game, files, wanted, extension) {
  const stem = wanted.replace(/[<>:"/\\|?*]/g, "-");
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    const isBundled = game.strategies.some((strategy) => strategy.name === name);
    if (!isBundled && !Object.hasOwn(files, `${name}.${extension}`)) return `${name}.${extension}`;
  }
}

/**
 * Renames a strategy wherever the settings name it.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} oldFile
 * @param {string} newFile
 * @returns {Settings}
 */
export function withStrategyRenamed(game, settings, oldFile, newFile) {
  const oldName = strategyName(oldFile);
  const newName = strategyName(newFile);
  const escaped = oldName.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  // As in `strategy=NAME.toml`, `NAME.PARAM=1..3` and `NAME`.
  const asOwner = new RegExp(`(?<=^|[=,["']\\s*)${escaped}(?=\\.|$)`, "g");
  // As in `win_rate.NAME > 30%`.
  const inMetric = new RegExp(`(?<=\\w\\.)${escaped}(?=\\s*([<>≤≥]|in\\s|$))`, "g");

  /** @type {Record<string, string>} */
  const files = {};
  for (const [name, text] of Object.entries(settings.files)) {
    // A strategy that searches names the file of its base.
    const based = text.replace(/^\s*base\s*=.*$/m, (line) => line.replace(asOwner, () => newName));
    files[name === oldFile ? newFile : name] = text.includes(oldFile) ? based : text;
  }
  const next = withoutOverrides(game, settings, oldName);
  const set = { ...next.set };
  for (const [key, value] of Object.entries(overridesOf(game, settings, oldName))) {
    set[newName + key.slice(oldName.length)] = value;
  }
  const renamed = {
    ...next,
    set,
    files,
    players: settings.players.map((player) => (player === oldFile ? newFile : player)),
    goals: settings.goals.map((goal) => goal.replace(inMetric, () => newName)),
    across: settings.across.map((tables) => tables.replace(asOwner, () => newName)),
    adapt: settings.adapt?.replace(asOwner, () => newName),
  };
  // If it does not play, this puts its parameters aside again.
  return withPlayers(game, renamed, playersOf(game, renamed));
}

/**
 * The usual strategy takes its seats.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} file
 */
export function withoutStrategy(game, settings, file) {
  const players = playersOf(game, settings).map((player) => (player === file ? game.players[0] : player));
  const next = withPlayers(game, withoutOverrides(game, settings, strategyName(file)), players);
  return { ...next, files: without(settings.files, file) };
}
