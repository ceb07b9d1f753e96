// A game that a person plays, as plain values. The server replays its choices for each question.

import { ownTable, playersOf } from "../settings/seating.js";
import { isSame, toSend } from "../settings/values.js";

/**
 * It keeps the settings that it began with. `is_over` is noted once the server has said so.
 * @typedef {{settings: Settings, game: string, takeover: Takeover, is_over?: boolean}} Match
 */

/** A new game is one of so many, so that its number is short enough to type into Watch. */
const DEALS = 1_000_000;

function randomNumber() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/**
 * @param {Settings} settings
 * @param {number} seat
 * @param {number} number The game's.
 * @param {number} after How many decisions the strategies make first.
 * @returns {Match}
 */
export function newMatch(settings, seat, number = randomNumber() % DEALS, after = 0) {
  const takeover = { seat, after, luck: randomNumber(), choices: [], has_left: false };
  return { settings: toSend(settings), game: String(number), takeover };
}

/** @param {Match} match */
export function hasMoved({ takeover }) {
  return takeover.choices.length > 0 || takeover.has_left;
}

/**
 * Whether there is more to it than a deal: the person has moved, or took over a game that was under way.
 * @param {Match} match
 */
export function hasBegun(match) {
  return hasMoved(match) || match.takeover.after > 0;
}

/**
 * A game that has not begun is the same deal under the settings in hand.
 * @param {Game} game
 * @param {Match} match
 * @param {Settings} settings
 */
export function underSettings(game, match, settings) {
  if (hasBegun(match)) return match;
  const seat = Math.min(match.takeover.seat, playersOf(game, settings).length - 1);
  return amended({ ...match, settings: toSend(settings) }, { seat });
}

/**
 * Whether these settings would give another game.
 * @param {Game} game
 * @param {Match} match
 * @param {Settings} settings
 */
export function isOutdated(game, match, settings) {
  const bearing = (/** @type {Settings} */ some) => toSend({ ...ownTable(game, some), games: "" });
  return !isSame(bearing(match.settings), bearing(settings));
}

/**
 * @param {Match} match
 * @param {Partial<Takeover>} changes
 * @returns {Match}
 */
export function amended(match, changes) {
  return { ...match, takeover: { ...match.takeover, ...changes }, is_over: undefined };
}

/** @param {Match} match */
export function takenBack(match) {
  const { choices, has_left } = match.takeover;
  return amended(match, has_left ? { has_left: false } : { choices: choices.slice(0, -1) });
}

/**
 * Whether two matches differ at most in the person's moves.
 * @param {Match} one
 * @param {Match} other
 */
export function isSameGame(one, other) {
  const start = (/** @type {Match} */ { settings, game, takeover }) => {
    return [toSend(settings), game, takeover.seat, takeover.after, takeover.luck];
  };
  return isSame(start(one), start(other));
}

/**
 * The heading of a game that is over.
 * @param {Playthrough} played
 * @param {number} seat
 * @param {string | undefined} fate What the game's page says of that seat.
 */
export function outcomeOf({ winners, is_cut_short }, seat, fate) {
  if (winners.includes(seat)) return "You won";
  return fate ?? (is_cut_short ? "The game was cut short" : "You did not win");
}
