// Every rule as a control: the most used first, then the rest by where they come from.

import { html } from "../core/dom.js";
import { game, keyNamed } from "../core/game.js";
import { work } from "../core/work.js";
import { fold, hint, panel } from "../parts/controls.js";
import { ruleControl } from "../parts/rule-control.js";

const GROUPS = {
  rule: "More rules",
  GM: "Left to the game master",
  ruling: "Our readings of the text",
  house: "House rules",
};

/** @param {import("../core/screen.js").Screen} screen */
export function ruleControls(screen) {
  const control = (/** @type {Key} */ key) => ({ key, ...ruleControl(key) });
  const mostUsed = game.most_used.map(keyNamed).map(control);
  const groups = Object.entries(GROUPS).flatMap(([origin, heading]) => {
    const controls = game.keys
      .filter((key) => key.origin === origin && !game.most_used.includes(key.name))
      .map(control);
    const badge = html("span", { class: "badge" });
    const element = fold([heading, badge], ...controls.map(({ element }) => element));
    return controls.length ? [{ controls, badge, element }] : [];
  });
  const all = [...mostUsed, ...groups.flatMap(({ controls }) => controls)];

  const nothing = hint("No rule has those words.");
  nothing.hidden = true;
  const find = () => {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    for (const { key, element } of all) {
      element.hidden = !words.every((word) => `${key.name} ${key.meaning}`.toLowerCase().includes(word));
    }
    for (const { controls, element } of groups) {
      element.hidden = controls.every((control) => control.element.hidden);
      element.open = words.length > 0;
    }
    nothing.hidden = all.some(({ element }) => !element.hidden);
  };
  const search = html("input", {
    type: "search",
    "aria-label": "Find a rule",
    placeholder: "Find a rule",
    oninput: find,
  });

  screen.follow(["change", "checked"], () => {
    for (const { update } of all) update();
    for (const { controls, badge } of groups) {
      const changed = controls.filter(({ key }) => Object.hasOwn(work.settings.set, key.name)).length;
      badge.textContent = changed ? `${changed} changed` : "";
    }
  });
  return panel("Rules", search, nothing, ...[...mostUsed, ...groups].map(({ element }) => element));
}
