// The frame of the page: the game, the tabs, and what concerns every screen.

import { html, prose } from "./core/dom.js";
import { game, games, opened } from "./core/game.js";
import { stoppingUnfollowed } from "./core/inquiry.js";
import { showPage, watchHands } from "./core/patch.js";
import { drawWith, redraw } from "./core/redraw.js";
import { connection, keepInTouch } from "./core/server.js";
import { unkept } from "./core/storage.js";
import { goToGame, handOverWhenLeaving, openingNotices, showInAddress } from "./core/visit.js";
import { outline, store } from "./core/work.js";
import { button, menu, signButton } from "./parts/controls.js";
import { droppedFiles } from "./parts/files.js";
import { gamePage } from "./parts/game-page.js";
import { historyBar, undoByKeyboard } from "./parts/history.js";
import { problemBox, settingsProblem } from "./parts/problems.js";
import { playScreen, takeSeat } from "./play/screen.js";
import { addressOf } from "./settings/address.js";
import { strategiesScreen } from "./strategies/screen.js";
import { takeAwayScreen } from "./take-away/screen.js";
import { tuneScreen } from "./tune/screen.js";
import { watchScreen } from "./watch/screen.js";

/** By the state of the connection. @type {Record<string, string>} */
const CONNECTION_NOTICES = {
  lost:
    "The workbench has stopped, or is out of reach. Your work is kept in this browser. If it has stopped, " +
    "start it again on the same port, and open the address that it prints.",
  replaced: "The workbench has been started again, under a new address. Open that one, and your work will be there.",
};
const FULL = "This browser will not keep your work, or has no more room for it. Download it under Take it away.";
const LONG_ADDRESS =
  "Your files are too large for the address. This browser keeps them, but a copy of the address does not carry them. " +
  "To pass your work on, download it under Take it away.";

const drawScreen = gamePage.editor && { name: "draw", label: "Draw", ...gamePage.editor };
const watch = watchScreen((...from) => takeSeat(...from) && show(playScreen));
/** @type {WorkScreen[]} */
const screens = [tuneScreen, ...(drawScreen ? [drawScreen] : []), strategiesScreen, watch, playScreen, takeAwayScreen];

let current = screens.find(({ name }) => name === opened.screen) ?? tuneScreen;
/** A hidden screen stays as it was last drawn, with its folds open. @type {Map<WorkScreen, Child>} */
const lastViews = new Map();
/** How far down each screen was when it was left. @type {Map<WorkScreen, number>} */
const scrolledTo = new Map();
/** The notices that the user has closed, for as long as each applies. @type {string[]} */
let dismissed = [];

/** @param {WorkScreen} screen */
function show(screen) {
  if (screen === current) return;
  current.leave?.();
  scrolledTo.set(current, scrollY);
  current = screen;
  redraw();
  requestAnimationFrame(() => scrollTo(0, scrolledTo.get(screen) ?? 0));
}

function draw() {
  outline.follow(store.settings, "outline");
  lastViews.set(current, html("div", {}, currentView()));
  const { address, lacksFiles } = addressOf(current.name, store.settings);
  const problem = settingsProblem();
  showPage([
    header(),
    html(
      "div",
      { class: "banners" },
      html("div", { class: "notice", role: "alert" }, notices(lacksFiles)),
      html("div", { class: "stray" }, problem && problemBox(problem)),
    ),
    html("main", {}, screens.map(screenRegion)),
  ]);
  showInAddress(address);
  const title = `${current.label} · ${game.name} · evenodds`;
  if (document.title !== title) document.title = title;
}

/** If a screen fails, Undo and the other screens still work, so the user can get their work out. */
function currentView() {
  try {
    return current.view();
  } catch (error) {
    reportError(error);
    return problemBox({ message: "This screen cannot show these settings. Undo, or go on in another screen" });
  }
}

function header() {
  const names = games.map(({ name }) => name);
  const tabs = screens.map((screen) =>
    button(screen.label, () => show(screen), {
      "aria-controls": screen.name,
      "aria-current": String(screen === current),
    }),
  );
  return html(
    "header",
    { class: "top" },
    html("h1", {}, "evenodds"),
    menu(names, game.name, (name) => goToGame(name), { "aria-label": "Game", title: game.about }),
    html("nav", { "aria-label": "Screens" }, tabs),
    historyBar(),
  );
}

/** @param {boolean} addressLacksFiles */
function notices(addressLacksFiles) {
  const texts = [...openingNotices];
  if (connection.state !== "fine") texts.push(CONNECTION_NOTICES[connection.state]);
  if (unkept.size > 0) texts.push(FULL);
  if (addressLacksFiles) texts.push(LONG_ADDRESS);
  dismissed = dismissed.filter((text) => texts.includes(text));
  const shown = texts.filter((text) => !dismissed.includes(text));
  return shown.map((text) => {
    const close = signButton("×", "Close this notice", () => dismissed.push(text));
    return html("p", { key: text, class: "warning" }, html("span", {}, prose(text)), close);
  });
}

/** @param {WorkScreen} screen */
function screenRegion(screen) {
  const { name, label } = screen;
  const attributes = { class: `screen ${name}`, id: name, role: "region", "aria-label": label };
  return html("div", { ...attributes, hidden: screen !== current }, lastViews.get(screen));
}

/** @param {DragEvent} event */
async function takeDrop(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  // The browser would replace the page with the file.
  event.preventDefault();
  const taker = current.takeFiles ? current : takeAwayScreen;
  show(taker);
  taker.takeFiles?.(await droppedFiles(event.dataTransfer));
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", takeDrop);
addEventListener("keydown", undoByKeyboard);
// Another tab may have named a version, or moved in the game.
addEventListener("storage", redraw);

if (gamePage.adjust) store.adjust = gamePage.adjust;
watchHands();
handOverWhenLeaving(store);
drawWith(() => stoppingUnfollowed(draw));
keepInTouch();
