// Opens a scenario or a result, with the files that it names.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { answerTo, plainProblem, textOf } from "../core/server.js";
import { restored } from "../core/versions.js";
import { goToGame } from "../core/visit.js";
import { store } from "../core/work.js";
import { button, hint, panel } from "../parts/controls.js";
import { FileIntake } from "../parts/files.js";
import { goTo } from "../parts/history.js";
import { problemBox } from "../parts/problems.js";
import { isSame, toSend } from "../settings/values.js";
import { scenariosAmong } from "./finding.js";

const NO_SCENARIO = "None of these is a scenario or a result. Strategies go under Strategies, and maps under Draw.";

export const intake = new FileIntake(findScenarios);

/** Those among the last files that were given. @type {import("./finding.js").Found[]} */
let found = [];
/** The problem of the one that the user chose, if it has one. @type {Problem | undefined} */
let refusal;

/** The scenario that was open before those were given. @type {import("./finding.js").Found | undefined} */
let lastOpened;
/** The files of a scenario that did not open. What it lacked may be dropped next. @type {GivenFile[]} */
let unopened = [];

/** @param {GivenFile[]} dropped */
async function findScenarios(dropped) {
  lastOpened = found.find(isOpen);
  const atHand = Object.entries(store.settings.files).map(([path, text]) => ({ path, file: new File([text], path) }));
  /** @type {import("./finding.js").Reader} */
  const reader = { textOf, open: (settings) => answerTo(settings, "open") };
  let given = dropped;
  found = await scenariosAmong(given, reader, atHand);
  if (found.length === 0 && unopened.length > 0) {
    given = [...unopened.filter((old) => dropped.every(({ path }) => path !== old.path)), ...dropped];
    found = await scenariosAmong(given, reader, atHand);
  }
  unopened = found.some(({ settings }) => settings) ? [] : given;
  refusal = undefined;
  if (found.length === 0) return [plainProblem(NO_SCENARIO)];
  if (found.length > 1) return [];
  const [{ settings, problem }] = found;
  if (settings) open(settings);
  return problem ? [problem] : [];
}

/** @param {Settings} settings */
function open(settings) {
  if (settings.game !== game.name) return goToGame(settings.game, settings);
  // A scenario that has not been changed here is still in its file, and needs no version.
  if (lastOpened && isOpen(lastOpened)) store.change(restored(settings, store.settings));
  else goTo(settings);
}

/** @param {import("./finding.js").Found} scenario */
function isOpen({ settings }) {
  return settings !== undefined && isSame(toSend(settings), toSend(store.settings));
}

export function openPanel() {
  return panel(
    "Open a scenario",
    intake.zone("Drop a scenario with its strategies and maps, or a result.json"),
    intake.zone("Or choose the folder that holds them", { webkitdirectory: true }),
    intake.problems(),
    found.filter(isOpen).slice(0, 1).map(openNote),
    found.length > 1 && choices(),
  );
}

/** @param {import("./finding.js").Found} scenario */
function openNote({ path, reused = [] }) {
  return hint(`${path} is open`, reused.length > 0 && `, with the page's own ${reused.join(", ")}`, ".");
}

function choices() {
  const buttons = found.map((scenario) => {
    const choose = () => {
      refusal = scenario.problem;
      if (scenario.settings) open(scenario.settings);
    };
    return button(scenario.path, choose, { "aria-current": String(isOpen(scenario)) });
  });
  const ondrawn = (/** @type {Element} */ list) => list.scrollIntoView({ block: "nearest" });
  const list = html("div", { class: "choices scenarios", ondrawn }, buttons);
  return [hint("Which of these do you want to open?"), list, refusal && problemBox(refusal)];
}
