// What the person is asked, or how the game ended for them.

import { html } from "../core/dom.js";
import { button, fold, hint, row, singleClick } from "../parts/controls.js";
import { gamePage } from "../parts/game-page.js";
import { eventLine, scenesOf } from "../parts/tabletop.js";
import { outcomeOf } from "./match.js";

/** @typedef {{choose: (option: string | null) => void, leave: () => void}} Moves */

/**
 * @param {Playthrough} played
 * @param {Asked} asked
 * @param {Reading[]} odds By option; empty until they are known.
 * @param {Moves} moves
 */
export function question(played, asked, odds, { choose, leave }) {
  const scene = scenesOf(played)[played.steps.length - 1];
  const options = asked.options.map((offered, index) => {
    const [label, note] = gamePage.option(asked.decision, offered, scene, asked.seat);
    const chance = odds[index];
    const content = [
      html("span", {}, html("b", {}, label), html("small", {}, note)),
      chance && html("span", { class: "odds" }, `wins ${chance.value}`, html("small", {}, chance.interval)),
    ];
    // The key lets the focus stay only on the same answer to the same question.
    const attributes = { key: `${asked.decision} ${offered.name}`, class: "option", "data-option": offered.name };
    return moveButton(content, () => choose(offered.name), attributes);
  });
  return [
    html("h2", {}, `Choose ${asked.meaning}`),
    options,
    odds.length > 0 && hint("Your chance to win, if your seat's strategy played on from there."),
    row(
      moveButton("Let the bot choose", () => choose(null)),
      moveButton("Let it finish", leave),
    ),
    fold("What a strategy would see", {}, html("div", { class: "scroll" }, featureTable(asked.options))),
  ];
}

/**
 * Neither a double click nor a key that is held down answers the next question too.
 * @param {Child} label
 * @param {() => void} move
 * @param {Attributes} attributes
 */
function moveButton(label, move, attributes = {}) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    event.repeat && event.key === "Enter" && event.preventDefault();
  return button(label, singleClick(move), { ...attributes, onkeydown });
}

/**
 * The others may play on long after the person's last turn, so that turn is told here too.
 * @param {Playthrough} played
 * @param {number} seat
 */
export function ending(played, seat) {
  const own = played.events.filter((event) => event.seat === seat);
  const lastTurn = own.filter(({ round }) => round === own.at(-1)?.round);
  const lines = lastTurn.map((event) => eventLine(event));
  return [
    html("h2", {}, outcomeOf(played, seat, gamePage.fate?.(played.events, seat))),
    html("p", {}, played.ending),
    lines.length > 0 && [
      hint(`Your last turn, in round ${lastTurn[0].round}:`),
      html("ol", { class: "last-turn" }, lines),
    ],
  ];
}

/** @param {Offer[]} options */
function featureTable(options) {
  const headings = options.map(({ name }) => html("th", { class: "n" }, name));
  const rows = Object.keys(options[0].features).map((name) => {
    const cells = options.map(({ features }) => html("td", { class: "n" }, featureText(features[name])));
    return html("tr", {}, html("td", {}, name), cells);
  });
  return html("table", {}, html("tr", {}, html("th", {}, "feature"), headings), rows);
}

/** @param {number | null} value JSON has no infinity. */
function featureText(value) {
  return value === null ? "∞" : String(Number(value.toPrecision(3)));
}
