// One step of one game: the board, the players, the dice, and the story so far.

import { fill, html, svg } from "../core/dom.js";
import { gamePage } from "./game-page.js";
import { seatMark } from "./seats.js";

/** The story shows this many of the latest events. */
const MOST_EVENTS = 60;
/** By face: which of a die's nine places have a pip. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/**
 * The scene after a step's changes. What has not changed is shared.
 * @param {unknown} before
 * @param {unknown} changes
 * @returns {unknown}
 */
function patched(before, changes) {
  if (changes?.constructor !== Object || typeof before !== "object" || before === null) return changes;
  const after = /** @type {Record<string, unknown>} */ (Array.isArray(before) ? [...before] : { ...before });
  for (const [key, change] of Object.entries(changes)) after[key] = patched(after[key], change);
  return after;
}

/** @param {Playthrough} played */
export function scenesOf({ steps }) {
  /** @type {unknown} */
  let scene = null;
  return steps.map((step) => /** @type {Scene} */ (scene = patched(scene, step.scene)));
}

/** @param {number} face */
function die(face) {
  const pip = (/** @type {string} */ place) =>
    svg("circle", { cx: 8 + (+place % 3) * 7, cy: 8 + Math.floor(+place / 3) * 7, r: 2.6 });
  const shown = PIPS[face - 1] ? [...PIPS[face - 1]].map(pip) : null;
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 30 30" },
    svg("rect", { x: 1, y: 1, width: 28, height: 28, rx: 6 }),
    shown,
  );
}

/**
 * Six-sided dice are in `dice` and `rival_dice`, and any other roll in `roll`.
 * @param {GameEvent} event
 */
function dice({ details }) {
  const faces = (/** @type {unknown} */ list) =>
    String(list ?? "")
      .split(" ")
      .filter(Boolean)
      .map(Number)
      .map(die);
  return html(
    "span",
    { class: "dice", "aria-hidden": "true" },
    faces(details.dice),
    "rival_dice" in details && [html("small", {}, "against"), faces(details.rival_dice)],
    "roll" in details && html("span", { class: "die number" }, String(details.roll)),
  );
}

/** @param {GameEvent} event */
function eventLine(event) {
  return html("li", {}, seatMark(event.seat), html("span", {}, event.text), dice(event));
}

export function tabletop() {
  const board = html("div", { class: "board" });
  const players = html("ul", { class: "players", "aria-label": "Players" });
  const story = html("ol", { class: "story", tabindex: 0, "aria-label": "What has happened, the latest first" });

  /**
   * @param {Playthrough} played
   * @param {Scene} scene
   * @param {number} step
   * @param {(seat: number) => Child} remark Stands beside a player's name.
   */
  const show = ({ steps, events, seats, ending, winners, asked }, scene, step, remark) => {
    const [from, to] = [steps[step - 1]?.events ?? 0, steps[step].events];
    const isLast = step === steps.length - 1;
    const isOver = isLast && ending !== null;
    const active = isOver ? winners : isLast && asked ? [asked.seat] : step > 0 ? [events[from]?.seat] : [];
    const player = (/** @type {string} */ name, /** @type {number} */ seat) =>
      html(
        "li",
        { class: active.includes(seat) && "active" },
        html("div", { class: "row" }, seatMark(seat), html("b", {}, name), remark(seat)),
        gamePage.player(scene, seat),
      );
    const lines = events
      .slice(Math.max(0, to - MOST_EVENTS), to)
      .reverse()
      .flatMap((event, index, latestFirst) => {
        const line = eventLine(event);
        line.classList.toggle("latest", index < to - from);
        const heading = html("li", { class: "round" }, event.round ? `Round ${event.round}` : "Setting up");
        return event.round === latestFirst[index - 1]?.round ? [line] : [heading, line];
      });
    fill(board, gamePage.board(scene, events.slice(from, to)));
    fill(players, seats.map(player));
    fill(
      story,
      isOver && html("li", { class: "ending" }, ending),
      lines,
      !to && html("li", {}, "Nothing has happened yet."),
    );
  };
  return { board, players, story, show };
}
