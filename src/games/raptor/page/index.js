// raptor in the workbench.

import { html } from "../../../web/page/core/dom.js";
import { counted, percent } from "../../../web/page/core/words.js";
import { seatMark, seatToken } from "../../../web/page/parts/seats.js";
import { mapEditor } from "./editor.js";
import { legend, mapPicture, middleOf } from "./map.js";

/** By decision and option. */
const LABELS = {
  action: {
    collect: "Head for a point",
    visit: "Visit a site",
    explore: "Explore the fog",
    wander: "Wander at random",
    wait: "Stay put",
  },
  roll: { yes: "Roll", no: "Do not roll" },
  take: { yes: "Take the point", no: "Leave it" },
  concede: { yes: "Concede", no: "Play on" },
  scout: { yes: "Take the step that reveals most", no: "Take the straightest step" },
};

/** @param {Scene<RaptorBoard>} scene */
function track({ board, players }) {
  const fates = board.explorers.map(({ fate }) => fate);
  /** @type {(label: string, holds: (seat: number) => boolean, kind?: string) => Child} */
  const box = (label, holds, kind) =>
    html(
      "li",
      { class: kind },
      html("small", {}, label),
      players.map((_, seat) => holds(seat) && seatMark(seat)),
    );
  const square = (/** @type {number} */ number) =>
    box(String(number), (seat) => fates[seat] === "playing" && players[seat].square === number);
  return html(
    "ol",
    { class: "track", "aria-label": "The track" },
    box("eaten", (seat) => fates[seat] === "eaten", "eaten"),
    Array.from({ length: board.squares }, (_, index) => square(index + 1)),
    box("passed", (seat) => fates[seat] === "passed", "passed"),
  );
}

/** @type {GamePage<RaptorBoard>} */
export const page = {
  board(scene) {
    const { rows } = scene.board;
    const onMap = scene.players
      .map((facts, seat) => ({ x: facts.x, y: facts.y, seat }))
      .filter(({ seat }) => scene.players[seat].playing);
    const tokens = onMap.map(({ x, y, seat }) => {
      const crowd = onMap.filter((other) => other.x === x && other.y === y).map((other) => other.seat);
      const [[across, down], turn] = [
        middleOf(x - 1, rows.length - y),
        (2 * Math.PI * crowd.indexOf(seat)) / crowd.length,
      ];
      const apart = crowd.length > 1 ? 7 : 0;
      return seatToken(seat, [across - apart * Math.cos(turn), down - apart * Math.sin(turn)], apart ? 8 : 10.5);
    });
    const map = mapPicture(rows, tokens);
    map.setAttribute("role", "img");
    map.setAttribute("aria-label", "The map, as far as it has been revealed");
    return html("div", {}, track(scene), map, legend());
  },

  player({ board, players }, seat) {
    const [{ points, lives, delay }, { fate, limit }] = [players[seat], board.explorers[seat]];
    const state =
      fate === "playing"
        ? [`a roll is safe up to ${limit}`, lives > 1 && `${lives} lives`, delay > 0 && "held up"]
        : [fate];
    return html(
      "small",
      {},
      html("b", {}, counted(points, "point")),
      html("div", {}, state.filter(Boolean).join(", ")),
    );
  },

  option(decision, { name, features }) {
    const label = /** @type {Record<string, Record<string, string>>} */ (LABELS)[decision]?.[name] ?? name;
    if (decision === "roll" && name === "yes")
      return [label, `it fails ${percent(features.death_chance ?? 0)} of the time`];
    const hasTarget = decision === "action" && name !== "wander" && name !== "wait";
    return [label, hasTarget ? (features.distance ? `${counted(features.distance, "step")} away` : "here") : ""];
  },

  editor: mapEditor,

  unaskedInFormat1: ["scout"],
};
