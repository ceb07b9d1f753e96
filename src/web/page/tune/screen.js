// Tune: the controls at the left, and what they lead to at the right.

import { html } from "../core/dom.js";
import { figures } from "./figures.js";
import { goalControls } from "./goals.js";
import { gameControls, playerControls } from "./players.js";
import { questions } from "./questions.js";
import { ruleControls } from "./rules.js";

/** @param {import("../core/screen.js").Screen} screen */
export function tuneScreen(screen) {
  const controls = [ruleControls, playerControls, goalControls, gameControls].map((part) => part(screen));
  return html(
    "div",
    { class: "beside" },
    html("aside", { "aria-label": "Settings" }, controls),
    html("div", {}, figures(screen), questions(screen)),
  );
}
