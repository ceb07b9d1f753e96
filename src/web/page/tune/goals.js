// What the designer wants of the game, and the tables that it must hold at.

import { fill, html } from "../core/dom.js";
import { problemSlot } from "../core/problems.js";
import { work } from "../core/work.js";
import { button, fold, hint, menu, offer, panel, row, signButton, textField } from "../parts/controls.js";

/** @typedef {import("../core/screen.js").Screen} Screen */

/** @param {Screen} screen */
export function goalControls(screen) {
  const metric = menu([], "", undefined, { "aria-label": "Figure of the new goal" });
  const relation = menu(
    [
      ["<", "below"],
      [">", "above"],
      ["in", "within"],
    ],
    "<",
    (chosen) => (bound.placeholder = chosen === "in" ? "10..15" : "5% or 12"),
    { "aria-label": "Relation of the new goal" },
  );
  const bound = textField(undefined, {
    "aria-label": "Value of the new goal",
    placeholder: "5% or 12",
    required: true,
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    work.change({ goals: [...work.settings.goals, `${metric.value} ${relation.value} ${bound.value.trim()}`] }, "goal");
    bound.value = "";
  };
  const form = html("form", { class: "new-goal", onsubmit }, metric, relation, bound, html("button", {}, "Add goal"));
  screen.follow(["checked"], () =>
    offer(metric, [...new Set([work.outline?.headlines ?? [], work.outline?.metrics ?? []].flat())]),
  );
  return panel("Goals", textList(screen, "goals", "Goal"), problemSlot("goal"), form, acrossControls(screen));
}

/** @param {Screen} screen */
function acrossControls(screen) {
  const add = (/** @type {string} */ tables) => work.change({ across: [...work.settings.across, tables] }, "across");
  const other = textField(
    (tables) => {
      other.value = "";
      if (tables) add(tables);
    },
    { "aria-label": "Other tables", placeholder: "or type KEY=VALUES" },
  );
  const element = fold(
    "They must hold at other tables too",
    hint("The smallest change, and the check across tables, then play every combination."),
    textList(screen, "across", "Tables"),
    problemSlot("across"),
    row(
      button("3 to 5 players", () => add("players=3..5")),
      other,
    ),
  );
  screen.follow(["change"], () => (element.open ||= work.settings.across.length > 0));
  return element;
}

/**
 * @param {Screen} screen
 * @param {"goals" | "across"} field
 * @param {string} noun
 */
function textList(screen, field, noun) {
  const list = html("div", { class: "texts" });
  const change = (/** @type {string[]} */ texts) => work.change({ [field]: texts.filter(Boolean) });
  const line = (/** @type {string} */ value, /** @type {number} */ index) =>
    row(
      textField((text) => change(work.settings[field].with(index, text)), {
        value,
        "aria-label": `${noun} ${index + 1}`,
      }),
      signButton("×", `Remove ${value}`, () => change(work.settings[field].toSpliced(index, 1))),
    );
  // Later, since replacing a field while it reports its change would make it report again.
  screen.follow(["change"], () => queueMicrotask(() => fill(list, work.settings[field].map(line))));
  return list;
}
