// The exact best play on a board, drawn onto its cards.

import { svg } from "../../../web/page/core/dom.js";
import { CARD, cornerOf } from "./pieces.js";

/** @type {Record<string, string>} */
const ARROWS = { forward: "→", left: "↑", right: "↓" };

/** @param {Value | undefined} turns */
function turnsText(turns) {
  return typeof turns === "number" ? turns.toFixed(turns < 100 ? 1 : 0) : "never";
}

/** @param {Record<string, Value> | undefined} best A row of the table `best_play`. */
export function bestAttempt(best) {
  if (!best) return null;
  const x = CARD.width / 2;
  const arrow = ARROWS[String(best.attempt)] ?? "×";
  return [
    svg("text", { class: best.attempt === "forward" ? "arrow" : "arrow aside", x, y: 42 }, arrow),
    svg("text", { class: "turns", x, y: 56 }, turnsText(best.turns)),
  ];
}

/**
 * Each lane's turns from its start, with the quickest marked.
 * @param {Record<string, Value> | undefined} ofSeat A row of the table `turns`.
 * @param {number} lanes
 */
export function laneTurns(ofSeat, lanes) {
  if (!ofSeat) return null;
  const turns = Array.from({ length: lanes }, (_, lane) => ofSeat[`lane${lane + 1}`]);
  const quickest = Math.min(...turns.map((value) => (typeof value === "number" ? value : Infinity)));
  return turns.map((value, lane) => {
    const [, top] = cornerOf(lane, 0);
    const kind = value === quickest ? "lane-turns quickest" : "lane-turns";
    return [
      svg("text", { class: kind, x: 29, y: top + 49 }, turnsText(value)),
      svg("text", { class: "ruler", x: 29, y: top + 63 }, "turns"),
    ];
  });
}
