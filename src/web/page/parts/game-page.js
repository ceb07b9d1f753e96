// How this game is drawn: by its own folder `page/`, or else plainly, from its players' facts.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { seatMark } from "./seats.js";

/** @type {GamePage} */
const plainPage = {
  board({ players }) {
    const fact = (/** @type {[string, number]} */ [name, value]) =>
      html("div", {}, html("strong", {}, String(value)), name);
    const column = (/** @type {Record<string, number>} */ facts, /** @type {number} */ seat) =>
      html("div", {}, seatMark(seat), Object.entries(facts).map(fact));
    return html("div", { class: "scoreboard" }, players.map(column));
  },
  player: () => null,
  option: (_, { name }) => [name, ""],
};

const folder = new URL(`../../../games/${game.name}/page/`, import.meta.url);
if (game.has_page) document.head.append(html("link", { rel: "stylesheet", href: `${folder}style.css` }));

/** @type {GamePage} */
export const gamePage = game.has_page ? (await import(`${folder}index.js`)).page : plainPage;
