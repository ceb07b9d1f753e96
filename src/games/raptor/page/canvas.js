// A map that can be painted, with a pointer or with the keyboard.

import { fill, html, svg } from "../../../web/page/core/dom.js";
import { button, row } from "../../../web/page/parts/controls.js";
import { SIDE, THINGS, icon, mapPicture } from "./map.js";

const SCENERY = ".";
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {(rows: string[]) => void} onPaint */
export function mapCanvas(onPaint) {
  /** @type {string[]} */
  let rows = [];
  let [start, cursor, brush] = [[0, 0], [0, 0], "*"];
  /** What the stroke in progress paints. @type {string | null} */
  let stroke = null;

  const paint = (/** @type {string} */ symbol) => {
    const [column, row] = cursor;
    if (rows[row][column] !== symbol) onPaint(rows.with(row, [...rows[row]].with(column, symbol).join("")));
  };
  /** Painting a thing over itself rubs it out. */
  const toggled = () => (rows[cursor[1]][cursor[0]] === brush ? SCENERY : brush);
  const moveTo = (/** @type {number} */ column, /** @type {number} */ row) => {
    const isOnMap = rows[row]?.[column] !== undefined;
    if (isOnMap) cursor = [column, row];
    return isOnMap;
  };
  const follow = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      surface.querySelector("svg")?.getScreenCTM()?.inverse(),
    );
    return moveTo(Math.floor(x / SIDE), Math.floor(y / SIDE));
  };
  const onpointerdown = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0 || !follow(event)) return;
    surface.setPointerCapture(event.pointerId);
    paint((stroke = toggled()));
  };
  const onpointermove = (/** @type {PointerEvent} */ event) => stroke && follow(event) && paint(stroke);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [step, typed] = [STEPS[event.key], event.key.toUpperCase()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) moveTo(cursor[0] + step[0], cursor[1] + step[1]);
    else if (event.key === " " || event.key === "Enter") paint(toggled());
    else if (Object.hasOwn(THINGS, typed)) paint(typed);
    else if ([SCENERY, "Delete", "Backspace"].includes(event.key)) paint(SCENERY);
    else return;
    event.preventDefault();
    draw();
  };
  const label = "The map. Arrow keys move, and the space bar paints";
  const handlers = { onpointerdown, onpointermove, onkeydown, onlostpointercapture: () => (stroke = null) };
  const surface = html("div", { class: "canvas", tabindex: 0, role: "application", "aria-label": label, ...handlers });
  const [brushes, spoken] = [row(), html("span", { class: "unseen", role: "status" })];

  const draw = () => {
    const [[column, row], [width, height]] = [cursor, start.map((squares) => squares * SIDE)];
    const area = svg("rect", { class: "start", y: rows.length * SIDE - height, width, height });
    fill(
      surface,
      mapPicture(
        rows,
        area,
        svg("rect", { class: "caret", x: column * SIDE, y: row * SIDE, width: SIDE, height: SIDE }),
      ),
    );
    const here = THINGS[/** @type {keyof typeof THINGS} */ (rows[row][column])]?.name ?? "empty";
    spoken.textContent = `${column + 1} from the west, ${rows.length - row} from the south: ${here}`;
  };
  const pick = (/** @type {string} */ chosen) => {
    brush = chosen;
    const all = Object.entries({ ...THINGS, [SCENERY]: { name: "rub out", meaning: "" } });
    const choice = (/** @type {(typeof all)[number]} */ [symbol, { name, meaning }]) =>
      button([symbol !== SCENERY && icon(symbol), name], () => pick(symbol), {
        "aria-pressed": String(symbol === brush),
        title: meaning,
      });
    fill(brushes, all.map(choice));
  };
  pick(brush);
  return {
    element: html("div", {}, brushes, surface, spoken),
    /** @type {(shown: string[], startArea: number[]) => void} */
    show(shown, startArea) {
      [rows, start] = [shown, startArea];
      if (!moveTo(cursor[0], cursor[1])) cursor = [0, 0];
      draw();
    },
  };
}
