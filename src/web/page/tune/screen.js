// Tune: the controls at the left, and what they lead to at the right.

import { html } from "../core/dom.js";
import { work } from "../core/work.js";
import { button } from "../parts/controls.js";
import { figures } from "./figures.js";
import { goalControls } from "./goals.js";
import { gameControls, playerControls } from "./players.js";
import { questions } from "./questions.js";
import { ruleControls } from "./rules.js";

/** @param {import("../core/screen.js").Screen} screen */
export function tuneScreen(screen) {
  const groups = Object.entries({
    Rules: html("div", {}, ruleControls(screen)),
    Players: html("div", {}, playerControls(screen), gameControls(screen)),
    Goals: html("div", {}, goalControls(screen)),
  });
  const show = (/** @type {string} */ wanted) => {
    groups.forEach(([name, group], index) => {
      group.hidden = name !== wanted;
      switches[index].setAttribute("aria-pressed", String(name === wanted));
    });
    // A problem's control may have come into sight.
    work.dispatchEvent(new Event("checked"));
  };
  const switches = groups.map(([name]) => button(name, () => show(name)));
  const whatIf = questions(screen);
  const goToQuestions = () => {
    whatIf.scrollIntoView();
    whatIf.querySelector("select")?.focus();
  };
  show("Rules");
  return html(
    "div",
    { class: "beside" },
    html(
      "aside",
      { "aria-label": "Settings" },
      html("div", { class: "switches" }, switches, button("What if? ↓", goToQuestions)),
      ...groups.map(([, group]) => group),
    ),
    html("div", {}, figures(screen), whatIf),
  );
}
