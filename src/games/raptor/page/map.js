// The map, drawn from rows of symbols.

import { html, svg } from "../../../web/page/core/dom.js";

export const SIDE = 24;
const RULER = 22;

/** By symbol: a name, and a shape around the middle of a square. */
export const THINGS = {
  "*": { name: "cache", meaning: "one point, for the first to take it", path: "M0-8 7-1 0 8-7-1z" },
  "+": {
    name: "spring",
    meaning: "one point for each player",
    path: "M0-9C3-4 6.5-1 6.5 2.5A6.5 6.5 0 0 1-6.5 2.5C-6.5-1-3-4 0-9z",
  },
  V: { name: "site", meaning: "people, who may reward a visit", path: "M0-8 9 0H6V8H2V2H-2V8H-6V0H-9z" },
  M: {
    name: "monster",
    meaning: "delays whoever steps onto it",
    path: "M-8-8-3-4H3L8-8V3L4 8 2 4 0 8-2 4-4 8-8 3zM-5-1v2h3v-2zM2-1v2h3v-2z",
  },
};
/** A site in the fog, a spent site and a spent spring. */
const VARIANTS = { S: "V", v: "V", "-": "+" };

/**
 * @param {string} symbol
 * @param {[number, number]} centre
 */
function thing(symbol, centre) {
  const plain = VARIANTS[/** @type {keyof typeof VARIANTS} */ (symbol)] ?? symbol;
  const shape = THINGS[/** @type {keyof typeof THINGS} */ (plain)];
  const isSpent = symbol === "v" || symbol === "-";
  return (
    shape &&
    svg("path", {
      key: String(centre),
      class: `thing ${shape.name} ${isSpent ? "spent" : ""}`,
      d: shape.path,
      transform: `translate(${centre})`,
    })
  );
}

/** @param {string} symbol */
export function icon(symbol) {
  return svg("svg", { class: "icon", viewBox: "-11 -11 22 22", "aria-hidden": "true" }, thing(symbol, [0, 0]));
}

export function legend() {
  const entry = (/** @type {[string, {name: string, meaning: string}]} */ [symbol, { name, meaning }]) =>
    html("span", { title: meaning }, icon(symbol), name);
  return Object.entries(THINGS).map(entry);
}

/**
 * The middle of a square. Rows count from 0 in the north.
 * @param {number} column
 * @param {number} row
 * @returns {[number, number]}
 */
export function middleOf(column, row) {
  return [(column + 0.5) * SIDE, (row + 0.5) * SIDE];
}

/**
 * @param {string[]} rows
 * @param {Child[]} above
 */
export function mapPicture(rows, ...above) {
  const [width, height] = [rows[0].length * SIDE, rows.length * SIDE];
  const squares = rows.flatMap((symbols, row) => [...symbols].map((symbol, column) => ({ symbol, column, row })));
  const things = squares.filter(({ symbol }) => !".?".includes(symbol));
  const fog = squares
    .filter(({ symbol }) => "?S".includes(symbol))
    .map(({ column, row }) => `M${column * SIDE} ${row * SIDE}h${SIDE}v${SIDE}h-${SIDE}z`);
  const lines = [
    ...[...rows[0]].map((_, column) => `M${column * SIDE} 0V${height}`),
    ...rows.map((_, row) => `M0 ${row * SIDE}H${width}`),
  ];
  const isNumbered = (/** @type {number} */ number) => number === 1 || number % 5 === 0;
  return svg(
    "svg",
    {
      class: "map",
      viewBox: `${-RULER} -2 ${width + RULER + 2} ${height + RULER}`,
      style: `max-width: calc(${2 * (width + RULER)}px * var(--zoom))`,
    },
    svg("rect", { class: "ground", width, height }),
    svg("path", { class: "fog", d: fog.join("") }),
    svg("path", { class: "lines", d: lines.join("") }),
    [...rows[0]].map(
      (_, column) =>
        isNumbered(column + 1) &&
        svg("text", { class: "ruler", x: middleOf(column, 0)[0], y: height + 15 }, String(column + 1)),
    ),
    rows.map(
      (_, row) =>
        isNumbered(rows.length - row) &&
        svg("text", { class: "ruler", x: -11, y: middleOf(0, row)[1] + 4 }, String(rows.length - row)),
    ),
    things.map(({ symbol, column, row }) => thing(symbol, middleOf(column, row))),
    above,
  );
}
