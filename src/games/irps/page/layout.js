// A board and the characters as the settings hold them, and the changes that Draw makes to those.

import { asTyped, entriesOf, withAside, withValue } from "../../../web/page/settings/values.js";
import { RANKS, SUITS } from "./pieces.js";

/** @typedef {[lane: number, position: number]} Spot */

export const DECK = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
export const DRAWN = "random";

const LANES = 4;
/** The boards that are no longer played are put aside under this name, a line each, the latest last. */
const EARLIER = "earlier boards";
/** The cards that Shorter took are put aside under this name, by lane, the latest first. */
const CUT = "cut cards";

/** @param {string} card */
export function isAce(card) {
  return card.startsWith("A");
}

/**
 * The cards by lane. `null` if there is no list, or it is written in a way that only the server reads.
 * @param {string | undefined} typed
 */
export function cardsOf(typed) {
  const lanes = entriesOf(typed)?.map((lane) => lane.trim().toUpperCase().split(/\s+/)) ?? [];
  const isEven = lanes.length === LANES && lanes.every((lane) => lane.length === lanes[0].length);
  return isEven && lanes.flat().every((card) => DECK.includes(card)) ? lanes : null;
}

/** @param {string[][]} cards */
function typedCards(cards) {
  return asTyped(cards.map((lane) => lane.join(" ")));
}

/**
 * @param {Settings} settings
 * @param {string[][]} cards
 */
export function withBoard(settings, cards) {
  return withValue(withValue(settings, "path_length", null), "board", typedCards(cards));
}

/**
 * Each game deals its own board again, as long as this one. This one is put aside.
 * @param {Settings} settings
 * @param {string} usualLength The usual value of `path_length`.
 */
export function withoutBoard(settings, usualLength) {
  const { board } = settings.set;
  if (board === undefined) return settings;
  const length = String((cardsOf(board)?.[0].length ?? Number(usualLength) + 1) - 1);
  const dealt = withValue(withValue(settings, "board", null), "path_length", length === usualLength ? null : length);
  return withEarlierBoards(dealt, [...earlierBoards(settings), board]);
}

/** @param {Settings} settings */
export function earlierBoards(settings) {
  return settings.aside?.[EARLIER]?.split("\n") ?? [];
}

/**
 * @param {Settings} settings
 * @param {string[]} boards
 */
function withEarlierBoards(settings, boards) {
  return withAside(settings, EARLIER, [...new Set(boards)].join("\n") || null);
}

/**
 * Brings back the latest of the earlier boards. One that is in play goes behind the others, so each comes up in turn.
 * @param {Settings} settings
 */
export function withBoardBack(settings) {
  const boards = earlierBoards(settings);
  const latest = boards.pop() ?? null;
  if (settings.set.board) boards.unshift(settings.set.board);
  const back = withValue(withValue(settings, "path_length", null), "board", latest);
  return withEarlierBoards(back, boards);
}

/**
 * Puts a card on a spot. The card that lay there goes where this one was.
 * @param {string[][]} cards
 * @param {Spot} spot
 * @param {string} card
 */
export function swapped(cards, [lane, position], card) {
  const old = cards[lane][position];
  const moved = cards.map((row) => row.map((other) => (other === card ? old : other)));
  moved[lane][position] = card;
  return moved;
}

/**
 * Each lane loses the card before its ace. Those cards are put aside.
 * @param {Settings} settings
 * @param {string[][]} cards
 */
export function shortened(settings, cards) {
  const cutBefore = cardsOf(settings.aside?.[CUT]);
  const cut = cards.map((lane, index) => [lane[lane.length - 2], ...(cutBefore?.[index] ?? [])]);
  const shorter = cards.map((lane) => lane.toSpliced(-2, 1));
  return withAside(withBoard(settings, shorter), CUT, typedCards(cut));
}

/**
 * Each lane gets back the last card that it lost. If it lost none, or that one is on the board, it gets a spare one.
 * @param {Settings} settings
 * @param {string[][]} cards
 */
export function lengthened(settings, cards) {
  const cut = cardsOf(settings.aside?.[CUT]) ?? cards.map(() => []);
  const free = DECK.filter((card) => !isAce(card) && !cards.flat().includes(card));
  const returning = cut.map(([card]) => (free.includes(card) ? card : null));
  const spare = free.filter((card) => !returning.includes(card));
  const drawSpare = () => spare.splice(Math.floor(Math.random() * spare.length), 1)[0];
  const longer = cards.map((lane, index) => lane.toSpliced(-1, 0, returning[index] ?? drawSpare()));
  const stillCut = cut.map((lane) => lane.slice(1));
  return withAside(withBoard(settings, longer), CUT, stillCut[0].length > 0 ? typedCards(stillCut) : null);
}

/**
 * A character's pieces from the largest, such as `3B 2R 1B`; `null` if it is drawn, or is no character.
 * @param {string} typed
 */
export function piecesOf(typed) {
  const pieces = ["3", "2", "1"].map((size) => typed.toUpperCase().match(`${size}[BGRY]`)?.[0]);
  return pieces.every(Boolean) ? pieces.join(" ") : null;
}
