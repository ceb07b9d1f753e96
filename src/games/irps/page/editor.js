// Draw: lay out a board, and see the best play on it.

import { html } from "../../../web/page/core/dom.js";
import { keyNamed } from "../../../web/page/core/game.js";
import { Inquiry } from "../../../web/page/core/inquiry.js";
import { players, store, valueOf } from "../../../web/page/core/work.js";
import { smallChart } from "../../../web/page/parts/charts.js";
import { button, hint, labelled, menu, panel, row, singleClick } from "../../../web/page/parts/controls.js";
import { liveRun, tiles } from "../../../web/page/parts/live.js";
import { problemOf, troubleOf } from "../../../web/page/parts/problems.js";
import { seatChoices } from "../../../web/page/parts/seats.js";
import { bestAttempt, laneTurns } from "./best-play.js";
import { characterEditor } from "./characters.js";
import { DECK, cardsOf, earlierBoards, isAce, lengthened, shortened, swapped } from "./layout.js";
import { withBoard, withBoardBack, withoutBoard } from "./layout.js";
import { RANKS, cardName, cardTable, suitOf } from "./pieces.js";

/** @typedef {import("./layout.js").Spot} Spot */

const LEGEND =
  "Click two cards to swap them, or one card and then the deck. A card shows its difficulty at the bottom, and in the " +
  "middle the best attempt from there, with the exact turns left for that seat alone, without any opening dice.";
/** @type {Record<string, string>} */
const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };

/** @type {Inquiry<{steps: Playthrough}>} */
const deal = new Inquiry();
/** @type {Inquiry<View>} */
const solution = new Inquiry();
/** @type {Inquiry<Stage>} */
const run = new Inquiry();

/** The number of the game whose deal is on show. */
let game = 0;
/** The seat whose best play is on show. */
let seat = 0;
/** The card that has been clicked first. @type {Spot | null} */
let chosen = null;

export function boardEditor() {
  // A game that waits for the first seat's first choice shows its deal.
  const takeover = { seat: 0, after: 0, luck: 0, choices: [] };
  deal.follow(store.settings, { play: { game: String(game), takeover, odds: false } });
  solution.follow(store.settings, { solve: { game } });
  seat = Math.min(seat, players().length - 1);
  const cards = shownCards();
  if (chosen && !cards?.[chosen[0]][chosen[1]]) chosen = null;

  const board = panel(
    "The board",
    cards && [tools(cards), boardNote(), table(cards)],
    problemOf("set board"),
    troubleOf(solution),
    cards && [hint(LEGEND), deck(cards)],
  );
  const characters = dealtBoard() && characterEditor(dealtBoard()?.characters ?? []);
  return html("div", { class: "table" }, html("div", {}, board, characters), html("div", {}, figures()));
}

function figures() {
  const content = (/** @type {Stage} */ stage) => [
    tiles(stage, ["rounds", "seat_gap"]),
    html("div", { class: "charts" }, stage.run.charts.slice(0, 2).map(smallChart)),
  ];
  return liveRun(run, content, { toPlay: (settings) => ({ ...settings, goals: [] }) });
}

function dealtBoard() {
  return /** @type {Scene<IrpsBoard> | undefined} */ (deal.held?.answer.steps.steps[0].scene)?.board;
}

function isFixed() {
  return Object.hasOwn(store.settings.set, "board");
}

/** A fixed board is read from the settings, so that a quick second move builds on the first. */
function shownCards() {
  return cardsOf(store.settings.set.board) ?? dealtBoard()?.cards;
}

/** @param {(settings: Settings, cards: string[][]) => Settings} edit */
function editBoard(edit) {
  const cards = shownCards();
  if (cards) store.change(edit(store.settings, cards), { control: "set board" });
}

function dealAnew() {
  editBoard((settings) => withoutBoard(settings, keyNamed("path_length").usual));
}

function dealAnother() {
  game += 1;
  dealAnew();
}

/** @param {string[][]} cards */
function tools(cards) {
  const fixOrFree = singleClick(() => (isFixed() ? dealAnew() : editBoard(withBoard)));
  const seatMenu = menu(seatChoices(players()), String(seat), (choice) => (seat = Number(choice)));
  return row(
    button(isFixed() ? "Deal anew each game" : "Play on this board", fixOrFree, { class: "primary" }),
    button("Deal another", dealAnother),
    button("Shorter", () => editBoard(shortened), { disabled: cards[0].length <= 2 }),
    button("Longer", () => editBoard(lengthened), { disabled: cards[0].length >= RANKS.length }),
    html("span", { class: "end" }, labelled("Best play for", seatMenu)),
  );
}

function boardNote() {
  const note = isFixed()
    ? "Every game is played on this board. "
    : `Each game deals its own board. This is game ${game}'s. `;
  const back = button("Back to an earlier board", () => editBoard(withBoardBack), { class: "link" });
  return hint(note, earlierBoards(store.settings).length > 0 && back);
}

/** @param {string} card */
function difficultyOf(card) {
  const rank = card.slice(0, -1);
  return valueOf(keyNamed(`difficulty.${RANK_NAMES[rank] ?? rank}`));
}

/** @param {string[][]} cards */
function table(cards) {
  const ofSeat = (/** @type {string} */ name) =>
    (solution.answer?.result.tables[name] ?? []).filter((line) => line.seat === seat + 1);
  const bestPlay = ofSeat("best_play");
  /** @type {import("./pieces.js").Decorate} */
  const decorate = (lane, position) => ({
    attributes: asButton([lane, position], cards[lane][position]),
    marks: bestAttempt(bestPlay.find((line) => line.lane === lane + 1 && line.position === position + 1)),
  });
  const difficulties = cards.map((lane) => lane.map(difficultyOf));
  const picture = cardTable({ cards, difficulties }, decorate, laneTurns(ofSeat("turns")[0], cards.length));
  const state = cardsOf(store.settings.set.board) ? "finished" : deal.state;
  return html("div", { class: "board", "data-state": state }, picture);
}

/**
 * @param {Spot} spot
 * @param {string} card
 */
function asButton(spot, card) {
  const isChosen = () => String(spot) === String(chosen);
  const press = () => {
    if (!isChosen() && fits(card)) put(card);
    else chosen = isChosen() ? null : spot;
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
  const label = `${card}, lane ${spot[0] + 1}, position ${spot[1] + 1}`;
  const aria = { role: "button", "aria-label": label, "aria-pressed": String(isChosen()) };
  return { ...aria, tabindex: 0, onclick: press, onkeydown };
}

/**
 * Whether a card may go onto the chosen spot. Only an ace takes an ace's place.
 * @param {string} card
 */
function fits(card) {
  const there = chosen && shownCards()?.[chosen[0]][chosen[1]];
  return there ? isAce(card) === isAce(there) : false;
}

/** @param {string} card */
function put(card) {
  const spot = chosen;
  chosen = null;
  if (spot) editBoard((settings, cards) => withBoard(settings, swapped(cards, spot, card)));
}

/** @param {string[][]} cards */
function deck(cards) {
  const laid = cards.flat();
  const buttons = DECK.map((card) =>
    button(cardName(card), () => put(card), {
      class: `${suitOf(card).colour} ${laid.includes(card) ? "laid" : ""}`,
      disabled: !fits(card),
      "aria-label": `Put ${card} there`,
    }),
  );
  return html("div", { class: "deck" }, buttons);
}
