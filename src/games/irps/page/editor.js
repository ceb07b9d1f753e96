// Draw: lay out a board, and see the best play on it.

import { fill, html, svg } from "../../../web/page/core/dom.js";
import { problemSlot } from "../../../web/page/core/problems.js";
import { Latest } from "../../../web/page/core/server.js";
import { asTyped } from "../../../web/page/core/settings.js";
import { work } from "../../../web/page/core/work.js";
import { button, hint, labelled, menu, offer, panel, row } from "../../../web/page/parts/controls.js";
import { chartFigure, liveRun, tiles } from "../../../web/page/parts/live.js";
import { seatChoices } from "../../../web/page/parts/seats.js";
import { characterEditor } from "./characters.js";
import { CARD, RANKS, SUITS, cardName, cardTable, cornerOf, suitOf } from "./pieces.js";

/** @typedef {[lane: number, position: number]} Spot */

const ARROWS = { forward: "→", left: "↑", right: "↓" };
const DECK = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));

/** @param {import("../../../web/page/core/screen.js").Screen} screen */
export function boardEditor(screen) {
  const [dealer, solver] = [new Latest(), new Latest()];
  const [table, deck, state] = [
    html("div", { class: "board" }),
    html("div", { class: "deck" }),
    html("span", { class: "hint" }),
  ];
  /** @type {IrpsBoard | null} */
  let board = null;
  /** @type {Result["tables"] | null} */
  let solved = null;
  /** @type {Spot | null} */
  let chosen = null;
  let game = 0;
  const isFixed = () => Boolean(work.settings.set.board);
  const seat = menu([], "", () => draw());

  const lay = (/** @type {string[][]} */ cards) => {
    const { path_length: _, ...set } = work.settings.set;
    // At once, so that a quick second move builds on this one.
    if (board?.cards[0].length === cards[0].length) board = { ...board, cards };
    work.change({ set: { ...set, board: asTyped(cards.map((lane) => lane.join(" "))) } });
  };
  /** Puts a card on the chosen spot. The card that lay there goes where this one was. */
  const put = (/** @type {string} */ card) => {
    if (!board || !chosen) return;
    const [[lane, position], old] = [chosen, board.cards[chosen[0]][chosen[1]]];
    chosen = null;
    lay(
      board.cards.map((cards, index) =>
        cards.map((other, place) => (index === lane && place === position ? card : other === card ? old : other)),
      ),
    );
    draw();
  };
  const fits = (/** @type {string} */ card) =>
    Boolean(board && chosen && isAce(card) === isAce(board.cards[chosen[0]][chosen[1]]));
  const click = (/** @type {Spot} */ spot, /** @type {string} */ card) => {
    if (String(spot) !== String(chosen) && fits(card)) return put(card);
    chosen = String(spot) === String(chosen) ? null : spot;
    draw();
  };

  const draw = () => {
    if (!board) return;
    const { cards } = board;
    const own = (/** @type {string} */ name) =>
      (solved?.[name] ?? []).filter((line) => line.seat === Number(seat.value) + 1);
    /** @type {Parameters<typeof cardTable>[1]} */
    const decorate = (element, lane, position) => {
      const best = own("best_play").find((line) => line.lane === lane + 1 && line.position === position + 1);
      element.append(...bestPlay(best));
      makeButton(element, `${cards[lane][position]}, lane ${lane + 1}, position ${position + 1}`, () =>
        click([lane, position], cards[lane][position]),
      );
      element.setAttribute("aria-pressed", String(String(chosen) === String([lane, position])));
    };
    fill(table, cardTable(board, decorate, laneTurns(own("turns")[0], cards.length)));
    const pick = (/** @type {string} */ card) =>
      button(cardName(card), () => put(card), {
        class: `${suitOf(card).colour} ${cards.flat().includes(card) ? "laid" : ""}`,
        disabled: !fits(card),
        "aria-label": `Put ${card} there`,
      });
    fill(deck, DECK.map(pick));
    state.textContent = isFixed()
      ? "Every game is played on this board."
      : `Each game deals its own board. This is game ${game}'s.`;
    keepIt.textContent = isFixed() ? "Deal anew each game" : "Play on this board";
    [shorter.disabled, longer.disabled] = [cards[0].length <= 2, cards[0].length >= RANKS.length];
    characters.update(board.characters);
  };

  const update = () => {
    const { settings } = work;
    solved = null;
    const onProblem = () => (table.dataset.state = "stale");
    offer(seat, seatChoices(work.players));
    const onDeal = (/** @type {{steps: Playthrough}} */ { steps }) => {
      if (settings !== work.settings) return;
      board = /** @type {Scene<IrpsBoard>} */ (steps.steps[0].scene).board;
      if (chosen && chosen[1] >= board.cards[0].length) chosen = null;
      draw();
    };
    const onSolved = (/** @type {View} */ { result }) => {
      if (settings !== work.settings) return;
      [solved, table.dataset.state] = [result.tables, "finished"];
      draw();
    };
    // A game that waits for the first seat's first choice shows its deal.
    const takeover = { seat: 0, after: 0, luck: 0, choices: [] };
    dealer.ask({ settings, ask: { play: { game: String(game), takeover, odds: false } }, onAnswer: onDeal, onProblem });
    solver.ask({ settings, ask: { solve: { game } }, onAnswer: onSolved, onProblem });
  };
  const redeal = () => {
    game += 1;
    work.set("board", null);
    update();
  };
  const keepIt = button("Play on this board", () => (isFixed() ? work.set("board", null) : board && lay(board.cards)), {
    class: "primary",
  });
  const shorter = button("Shorter", () => board && lay(board.cards.map((lane) => lane.toSpliced(-2, 1))));
  const longer = button("Longer", () => board && lay(lengthened(board.cards)));
  const characters = characterEditor();
  screen.follow(["change"], update);

  const legend =
    "Click two cards to swap them, or one card and then the deck. A card shows its difficulty at the bottom, and in the " +
    "middle the best attempt from there, with the exact turns left for that seat alone.";
  const tools = row(
    keepIt,
    button("Deal another", redeal),
    shorter,
    longer,
    state,
    html("span", { class: "end" }, labelled("Best play for", seat)),
  );
  return html(
    "div",
    { class: "table" },
    html("div", {}, panel("The board", tools, table, problemSlot("set board"), hint(legend), deck), characters.element),
    html("div", {}, seatFigures(screen)),
  );
}

