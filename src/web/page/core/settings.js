// Settings as plain values.

/**
 * @param {string} game
 * @returns {Settings}
 */
export function asWritten(game) {
  return { game, players: [], set: {}, goals: [], across: [], seed: "", games: "", rotate: false, files: {} };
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

/**
 * A value as it would be typed.
 * @param {Value | undefined} value
 * @returns {string}
 */
export function asTyped(value) {
  if (!Array.isArray(value)) return String(value ?? "");
  return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
}

/** @param {string} player A bundled strategy's name, or a file's. */
export function strategyName(player) {
  return player.replace(/\.toml$/i, "");
}

/**
 * The entries of a typed value, if it is a plain list.
 * @param {string} typed
 * @returns {Value[] | null}
 */
export function asList(typed) {
  try {
    const value = JSON.parse(typed);
    return Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}
