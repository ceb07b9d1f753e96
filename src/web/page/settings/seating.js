// Changes to who plays, and what must follow them: lists by seat, parameters, and who adapts.

import { asTyped, entriesOf, entriesUnder, listOf, unquoted, withAside, withValue } from "./values.js";

/** The parameters of a strategy that has left the table are put aside under this prefix. */
const AWAY = "away ";
/** Those of one seat are put aside under this prefix, then the strategy that sat there, and then their key. */
const UNSEATED = "unseated ";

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
 * Turns one value into a list by seat, or a list into its first entry. The list is put aside, and comes back unless the
 * value has changed meanwhile.
 * @param {Game} game
 * @param {Settings} settings
 * @param {Key} key
 */
export function withListSwitched(game, settings, key) {
  const typed = settings.set[key.name];
  const entries = entriesBySeat(key, typed, mostSeats(game, settings));
  if (!entriesOf(typed)) return withValue(settings, key.name, settings.aside?.[key.name] ?? listOf(entries));
  return withAside(withValue(settings, key.name, entries[0] === key.usual ? null : entries[0]), key.name, typed);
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
    const ofSeat = seatEntry(game, name);
    const usual = game.keys.find((key) => key.name === name)?.usual;
    const isUsual = [usual, "[]"].includes(asTyped(value));
    if (ofSeat) seatEntries.push({ ...ofSeat, entry: asTyped(value) });
    else next = withValue(next, name, isUsual ? null : asTyped(value));
  }
  for (const { list, seat, entry } of seatEntries) next = withEntry(game, next, list, seat, entry);
  return next;
}

/**
 * With each entry that is set on its own moved into its key's list, where the controls look for it.
 * @param {Game} game
 * @param {Settings} settings
 */
export function withWholeLists(game, settings) {
  const entries = Object.entries(settings.set).filter(([name]) => seatEntry(game, name));
  let next = settings;
  for (const [name] of entries) next = withValue(next, name, null);
  return withValues(game, next, Object.fromEntries(entries.map(([name, typed]) => [name, unquoted(typed)])));
}

/**
 * The list and the seat, from 0, that a name such as `head_start.seat2` stands for.
 * @param {Game} game
 * @param {string} name
 */
function seatEntry(game, name) {
  const [, listName, seat] = name.match(/^(.*)\.seat([1-8])$/) ?? [];
  const list = game.keys.find((key) => key.name === listName && key.seat_entry !== null);
  return list && { list, seat: Number(seat) - 1 };
}

/**
 * @param {Game} game
 * @param {Settings} settings
 * @param {string[]} players
 */
export function withPlayers(game, settings, players) {
  let next = settings;
  for (const [seat, before] of playersOf(game, settings).entries()) {
    if (players[seat] !== before) next = withSeatParamsSwapped(next, seat, before, players[seat]);
  }
  return reseated(game, next, players);
}

/**
 * Puts aside a seat's own parameters, and brings back any that it had with the strategy that now sits down.
 * @param {Settings} settings
 * @param {number} seat
 * @param {string} leaving
 * @param {string | undefined} coming
 */
function withSeatParamsSwapped(settings, seat, leaving, coming) {
  const ofSeat = `seat${seat + 1}.`;
  let next = settings;
  for (const key of Object.keys(settings.set)) {
    if (key.startsWith(ofSeat)) next = putAside(next, `${UNSEATED}${leaving} `, key);
  }
  const ofComing = `${UNSEATED}${coming} `;
  for (const key of Object.keys(asideUnder(settings, ofComing))) {
    if (key.startsWith(ofSeat)) next = broughtBack(next, ofComing, key);
  }
  return next;
}

/**
 * The name under which a game's page puts aside a list by seat for this key, such as the characters of seats that now
 * draw theirs. When a seat is removed, that list moves up with the players, as the key's own list does.
 * @param {string} key
 */
export function asideBySeat(key) {
  return `earlier ${key}`;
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
  let next = { ...settings, set: movedSeatParams(settings.set, removed) };
  const isLast = removed === players.length;
  for (const { name, seat_entry } of game.keys) {
    if (typeof seat_entry !== "string" || isLast) continue;
    const movedUp = (/** @type {string[]} */ entries) => {
      const others = entries.toSpliced(removed, 1);
      return listOf(others.toSpliced(players.length, 0, seat_entry));
    };
    const inUse = entriesOf(next.set[name]);
    const aside = entriesOf(next.aside?.[asideBySeat(name)]);
    if (inUse) next = withValue(next, name, movedUp(inUse));
    if (aside) next = withAside(next, asideBySeat(name), movedUp(aside));
  }
  return reseated(game, next, players);
}

