// Draw: each seat's three pyramids.

import { html } from "../../../web/page/core/dom.js";
import { game, keyNamed } from "../../../web/page/core/game.js";
import { players, store } from "../../../web/page/core/work.js";
import { labelled, menu, panel, row, toggle } from "../../../web/page/parts/controls.js";
import { problemOf } from "../../../web/page/parts/problems.js";
import { seatMark } from "../../../web/page/parts/seats.js";
import { asideBySeat, entriesBySeat, withEntry } from "../../../web/page/settings/seating.js";
import { entriesOf, listOf, withAside, withValue } from "../../../web/page/settings/values.js";
import { DRAWN, piecesOf } from "./layout.js";
import { SUITS, pyramids } from "./pieces.js";

const KEY = keyNamed("characters");
/** @type {[string, string][]} */
const COLOURS = Object.values(SUITS).map(({ piece, colour, sign }) => [piece, `${sign} ${colour}`]);
/** For a seat that has been added since the deal on show. */
const STAND_IN = "3B 2G 1R";

/** @param {string[]} dealt By seat, as the game on show has them. They are shown only for seats that draw. */
export function characterEditor(dealt) {
  const rows = players().map((_, seat) => seatRow(seat, dealt[seat] ?? STAND_IN));
  return panel("The characters", html("div", { class: "characters" }, rows), problemOf(`set ${KEY.name}`));
}

/** @param {number} seat */
function fixedCharacter(seat) {
  return piecesOf(entriesOf(store.settings.set[KEY.name])?.[seat] ?? DRAWN);
}

/**
 * @param {number} seat
 * @param {string} dealt
 */
function seatRow(seat, dealt) {
  const character = () => fixedCharacter(seat) ?? dealt;
  const menus = character()
    .split(" ")
    .map(([size, colour], index) => {
      const choose = (/** @type {string} */ chosen) => {
        const pieces = character().split(" ");
        give(seat, pieces.with(index, size + chosen).join(" "));
      };
      return menu(COLOURS, colour, choose, { "aria-label": `Seat ${seat + 1}, piece of size ${size}` });
    });
  const setDrawn = (/** @type {boolean} */ isDrawn) => {
    give(seat, isDrawn ? DRAWN : (piecesOf(earlierCharacters()[seat]) ?? dealt));
  };
  const box = labelled(`Draw seat ${seat + 1}'s anew each game`, toggle(!fixedCharacter(seat), setDrawn));
  return row(seatMark(seat), pyramids(character()), menus, box);
}

/** By seat: the character that it had before it was set to draw. */
function earlierCharacters() {
  return entriesBySeat(KEY, store.settings.aside?.[asideBySeat(KEY.name)], players().length);
}

/**
 * @param {number} seat
 * @param {string} character
 */
function give(seat, character) {
  const earlier = earlierCharacters().with(seat, (character === DRAWN && fixedCharacter(seat)) || DRAWN);
  const hasEarlier = earlier.some((entry) => entry !== DRAWN);
  const remembering = withAside(store.settings, asideBySeat(KEY.name), hasEarlier ? listOf(earlier) : null);
  const next = withEntry(game, remembering, KEY, seat, character);
  const areAllDrawn = entriesOf(next.set[KEY.name])?.every((entry) => entry === DRAWN);
  store.change(areAllDrawn ? withValue(next, KEY.name, null) : next, { control: `set ${KEY.name}` });
}
