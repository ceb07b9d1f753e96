// The user's own files among the settings: naming, renaming and deleting them.

import { adapterOf, overridesOf, playersOf, strategyName, withPlayers, withoutOverrides } from "./seating.js";
import { withAside, without } from "./values.js";

/** @param {Settings} settings */
export function ownStrategies(settings) {
  return Object.keys(settings.files).filter((name) => strategyName(name) !== name);
}

/** @param {string} text Only a strategy has these sections. */
export function isStrategy(text) {
  return /^\s*\[?\s*(decide|search|train)\s*[\].]/m.test(text);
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
    const isBundled = extension === "toml" && game.strategies.some((strategy) => strategy.name === name);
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
  // As in `strategy=NAME.toml`, `NAME.PARAM=1..3` and `NAME`.
  const asOwner = startingWith(oldName, "(?=\\.|$)");
  // As in `win_rate.NAME > 30%`.
  const inMetric = new RegExp(`(?<=\\w\\.)${escaped(oldName)}(?=\\s*([<>≤≥]|in\\s|$))`, "g");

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
    adapt: (settings.adapt ?? settings.aside?.adapt)?.replace(asOwner, () => newName),
  };
  // If it does not play, this puts its parameters aside again.
  return withPlayers(game, renamed, playersOf(game, renamed));
}

/**
 * The usual strategy takes its seats, at every table.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} file
 */
export function withoutStrategy(game, settings, file) {
  const players = playersOf(game, settings).map((player) => (player === file ? game.players[0] : player));
  const across = settings.across.map((tables) => tables.replace(startingWith(file), game.players[0]));
  const next = withPlayers(game, withoutOverrides(game, { ...settings, across }, strategyName(file)), players);
  const adapts = adapterOf(next.aside?.adapt ?? "") === strategyName(file);
  return { ...(adapts ? withAside(next, "adapt", null) : next), files: without(settings.files, file) };
}

/**
 * Finds `text` where it starts a key, a value, or an entry of a list.
 * @param {string} text
 * @param {string} followedBy A pattern.
 */
function startingWith(text, followedBy = "") {
  return new RegExp(`(?<=^|[=,["']\\s*)${escaped(text)}${followedBy}`, "g");
}

/** @param {string} text As a pattern that matches only itself. */
function escaped(text) {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}
