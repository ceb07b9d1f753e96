// Cards and pyramids, and the table that they lie on.

import { svg } from "../../../web/page/core/dom.js";

/** By letter: a suit's sign, its colour's letter, and that colour's name. */
export const SUITS = {
  S: { sign: "♠", piece: "B", colour: "blue" },
  C: { sign: "♣", piece: "G", colour: "green" },
  H: { sign: "♥", piece: "R", colour: "red" },
  D: { sign: "♦", piece: "Y", colour: "yellow" },
};
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

export const CARD = { width: 54, height: 78 };
const [GAP, LEFT, TOP] = [8, 62, 20];

/** @param {string} card Such as `10H`. */
export function suitOf(card) {
  return SUITS[/** @type {keyof typeof SUITS} */ (card.slice(-1))];
}

/** @param {string} card */
export function cardName(card) {
  return card.slice(0, -1) + suitOf(card).sign;
}

/**
 * The top left corner of a card. Both count from 0.
 * @param {number} lane
 * @param {number} position
 * @returns {[number, number]}
 */
export function cornerOf(lane, position) {
  return [LEFT + position * (CARD.width + GAP), TOP + lane * (CARD.height + GAP)];
}

/** What a card gets beyond its face. @typedef {(lane: number, position: number) => {attributes?: Attributes, marks?: Child}} Decorate */

/**
 * @param {{cards: string[][], difficulties: (number | string)[][]}} board
 * @param {Decorate} decorate
 * @param {Child[]} above
 */
export function cardTable({ cards, difficulties }, decorate, ...above) {
  const card = (/** @type {number} */ lane, /** @type {number} */ position) => {
    const name = cards[lane][position];
    const { attributes, marks } = decorate(lane, position);
    return svg(
      "g",
      {
        ...attributes,
        class: `playing-card ${suitOf(name).colour} ${attributes?.class || ""}`,
        transform: `translate(${cornerOf(lane, position)})`,
      },
      svg("rect", { ...CARD, rx: 6 }),
      svg("text", { class: "rank", x: 6, y: 19 }, cardName(name)),
      svg("text", { class: "difficulty", x: CARD.width - 6, y: CARD.height - 7 }, String(difficulties[lane][position])),
      marks,
    );
  };
  const [width, height] = cornerOf(cards.length, cards[0].length);
  return svg(
    "svg",
    {
      class: "card-table",
      viewBox: `0 0 ${width} ${height}`,
      style: `min-width: ${0.7 * width}px; max-width: ${1.3 * width}px`,
    },
    cards[0].map((_, position) =>
      svg("text", { class: "ruler", x: cornerOf(0, position)[0] + CARD.width / 2, y: 13 }, String(position + 1)),
    ),
    cards.map((row, lane) => [
      svg("text", { class: "ruler", x: LEFT / 2 - 2, y: cornerOf(lane, 0)[1] + 30 }, `lane ${lane + 1}`),
      row.map((_, position) => card(lane, position)),
    ]),
    above,
  );
}

/** @param {string} character Such as `3B 2R 1B`. */
export function pyramids(character) {
  let left = 1;
  const pyramid = (/** @type {string} */ piece) => {
    const [pips, suit] = [Number(piece[0]), Object.values(SUITS).find((suit) => suit.piece === piece[1])];
    const [x, width, height] = [left, 10 + 5 * pips, 12 + 7 * pips];
    left += width + 2;
    const pip = (/** @type {number} */ index) =>
      svg("circle", { cx: x + width / 2 + 4.4 * (index - (pips - 1) / 2), cy: 30.5, r: 1.5 });
    const dots = Array.from({ length: pips }, (_, index) => pip(index));
    return svg("g", { class: suit?.colour }, svg("path", { d: `M${x} 34h${width}l${-width / 2} ${-height}z` }), dots);
  };
  return svg(
    "svg",
    { class: "pyramids", viewBox: "0 0 68 35", role: "img", "aria-label": character },
    character.split(" ").map(pyramid),
  );
}
