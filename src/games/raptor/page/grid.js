// A map as rows of symbols, north first.

export const SCENERY = ".";
export const SMALLEST_SIDE = 2;
export const LARGEST_SIDE = 64;

/** @typedef {[column: number, row: number]} Square */

/** @param {string[]} rows */
export function mapText(rows) {
  return rows.map((symbols) => `${[...symbols].join(" ")}\n`).join("");
}

/** @param {string} plainText */
export function rowsOf(plainText) {
  return plainText.trim().replaceAll(" ", "").split("\n");
}

/**
 * The rows of a text that `mapText` could have written. Any other needs the server's reading, and gives `null`.
 * @param {string} text
 */
export function plainRows(text) {
  const rows = rowsOf(text);
  const isEven = rows.every((symbols) => symbols.length === rows[0].length && /^[.*+VM]+$/.test(symbols));
  const fits = [rows.length, rows[0].length].every((side) => SMALLEST_SIDE <= side && side <= LARGEST_SIDE);
  return isEven && fits && mapText(rows) === text ? rows : null;
}

/**
 * The south-west corner stays, since players start there.
 * @param {string[]} rows
 * @param {number} width
 * @param {number} height
 */
export function resized(rows, width, height) {
  const tall = [...Array(height).fill(""), ...rows].slice(-height);
  return tall.map((symbols) => symbols.padEnd(width, SCENERY).slice(0, width));
}

/**
 * One map laid over another at their south-west corners, and large enough for both.
 * @param {string[]} upper
 * @param {string[]} lower
 */
export function overlaid(upper, lower) {
  const width = Math.max(upper[0].length, lower[0].length);
  const height = Math.max(upper.length, lower.length);
  return resized(lower, width, height).map((symbols, row) => {
    const over = upper[row - (height - upper.length)] ?? "";
    return over + symbols.slice(over.length);
  });
}

/**
 * With `symbol` on every square of the straight line between two squares. Those off the map are passed over.
 * @param {string[]} rows
 * @param {Square} from
 * @param {Square} to
 * @param {string} symbol
 */
export function painted(rows, from, to, symbol) {
  const squares = rows.map((symbols) => [...symbols]);
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
  for (let step = 0; step <= steps; step++) {
    const column = Math.round(from[0] + ((to[0] - from[0]) * step) / steps);
    const row = Math.round(from[1] + ((to[1] - from[1]) * step) / steps);
    if (squares[row]?.[column] !== undefined) squares[row][column] = symbol;
  }
  return squares.map((symbols) => symbols.join(""));
}
