// Changes to who plays, and what must follow them: lists by seat, parameters, and who adapts.

import { asTyped, entriesOf, listOf, withAside, withValue } from "./values.js";

/** The parameters of a strategy that has left the table are put aside under this prefix. */
const AWAY = "away ";

/**
 * @param {Game} game
 * @param {Settings} settings
 */
export function playersOf(game, settings) {
  return settings.players.length > 0 ? settings.players : game.players;
}

/** @param {string} player A bundled strategy's name, or a file's. */
export function strategyName(player) {
  return player.replace(/\.toml$/i, "");
}

/**
 * The seats of the largest table that the settings play.
 * @param {Game} game
 * @param {Settings} settings
 */
export function mostSeats(game, settings) {
  const counts = settings.across.map((tables) => tables.match(/^players\s*=([\d\s.,:]+)$/)?.[1]).join(" ");
  const sizes = (counts.match(/\d+/g) ?? []).map(Number).filter((size) => size <= game.most_players);
  return Math.max(playersOf(game, settings).length, ...sizes);
}

/**
 * The entry of each seat, whether the key's value is a list or one value for all. A longer list keeps its length.
 * @param {Key} key
 * @param {string | undefined} typed
 * @param {number} seats
 */
export function entriesBySeat(key, typed, seats) {
  const entries = entriesOf(typed);
  const filler = !entries && typed && key.range ? typed : asTyped(key.seat_entry);
  return Array.from({ length: Math.max(seats, entries?.length ?? 0) }, (_, seat) => entries?.[seat] ?? filler);
}

/**
 * @param {Game} game
 * @param {Settings} settings
 * @param {Key} key
 * @param {number} seat From 0.
 * @param {string} entry
 */
export function withEntry(game, settings, key, seat, entry) {
  const entries = entriesBySeat(key, settings.set[key.name], Math.max(mostSeats(game, settings), seat + 1));
  return withValue(settings, key.name, listOf(entries.with(seat, entry)));
}

/**
 * Takes in the changes that a job found. One seat's entry, such as `head_start.seat2`, goes into its key's list.
 * @param {Game} game
 * @param {Settings} settings
 * @param {Record<string, Value>} values
 */
export function withValues(game, settings, values) {
  let next = settings;
  const seatEntries = [];
  for (const [name, value] of Object.entries(values)) {
    const [, listName, seat] = name.match(/^(.*)\.seat(\d)$/) ?? [];
    const list = game.keys.find((key) => key.name === listName && key.seat_entry !== null);
    const usual = game.keys.find((key) => key.name === name)?.usual;
    const isUsual = [usual, "[]"].includes(asTyped(value));
    if (list) seatEntries.push({ list, seat: Number(seat) - 1, entry: asTyped(value) });
    else next = withValue(next, name, isUsual ? null : asTyped(value));
  }
  for (const { list, seat, entry } of seatEntries) next = withEntry(game, next, list, seat, entry);
  return next;
}

/**
 * @param {Game} game
 * @param {Settings} settings
 * @param {string[]} players
 */
export function withPlayers(game, settings, players) {
  const before = playersOf(game, settings);
  const set = movedSeatParams(settings.set, (seat) => (players[seat] === before[seat] ? seat : null));
  return reseated(game, { ...settings, set }, players);
}

/**
 * A list of numbers by seat belongs to the seats, and stays whole for larger tables. A list of texts, such as characters,
 * belongs to the players, who move up. So do the parameters of single seats.
 * @param {Game} game
 * @param {Settings} settings
 * @param {number} removed
 */
export function withoutSeat(game, settings, removed) {
  const players = playersOf(game, settings).toSpliced(removed, 1);
  const set = movedSeatParams(settings.set, (seat) => (seat === removed ? null : seat - Number(seat > removed)));
  for (const { name, seat_entry } of game.keys) {
    const entries = entriesOf(set[name]);
    if (!entries || typeof seat_entry !== "string" || removed === players.length) continue;
    set[name] = listOf(entries.toSpliced(removed, 1).toSpliced(players.length, 0, seat_entry));
  }
  return reseated(game, { ...settings, set }, players);
}

/**
 * Of two entries for one key, the later stays.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string[]} wanted Each is `KEY=VALUES`.
 */
