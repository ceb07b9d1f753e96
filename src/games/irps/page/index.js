// irps in the workbench.

import { html } from "../../../web/page/core/dom.js";
import { percent } from "../../../web/page/core/words.js";
import { seatToken } from "../../../web/page/parts/seats.js";
import { boardEditor } from "./editor.js";
import { CARD, cardName, cardTable, cornerOf, pyramids, suitOf } from "./pieces.js";

/** By option: how many lanes further its card lies. The lanes form a ring. */
const LANES_ASIDE = { forward: 0, left: 3, right: 1 };

/** @type {GamePage<IrpsBoard>} */
export const page = {
  board({ board, players }, events) {
    const last = board.cards[0].length;
    const spots = players.map(({ lane, position }) => (lane ? `${lane} ${Math.min(position, last)}` : ""));
    const token = (/** @type {string} */ spot, /** @type {number} */ seat) => {
      const [[lane, position], crowd] = [spot.split(" ").map(Number), spots.filter((other) => other === spot).length];
      const [[x, y], place] = [
        cornerOf(lane - 1, position - 1),
        spots.slice(0, seat).filter((other) => other === spot).length,
      ];
      const [across, rows] = [
        Math.min(crowd, crowd > 4 ? 3 : 2),
        crowd > 2 ? Math.ceil(crowd / (crowd > 4 ? 3 : 2)) : 1,
      ];
      const radius = crowd === 1 ? 14 : 23 / across;
      const offset = (/** @type {number} */ index, /** @type {number} */ count) =>
        2.05 * radius * (index - (count - 1) / 2);
      return seatToken(
        seat,
        [x + CARD.width / 2 + offset(place % across, across), y + 42 + offset(Math.floor(place / across), rows)],
        radius,
      );
    };
    const roll = events.findLast(({ kind }) => kind === "roll")?.details;
    /** @type {import("./pieces.js").Decorate} */
    const markRoll = (lane, position) => {
      const isRolled = roll?.lane === lane + 1 && roll.position === position + 1;
      return { attributes: { class: isRolled && (roll.success ? "succeeded" : "failed") } };
    };
    const tokens = spots.map((spot, seat) => spot && token(spot, seat));
    const label = "Four lanes of cards, each with its difficulty";
    return html("div", { role: "img", "aria-label": label }, cardTable(board, markRoll, tokens));
  },

  player({ board, players }, seat) {
    const { lane, position, streak, playing } = players[seat];
    const where = !playing ? "finished" : lane ? `lane ${lane}, position ${position}` : "not on the board yet";
    const words = html("small", {}, where, streak > 0 && playing > 0 && html("div", {}, `failed ${streak} in a row`));
    return html("div", { class: "row" }, pyramids(board.characters[seat]), words);
  },

  option(decision, { name, features, details }, { board, players }, seat) {
    const roll = `needs ${features.difficulty}, which you roll ${percent(details?.chance ?? 0)} of the time`;
    if (decision === "path") {
      const lane = Number(name.slice(-1));
      return [
        `Lane ${lane}`,
        `ends in a ${suitOf(board.cards[lane - 1].at(-1) ?? "").colour} ace; the first card ${roll}`,
      ];
    }
    const { lane, position } = players[seat];
    const aside = LANES_ASIDE[/** @type {keyof typeof LANES_ASIDE} */ (name)] ?? 0;
    const card = board.cards[(lane - 1 + aside) % board.cards.length][position - 1 + (features.distance ?? 0)];
    const label = name[0].toUpperCase() + name.slice(1);
    if (!card) return [label, ""];
    if (decision === "advance") return [`${label} to ${cardName(card)}`, `it ${roll}`];
    return [
      `${label}: try ${cardName(card)}${aside ? ` in lane ${((lane - 1 + aside) % board.cards.length) + 1}` : ""}`,
      roll,
    ];
  },

  editor: { view: boardEditor },

  searchWords: {
    path_length: "board short long",
    max_rounds: "length",
    finish: "seat first player turn order fair",
    auto_advance: "stuck stall",
    retry_dice: "stuck stall",
    leaps: "jump",
    "face_pips.": "jump",
    duel: "fight",
  },
};
