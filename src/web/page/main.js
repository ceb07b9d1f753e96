// The frame of the page: the game, the tabs, and what concerns every screen.

import { goToGame, opened, showInAddress } from "./core/address.js";
import { fill, html, prose } from "./core/dom.js";
import { game, games, unknownGame } from "./core/game.js";
import { placeProblem } from "./core/problems.js";
import { Screen } from "./core/screen.js";
import { connection, keepInTouch } from "./core/server.js";
import { storage } from "./core/storage.js";
import { work } from "./core/work.js";
import { button, menu } from "./parts/controls.js";
import { gamePage } from "./parts/game-page.js";
import { historyBar } from "./parts/history.js";
import { playScreen } from "./screens/play.js";
import { strategiesScreen } from "./screens/strategies.js";
import { takeAwayScreen } from "./screens/take-away.js";
import { watchScreen } from "./screens/watch.js";
import { tuneScreen } from "./tune/screen.js";

const STOPPED =
  "The workbench has stopped. Your work is kept in this browser: " +
  "run `evenodds serve` again on the same port, and open the address that it prints.";
const FULL = "This browser will not keep your work, or has no more room for it. Download it under Take it away.";

const tune = new Screen("tune", "Tune");
const draw = new Screen("draw", "Draw");
const strategies = new Screen("strategies", "Strategies");
const watch = new Screen("watch", "Watch");
const play = new Screen("play", "Play");
const takeAway = new Screen("take-away", "Take it away");
const screens = [tune, ...(gamePage.editor ? [draw] : []), strategies, watch, play, takeAway];

const { element: playElement, takeSeat } = playScreen(play);
fill(tune.element, tuneScreen(tune));
fill(draw.element, gamePage.editor?.(draw));
fill(strategies.element, strategiesScreen(strategies));
fill(play.element, playElement);
fill(takeAway.element, takeAwayScreen(takeAway));
fill(
  watch.element,
  watchScreen(watch, (number, seat, after) => {
    takeSeat(number, seat, after);
    show(play);
  }),
);

const tabs = screens.map((screen) => button(screen.label, () => show(screen), { "aria-controls": screen.name }));
const notice = html("div", { class: "notice", role: "alert" });
const strayProblem = html("div", { class: "stray" });
let current = screens.find(({ name }) => name === opened.screen) ?? tune;

/** @param {Screen} screen */
function show(screen) {
  if (screen !== current) current.show(false);
  current = screen;
  screens.forEach((other, index) => tabs[index].setAttribute("aria-current", String(other === screen)));
  screen.show(true);
  document.title = `${screen.label} · ${game.name} · evenodds`;
  showInAddress(screen.name, work.settings);
  placeProblem(strayProblem);
}

/** @param {string} text */
function warn(text) {
  fill(notice, html("p", { class: "warning" }, prose(text)));
}

const gameMenu = menu(
  games.map(({ name }) => name),
  game.name,
  (name) => goToGame(name),
  { "aria-label": "Game", title: game.about },
);
document.body.append(
  html(
    "header",
    { class: "top" },
    html("h1", {}, "evenodds"),
    gameMenu,
    html("nav", { "aria-label": "Screens" }, tabs),
    historyBar(),
  ),
  notice,
  strayProblem,
  html(
    "main",
    {},
    screens.map(({ element }) => element),
  ),
);

work.addEventListener("change", () => showInAddress(current.name, work.settings));
// After the screens have redrawn their controls.
work.addEventListener("checked", () => queueMicrotask(() => placeProblem(strayProblem)));
storage.addEventListener("full", () => warn(FULL));
connection.addEventListener("stopped", () => warn(STOPPED));
if (unknownGame) warn(`The address names a game that does not exist here, so this is ${game.name}.`);
// A file that misses its drop zone would replace the page.
for (const event of ["dragover", "drop"]) addEventListener(event, (event) => event.preventDefault());

work.begin();
show(current);
keepInTouch();
