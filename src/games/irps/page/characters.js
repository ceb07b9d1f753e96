// Draw: each seat's three pyramids.

import { fill, html } from "../../../web/page/core/dom.js";
import { problemSlot } from "../../../web/page/core/problems.js";
import { asTyped } from "../../../web/page/core/settings.js";
import { work } from "../../../web/page/core/work.js";
import { labelled, menu, panel, row, toggle } from "../../../web/page/parts/controls.js";
import { seatMark } from "../../../web/page/parts/seats.js";
import { SUITS, pyramids } from "./pieces.js";

const DRAWN = "random";
/** @type {[string, string][]} */
const COLOURS = Object.values(SUITS).map(({ piece, colour, sign }) => [piece, `${sign} ${colour}`]);

export function characterEditor() {
  const list = html("div", { class: "characters" });
  /** @param {string[]} dealt By seat, as the game on show has them. */
  const update = (dealt) => {
    const given = work.outline?.values.characters;
    const characters = dealt.map((_, seat) => String((Array.isArray(given) && given[seat]) || DRAWN));
    /** @type {(seat: number, character: string) => void} */
    const give = (seat, character) => {
      const all = characters.with(seat, character);
      work.set("characters", all.every((one) => one === DRAWN) ? null : asTyped(all));
    };
    const seatRow = (/** @type {string} */ character, /** @type {number} */ seat) => {
      const pieces = character.split(" ");
      const colour = (/** @type {string} */ [size, letter], /** @type {number} */ index) =>
        menu(COLOURS, letter, (chosen) => give(seat, pieces.with(index, size + chosen).join(" ")), {
          "aria-label": `Seat ${seat + 1}, piece of size ${size}`,
        });
      const isDrawn = toggle((isOn) => give(seat, isOn ? DRAWN : character), { checked: characters[seat] === DRAWN });
      return row(
        seatMark(seat),
        pyramids(character),
        pieces.map(colour),
        labelled(`Draw seat ${seat + 1}'s anew each game`, isDrawn),
      );
    };
    fill(list, dealt.map(seatRow));
  };
  return { element: panel("The characters", list, problemSlot("set characters")), update };
}
