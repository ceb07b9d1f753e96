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
  option(decision, { name, features }) {
    const label = { yes: `Yes, ${decision}`, no: `No, do not ${decision}` }[name] ?? name;
    const facts = Object.entries(features).map(([feature, value]) => `${feature} ${value}`);
    return [label, name === "no" ? "" : facts.join(", ")];
  },
};

const folder = new URL(`../../../games/${game.name}/page/`, import.meta.url);
const styleSheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${folder}style.css` });
if (game.has_page) document.head.append(styleSheet);

/** @type {GamePage} */
export const gamePage = game.has_page ? (await import(`${folder}index.js`)).page : plainPage;
