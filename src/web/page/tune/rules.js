// Every rule as a control: the most used first, then the rest by where they come from.

import { html } from "../core/dom.js";
import { game, keyNamed } from "../core/game.js";
import { store } from "../core/work.js";
import { draftField, fold, hint, panel } from "../parts/controls.js";
import { gamePage } from "../parts/game-page.js";
import { ruleControl } from "../parts/rule-control.js";
import { isFound } from "./search.js";

const GROUPS = {
  rule: "More rules",
  GM: "Left to the game master",
  ruling: "Our readings of the text",
  house: "House rules",
};

let query = "";
let found = game.keys;

/** @param {string} text */
function search(text) {
  query = text;
  found = game.keys.filter((key) => isFound(key, query, gamePage.searchWords));
}

export function ruleControls() {
  const mostUsed = game.most_used.map(keyNamed).filter((key) => found.includes(key));
  return panel(
    "Rules",
    draftField(query, search, { type: "search", "aria-label": "Find a rule", placeholder: "Find a rule" }),
    found.length === 0 && hint("No rule has those words."),
    mostUsed.map((key) => ruleControl(key, "tune")),
    Object.entries(GROUPS).map(([origin, heading]) => group(origin, heading)),
  );
}

/**
 * @param {string} origin
 * @param {string} heading
 */
function group(origin, heading) {
  const keys = found.filter((key) => key.origin === origin && !game.most_used.includes(key.name));
  if (keys.length === 0) return null;
  const changed = keys.filter(({ name }) => Object.hasOwn(store.settings.set, name)).length;
  const badge = html("span", { class: "badge" }, changed > 0 && `${changed} changed`);
  const controls = keys.map((key) => ruleControl(key, "tune"));
  // Each new search opens it again, even if the user closed it during the last one.
  return fold([heading, badge], { open: query.trim() || false }, controls);
}
