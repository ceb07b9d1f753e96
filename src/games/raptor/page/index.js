// raptor in the workbench.

import { html } from "../../../web/page/core/dom.js";
import { game } from "../../../web/page/core/game.js";
import { counted, percent } from "../../../web/page/core/words.js";
import { seatMark, seatToken } from "../../../web/page/parts/seats.js";
import { mapEditor } from "./editor.js";
import { withFittingStart } from "./map-list.js";
import { legend, mapPicture, middleOf } from "./map.js";
import { Zoom } from "./zoom.js";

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

const DANGER = "death die dies dead deadly kill eaten raptor danger risk survive chance";

const zoom = new Zoom();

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
    const label = "The map, as far as it has been revealed";
    const map = html("div", { role: "img", "aria-label": label }, mapPicture(rows, tokens));
    return [track(scene), zoom.window(map), html("div", { class: "row legend" }, legend(), zoom.buttons())];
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

  fate(events, seat) {
    const passes = events.filter(({ kind }) => kind === "pass");
    const place = passes.findIndex((event) => event.seat === seat) + 1;
    if (place > 0) return `You passed, in place ${place}`;
    const has = (/** @type {string} */ kind) => events.some((event) => event.seat === seat && event.kind === kind);
    if (has("eaten")) return "You were eaten";
    if (has("out_of_time")) return "You ran out of rounds";
    return has("concede") ? "You conceded" : undefined;
  },

  editor: mapEditor,

  adjust: (next, previous) => withFittingStart(game, next, previous),

  searchWords: {
    "odds.b": DANGER,
    lives: DANGER,
    escape_cost: DANGER,
    knock_back: DANGER,
    monster_kills: DANGER,
    tier: "resource threshold safety",
    "map.caches": "resource",
    "map.springs": "resource",
    sight: "fog vision",
    "map.known": "fog hidden",
    squares: "length",
    "map.width": "size",
    "map.height": "size",
    start_points: "first player turn order fair",
  },

  unaskedInFormat1: ["scout"],
};
