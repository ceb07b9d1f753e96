// Each seat's mark. Its colour is that of the seat's line in a chart.

import { html, svg } from "../core/dom.js";

/** @param {number} seat From 0. */
export function seatMark(seat) {
  return html("span", { class: `mark seat-${seat + 1}`, "aria-hidden": "true" }, String(seat + 1));
}

/**
 * The same on a drawn board.
 * @param {number} seat
 * @param {[x: number, y: number]} centre
 * @param {number} radius
 */
export function seatToken(seat, [x, y], radius) {
  return svg(
    "g",
    { class: `token seat-${seat + 1}`, transform: `translate(${x} ${y}) scale(${radius / 10})` },
    svg("circle", { r: 10 }),
    svg("text", { y: 4.3 }, String(seat + 1)),
  );
}

/**
 * For a menu. The values count from 0.
 * @param {string[]} players
 * @returns {import("./controls.js").Choice[]}
 */
export function seatChoices(players) {
  return players.map((_, seat) => [String(seat), `seat ${seat + 1}`]);
}