export function withAcross(game, settings, wanted) {
  const byKey = new Map(wanted.map((tables) => [tables.split("=")[0].trim(), tables]));
  return reseated(game, { ...settings, across: [...byKey.values()] }, playersOf(game, settings));
}

/**
 * @param {Record<string, string>} set
 * @param {(seat: number) => number | null} newSeat `null` drops the seat's parameters.
 */
function movedSeatParams(set, newSeat) {
  /** @type {Record<string, string>} */
  const moved = {};
  for (const [key, value] of Object.entries(set)) {
    const [, number, param] = key.match(/^seat(\d)\.(.*)$/) ?? [];
    const seat = number ? newSeat(Number(number) - 1) : null;
    if (!number) moved[key] = value;
    else if (seat !== null) moved[`seat${seat + 1}.${param}`] = value;
  }
  return moved;
}

/**
 * @param {Game} game
 * @param {Settings} settings
 * @param {string[]} players
 */
function reseated(game, settings, players) {
  let next = { ...settings, players: String(players) === String(game.players) ? [] : players };
  for (const key of game.keys) {
    const entries = key.seat_entry === null ? null : entriesOf(next.set[key.name]);
    const seats = mostSeats(game, next);
    if (!entries || entries.length >= seats) continue;
    next = withValue(next, key.name, listOf(entriesBySeat(key, next.set[key.name], seats)));
  }
  const playing = strategiesInPlay(game, next);
  if (next.adapt && !playing.some((name) => next.adapt === name || ownerOf(next.adapt ?? "") === name)) {
    next.adapt = undefined;
  }
  return withParamsOf(playing, game, next);
}

/**
 * The names of the strategies at any table.
 * @param {Game} game
 * @param {Settings} settings
 */
function strategiesInPlay(game, settings) {
  const seatings = settings.across.filter((tables) => /^(strategy|players)\s*=/.test(tables));
  const guests = seatings.flatMap((tables) => tables.slice(tables.indexOf("=") + 1).split(/[,[\]"'*]/));
  return [...playersOf(game, settings), ...guests].map((player) => strategyName(player.trim()));
}

/**
 * Puts aside the parameters of strategies that no longer play, and brings back those of the ones that do.
 * @param {string[]} playing
 * @param {Game} game
 * @param {Settings} settings
 */
function withParamsOf(playing, game, settings) {
  const known = [...game.strategies.map(({ name }) => name), ...Object.keys(settings.files).map(strategyName)];
  let next = settings;
  for (const [key, value] of Object.entries(settings.set)) {
    const hasLeft = known.includes(ownerOf(key)) && !playing.includes(ownerOf(key));
    if (hasLeft && !isRule(game, key)) next = withAside(withValue(next, key, null), AWAY + key, value);
  }
  for (const [name, value] of Object.entries(settings.aside ?? {})) {
    const key = name.slice(AWAY.length);
    if (!name.startsWith(AWAY) || !playing.includes(ownerOf(key))) continue;
    next = withAside(withValue(next, key, value), name, null);
  }
  return next;
}

/**
 * @param {Game} game
 * @param {string} key
 */
function isRule(game, key) {
  return game.keys.some(({ name }) => name === key);
}

/** @param {string} key Such as `greedy.margin`, with or without `=VALUES`. */
export function ownerOf(key) {
  return key.split("=")[0].replace(/\.[^.]*$/, "");
}

/**
 * The parameters that are set for a strategy in place of its file's values, whether or not it plays now.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} name
 */
export function overridesOf(game, settings, name) {
  const away = Object.entries(settings.aside ?? {}).filter(([asideName]) => asideName.startsWith(AWAY));
  const all = [...Object.entries(settings.set), ...away.map(([key, value]) => [key.slice(AWAY.length), value])];
  return Object.fromEntries(all.filter(([key]) => !isRule(game, key) && ownerOf(key) === name));
}

/**
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} name
 */
export function withoutOverrides(game, settings, name) {
  let next = settings;
  for (const key of Object.keys(overridesOf(game, settings, name))) {
    next = withAside(withValue(next, key, null), AWAY + key, null);
  }
  return next;
}