/** @param {string} card */
function isAce(card) {
  return card.startsWith("A");
}

/**
 * Each lane gains a card that is not on the board.
 * @param {string[][]} cards
 */
function lengthened(cards) {
  const spare = DECK.filter((card) => !isAce(card) && !cards.flat().includes(card));
  return cards.map((lane) => lane.toSpliced(-1, 0, ...spare.splice(Math.floor(Math.random() * spare.length), 1)));
}

/** @param {Value | undefined} turns */
function turnsText(turns) {
  return typeof turns === "number" ? turns.toFixed(turns < 100 ? 1 : 0) : "never";
}

/** @param {Record<string, Value> | undefined} best */
function bestPlay(best) {
  if (!best) return [];
  const [x, arrow] = [CARD.width / 2, ARROWS[/** @type {keyof typeof ARROWS} */ (best.attempt)] ?? "×"];
  return [
    svg("text", { class: best.attempt === "forward" ? "arrow" : "arrow aside", x, y: 42 }, arrow),
    svg("text", { class: "turns", x, y: 56 }, turnsText(best.turns)),
  ];
}

/**
 * Each lane's turns from its start, with the quickest marked.
 * @param {Record<string, Value> | undefined} ofSeat
 * @param {number} lanes
 */
function laneTurns(ofSeat, lanes) {
  if (!ofSeat) return null;
  const turns = Array.from({ length: lanes }, (_, lane) => ofSeat[`lane${lane + 1}`]);
  const quickest = Math.min(...turns.map((value) => (typeof value === "number" ? value : Infinity)));
  return turns.map((value, lane) => [
    svg(
      "text",
      { class: value === quickest ? "lane-turns quickest" : "lane-turns", x: 29, y: cornerOf(lane, 0)[1] + 49 },
      turnsText(value),
    ),
    svg("text", { class: "ruler", x: 29, y: cornerOf(lane, 0)[1] + 63 }, "turns"),
  ]);
}

/**
 * @param {SVGElement} element
 * @param {string} label
 * @param {() => void} press
 */
function makeButton(element, label, press) {
  for (const [name, value] of Object.entries({ role: "button", tabindex: "0", "aria-label": label }))
    element.setAttribute(name, value);
  element.addEventListener("click", press);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  });
}

/** @param {import("../../../web/page/core/screen.js").Screen} screen */
function seatFigures(screen) {
  const [headlines, charts] = [html("ul", { class: "tiles" }), html("div", { class: "charts" })];
  const show = (/** @type {Stage} */ stage) => {
    fill(headlines, tiles(stage, ["rounds", "seat_gap"]));
    fill(charts, stage.run.charts.slice(0, 2).map(chartFigure));
  };
  return liveRun(screen, [headlines, charts], show).element;
}
