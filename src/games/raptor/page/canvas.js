// A map that can be painted, with a pointer or with the keyboard.

import { html, svg } from "../../../web/page/core/dom.js";
import { button, controlOf, row } from "../../../web/page/parts/controls.js";
import { SCENERY, painted } from "./grid.js";
import { SIDE, THINGS, icon, mapPicture } from "./map.js";
import { Zoom } from "./zoom.js";

/** @typedef {import("./grid.js").Square} Square */
/** Changes the rows as they are at that moment. @typedef {(edit: (rows: string[]) => string[], gesture?: object) => void} Paint */

/** @type {Record<string, Square>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In place of a brush: a finger scrolls an enlarged map, and paints nothing. */
const NO_BRUSH = "";
const LABEL = "The map. Arrow keys move, and the space bar paints";

const zoom = new Zoom();
let brush = "*";
/** @type {Square} */
let cursor = [0, 0];
/** The drag in progress, with what it paints and where it has got to. @type {{symbol: string, at: Square} | null} */
let stroke = null;

/**
 * @param {string[]} rows
 * @param {number[]} startArea Its columns and rows.
 * @param {Paint} paint
 */
export function mapCanvas(rows, startArea, paint) {
  if (!isOnMap(rows, cursor)) cursor = [0, 0];
  if (zoom.factor === 1 && brush === NO_BRUSH) brush = "*";
  const [width, height] = [Math.min(startArea[0], rows[0].length) * SIDE, Math.min(startArea[1], rows.length) * SIDE];
  const area = svg("rect", { class: "start", y: rows.length * SIDE - height, width, height });
  const attributes = {
    class: brush === NO_BRUSH ? "canvas" : "canvas painting",
    tabindex: 0,
    role: "application",
    "aria-label": LABEL,
    onpointerdown: (/** @type {PointerEvent} */ event) => beginStroke(event, rows, paint),
    onpointermove: stroke !== null && ((/** @type {PointerEvent} */ event) => continueStroke(event, rows, paint)),
    onlostpointercapture: () => (stroke = null),
    onkeydown: (/** @type {KeyboardEvent} */ event) => takeKey(event, rows, paint),
  };
  const surface = html("div", attributes, mapPicture(rows, area, caret()));
  return [row(brushes(), zoom.buttons()), zoom.window(surface), spokenPlace(rows)];
}

/**
 * @param {string[]} rows
 * @param {Square} square
 */
function isOnMap(rows, [column, row]) {
  return rows[row]?.[column] !== undefined;
}

/**
 * Painting a thing over itself rubs it out.
 * @param {string[]} rows
 */
function symbolForCursor(rows) {
  const here = rows[cursor[1]][cursor[0]];
  if (brush === NO_BRUSH) return here;
  return here === brush ? SCENERY : brush;
}

/**
 * @param {PointerEvent} event
 * @returns {Square}
 */
function squareUnder(event) {
  const toMap = controlOf(event).querySelector("svg")?.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toMap);
  return [Math.floor(x / SIDE), Math.floor(y / SIDE)];
}

/**
 * @param {PointerEvent} event
 * @param {string[]} rows
 * @param {Paint} paint
 */
function beginStroke(event, rows, paint) {
  const square = squareUnder(event);
  if (event.button !== 0 || brush === NO_BRUSH || !isOnMap(rows, square)) return;
  controlOf(event).setPointerCapture(event.pointerId);
  cursor = square;
  stroke = { symbol: symbolForCursor(rows), at: square };
  continueStroke(event, rows, paint);
}

/**
 * A quick hand passes several squares between two events, so the line between them is painted.
 * @param {PointerEvent} event
 * @param {string[]} rows
 * @param {Paint} paint
 */
function continueStroke(event, rows, paint) {
  if (!stroke) return;
  const { symbol, at: from } = stroke;
  const to = squareUnder(event);
  stroke.at = to;
  if (isOnMap(rows, to)) cursor = to;
  paint((now) => painted(now, from, to, symbol), stroke);
}

/**
 * @param {KeyboardEvent} event
 * @param {string[]} rows
 * @param {Paint} paint
 */
function takeKey(event, rows, paint) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = STEPS[event.key];
  const symbol = symbolOfKey(event.key, rows);
  if (!step && !symbol) return;
  event.preventDefault();
  if (symbol) return paint((now) => painted(now, cursor, cursor, symbol));
  /** @type {Square} */
  const next = [cursor[0] + step[0], cursor[1] + step[1]];
  if (isOnMap(rows, next)) cursor = next;
}

/**
 * @param {string} key
 * @param {string[]} rows
 */
function symbolOfKey(key, rows) {
  if (key === " " || key === "Enter") return symbolForCursor(rows);
  if ([SCENERY, "Delete", "Backspace"].includes(key)) return SCENERY;
  return Object.hasOwn(THINGS, key.toUpperCase()) ? key.toUpperCase() : null;
}

/** It is a new element on each square, and an enlarged map scrolls to it as the keyboard moves it. */
function caret() {
  const ondrawn = (/** @type {Element} */ caret) => {
    const isByKeyboard = !stroke && caret.closest(".canvas") === document.activeElement;
    if (isByKeyboard) caret.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const [x, y] = cursor.map((index) => index * SIDE);
  return svg("rect", { key: String(cursor), class: "caret", x, y, width: SIDE, height: SIDE, ondrawn });
}

function brushes() {
  const things = Object.entries(THINGS).map(([symbol, { name, meaning }]) => {
    return brushButton(symbol, [icon(symbol), name], meaning);
  });
  return [things, brushButton(SCENERY, "rub out"), zoom.factor > 1 && brushButton(NO_BRUSH, "scroll")];
}

/**
 * @param {string} symbol
 * @param {Child} label
 * @param {string} [title]
 */
function brushButton(symbol, label, title) {
  return button(label, () => (brush = symbol), { "aria-pressed": String(symbol === brush), title });
}

/** @param {string[]} rows */
function spokenPlace(rows) {
  const [column, row] = cursor;
  const here = THINGS[/** @type {keyof typeof THINGS} */ (rows[row][column])]?.name ?? "empty";
  const words = `${column + 1} from the west, ${rows.length - row} from the south: ${here}`;
  return html("span", { class: "unseen", role: "status" }, words);
}
