// One step of one game: the board, the players, the dice, and the story so far.

import { html, svg } from "../core/dom.js";
import { button } from "./controls.js";
import { gamePage } from "./game-page.js";
import { seatMark } from "./seats.js";

/** The story shows this many of the latest events, until it is asked for more. */
const EVENTS_AT_ONCE = 60;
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

/** @type {WeakMap<Playthrough, Scene[]>} */
const knownScenes = new WeakMap();

/** @param {Playthrough} played */
export function scenesOf(played) {
  const known = knownScenes.get(played);
  if (known) return known;
  /** @type {Scene[]} */
  const scenes = [];
  for (const step of played.steps) scenes.push(/** @type {Scene} */ (patched(scenes.at(-1), step.scene)));
  knownScenes.set(played, scenes);
  return scenes;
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

/**
 * @param {GameEvent} event
 * @param {Attributes} attributes
 */
export function eventLine(event, attributes = {}) {
  const mark = event.seat === null ? html("span", {}) : seatMark(event.seat);
  return html("li", attributes, mark, html("span", {}, event.text), dice(event));
}

/**
 * The events that led to a step are those from the first index up to the second.
 * @param {Playthrough} played
 * @param {number} step
 */
function eventsOf({ steps }, step) {
  return [steps[step - 1]?.events ?? 0, steps[step].events];
}

/**
 * @param {Playthrough} played
 * @param {number} step
 */
function isEnd({ steps, ending }, step) {
  return step === steps.length - 1 && ending !== null;
}

/**
 * The seats to mark: the winners, the one who must choose, or the one who has just moved.
 * @param {Playthrough} played
 * @param {number} step
 */
function activeSeats(played, step) {
  if (isEnd(played, step)) return played.winners;
  if (played.asked && step === played.steps.length - 1) return [played.asked.seat];
  const [from] = eventsOf(played, step);
  const mover = step > 0 ? played.events[from]?.seat : null;
  return typeof mover === "number" ? [mover] : [];
}

/**
 * @param {Playthrough} played
 * @param {number} step
 * @param {(seat: number) => Child} remark Stands beside a player's name.
 */
export function boardAndPlayers(played, step, remark = () => null) {
  const scene = scenesOf(played)[step];
  const active = activeSeats(played, step);
  const players = played.seats.map((name, seat) =>
    html(
      "li",
      { class: active.includes(seat) && "active" },
      html("div", { class: "row" }, seatMark(seat), html("b", {}, name), remark(seat)),
      gamePage.player(scene, seat),
    ),
  );
  return [
    html("div", { class: "board" }, gamePage.board(scene, played.events.slice(...eventsOf(played, step)))),
    html("ul", { class: "players", "aria-label": "Players" }, players),
  ];
}

/** What has happened in a game, the latest first, as far back as the user has asked. */
export class Story {
  #mostEvents = EVENTS_AT_ONCE;

  /** Call it when another game begins. */
  shorten() {
    this.#mostEvents = EVENTS_AT_ONCE;
  }

  /**
   * @param {Playthrough} played
   * @param {number} step
   */
  view(played, step) {
    const [from, to] = eventsOf(played, step);
    const earliest = Math.max(0, to - this.#mostEvents);
    const lines = [];
    for (let index = to - 1; index >= earliest; index--) {
      const event = played.events[index];
      if (index === to - 1 || event.round !== played.events[index + 1].round) {
        const heading = event.round ? `Round ${event.round}` : "Setting up";
        lines.push(html("li", { key: `round ${event.round}`, class: "round" }, heading));
      }
      lines.push(eventLine(event, { key: index, class: index >= from && "latest" }));
    }
    const showMore = button("Show earlier moves", () => (this.#mostEvents *= 3));
    return html(
      "ol",
      { class: "story", tabindex: 0, "aria-label": "What has happened, the latest first" },
      isEnd(played, step) && html("li", { class: "ending" }, played.ending),
      lines,
      earliest > 0 && html("li", { class: "earlier" }, showMore),
      to === 0 && html("li", {}, "Nothing has happened yet."),
    );
  }
}
