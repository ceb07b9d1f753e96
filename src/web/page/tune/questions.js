// The questions that take longer: a sweep, the smallest change, and a check across tables.

import { Inquiry } from "../core/inquiry.js";
import { change, lastOutline, store } from "../core/work.js";
import { resultDocument } from "../parts/charts.js";
import { button, draftField, hint, labelled, menu, panel, row } from "../parts/controls.js";
import { problemOf } from "../parts/problems.js";
import { actions, applyButton, taskView } from "../parts/task.js";
import { ownerOf } from "../settings/seating.js";
import { typedCount } from "../settings/typed.js";
import { asTyped } from "../settings/values.js";
import { takeVaried, variedKeys } from "./varied.js";

const NEEDS_GOAL = "With a goal, under Goals, it can find the smallest change to these keys that meets it.";

/** @type {Inquiry<View>} */
const task = new Inquiry();
/** The metric that a sweep draws; empty for the headline figures. */
let drawn = "";
let budget = "";
/** The chosen point of each sweep. @type {WeakMap<View, number>} */
const chosenPoints = new WeakMap();

function sweep() {
  task.start(store.settings, { sweep: { vary: takeVaried(), show: drawn ? [drawn] : [] } });
}

function tune() {
  task.start(store.settings, { tune: { vary: takeVaried(), budget: typedCount(budget) || null } });
}

export function questions() {
  const hasGoals = store.settings.goals.length > 0;
  const metrics = lastOutline()?.metrics ?? [];
  if (!metrics.includes(drawn)) drawn = "";
  const drawnMenu = menu([["", "the headline figures"], ...metrics], drawn, (metric) => (drawn = metric));
  const budgetField = draftField(budget, (text) => (budget = text), { placeholder: "the usual", size: 8 });
  return panel(
    "What if?",
    hint("Choose what may change. Values are like 18..30, 0..0.5:0.1 with a step, or a list with commas."),
    variedKeys(sweep),
    row(labelled("The players", adaptMenu()), labelled("A sweep draws", drawnMenu)),
    problemOf("adapt"),
    row(
      button("Sweep", sweep, { class: "primary" }),
      button("Find the smallest change", tune, { disabled: !hasGoals }),
      hasGoals && labelled("Its budget of games", budgetField),
      store.settings.across.length > 0 && button("Check across tables", () => task.start(store.settings, { run: {} })),
    ),
    !hasGoals && hint(NEEDS_GOAL),
    taskView(task, store.settings, (view) => [actions(pointMenu(view), bestChange(view)), resultDocument(view)]),
  );
}

function adaptMenu() {
  const { adapt = "" } = store.settings;
  const learners = (lastOutline()?.params ?? []).filter(({ range }) => range).map(({ key }) => ownerOf(key));
  const names = [...new Set([...learners, adapt])].filter(Boolean);
  /** @type {[string, string][]} */
  const choices = names.map((name) => [name, `${name} adapts to each change`]);
  const fixed = names.length > 0 ? "keep their habits" : "keep their habits (seat an expert to adapt)";
  return menu([["", fixed], ...choices], adapt, (name) => change({ adapt: name || undefined }, { control: "adapt" }));
}

/**
 * A point's figures are of the players who adapted to it, so their values are applied with it. With several tables
 * each has values of its own, so none are.
 * @param {View} view
 */
function pointMenu(view) {
  const { points = [] } = view.result;
  if (points.length === 0) return null;
  const chosen = chosenPoints.get(view) ?? 0;
  const labels = points.map(({ set }) => {
    const values = Object.entries(set).map(([key, value]) => `${key} = ${asTyped(value)}`);
    return values.join(", ");
  });
  const choose = (/** @type {string} */ label) => chosenPoints.set(view, labels.indexOf(label));
  const { table, set, adapted } = points[chosen];
  return [
    menu([...new Set(labels)], labels[chosen], choose, { "aria-label": "A point of the sweep" }),
    applyButton("Apply this point", table ? set : { ...set, ...adapted }),
  ];
}

/** @param {View} view */
function bestChange({ best_change, result }) {
  if (!result.best || Object.keys(best_change).length === 0) return null;
  return applyButton(result.best.verdict === "met" ? "Apply this change" : "Apply the closest change", best_change);
}
