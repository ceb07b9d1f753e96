// Tune: the controls at the left, and what they lead to at the right.

import { html } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { changeList, figures, glance } from "./figures.js";
import { goalControls } from "./goals.js";
import { gameControls, playerControls } from "./players.js";
import { questions } from "./questions.js";
import { ruleControls } from "./rules.js";

/** @type {Record<string, () => Child>} */
const GROUPS = {
  Rules: ruleControls,
  Players: () => [playerControls(), gameControls()],
  Goals: goalControls,
};

let shownGroup = "Rules";

/** @type {WorkScreen} */
export const tuneScreen = {
  name: "tune",
  label: "Tune",
  view() {
    const results = html("div", {}, figures(), changeList(), questions());
    return html("div", { class: "beside" }, settingsColumn(), results);
  },
};

function settingsColumn() {
  const names = Object.keys(GROUPS);
  const switches = names.map((name) =>
    button(name, () => (shownGroup = name), { "aria-pressed": String(name === shownGroup) }),
  );
  return html(
    "aside",
    { "aria-label": "Settings" },
    html("div", { class: "switches" }, switches, button("What if? ↓", goToQuestions)),
    names.map((name) => html("div", { hidden: name !== shownGroup }, GROUPS[name]())),
    glance(),
  );
}

function goToQuestions() {
  const whatIf = document.querySelector("[aria-label='What if?']");
  whatIf?.scrollIntoView();
  whatIf?.querySelector("select")?.focus();
}