/**
 * Whether the settings have no other tables, and nobody adapts.
 * @param {Settings} settings
 */
export function isOwnTable({ across, adapt }) {
  return across.length === 0 && !adapt;
}

/**
 * The settings without their goals, other tables and `adapt`, none of which bears on a single game. Watch and Play use
 * these, so that editing a goal, or making an error in one, leaves their games alone.
 * @param {Game} game
 * @param {Settings} settings
 */
export function ownTable(game, settings) {
  return { ...withAcross(game, settings, []), goals: [], adapt: undefined };
}

/**
 * Sets the other tables. If two entries are for the same key, only the later one is kept.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string[]} wanted Each is `KEY=VALUES`.
 */
export function withAcross(game, settings, wanted) {
  const byKey = new Map(wanted.map((tables) => [tables.split("=")[0].trim(), tables]));
  return reseated(game, { ...settings, across: [...byKey.values()] }, playersOf(game, settings));
}

/**
 * Without the parameters of one seat. Those of later seats move up.
 * @param {Record<string, string>} set
 * @param {number} removed From 0.
 */
function movedSeatParams(set, removed) {
  /** @type {Record<string, string>} */
  const moved = {};
  for (const [key, value] of Object.entries(set)) {
    const [, number, param] = key.match(/^seat(\d)\.(.*)$/) ?? [];
    const seat = Number(number) - 1;
    if (!number || seat < removed) moved[key] = value;
    else if (seat > removed) moved[`seat${seat}.${param}`] = value;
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
  const seats = mostSeats(game, next);
  for (const key of game.keys) {
    const entries = key.seat_entry === null ? null : entriesOf(next.set[key.name]);
    if (!entries || entries.length >= seats) continue;
    next = withValue(next, key.name, listOf(entriesBySeat(key, next.set[key.name], seats)));
  }
  const playing = strategiesInPlay(game, next);
  return withParamsOf(playing, game, withAdaptOf(playing, next));
}

/**
 * `adapt` is put aside while its strategy does not play.
 * @param {string[]} playing
 * @param {Settings} settings
 */
function withAdaptOf(playing, settings) {
  const adapt = settings.adapt ?? settings.aside?.adapt;
  if (adapt === undefined) return settings;
  if (playing.includes(adapterOf(adapt))) return withAside({ ...settings, adapt }, "adapt", null);
  return withAside({ ...settings, adapt: undefined }, "adapt", adapt);
}

/** @param {string} adapt `STRATEGY`, or `STRATEGY.PARAM=VALUES`. */
export function adapterOf(adapt) {
  return adapt.includes("=") ? ownerOf(adapt) : adapt;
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
  for (const key of Object.keys(settings.set)) {
    const hasLeft = known.includes(ownerOf(key)) && !playing.includes(ownerOf(key));
    if (hasLeft && !isRule(game, key)) next = putAside(next, AWAY, key);
  }
  for (const key of Object.keys(asideUnder(settings, AWAY))) {
    if (playing.includes(ownerOf(key))) next = broughtBack(next, AWAY, key);
  }
  return next;
}

/**
 * Unsets a key, and keeps its value aside under `prefix` and the key's name.
 * @param {Settings} settings
 * @param {string} prefix
 * @param {string} key
 */
function putAside(settings, prefix, key) {
  const unset = withValue(settings, key, null);
  return withAside(unset, prefix + key, settings.set[key]);
}

/**
 * The reverse of `putAside`.
 * @param {Settings} settings
 * @param {string} prefix
 * @param {string} key
 */
function broughtBack(settings, prefix, key) {
  const setAgain = withValue(settings, key, asideUnder(settings, prefix)[key]);
  return withAside(setAgain, prefix + key, null);
}

/**
 * The values that `putAside` has kept under one prefix, by their keys.
 * @param {Settings} settings
 * @param {string} prefix
 */
function asideUnder(settings, prefix) {
  return entriesUnder(Object.entries(settings.aside ?? {}), prefix);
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
  const all = Object.entries({ ...settings.set, ...asideUnder(settings, AWAY) });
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
