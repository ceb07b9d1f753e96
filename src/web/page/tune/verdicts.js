// How the goals fare, judged as `run` judges them: at every table, and with the players who adapt.

import { html } from "../core/dom.js";
import { counted } from "../core/words.js";
import { store } from "../core/work.js";
import { hint } from "../parts/controls.js";
import { difference } from "../parts/live.js";
import { adapterOf, isOwnTable } from "../settings/seating.js";
import { asTyped, isSame } from "../settings/values.js";

/** @param {import("../core/inquiry.js").Inquiry<Stage>} run */
export function verdicts({ held, problem }) {
  const { goals, across, adapt } = store.settings;
  if (!held || goals.length === 0) return null;
  const stage = held.answer;
  const asked = held.question.settings;
  const isPlain = isOwnTable(store.settings);
  // While a rule moves, its last verdicts fade with its figures. Those of other tables or players would only mislead.
  const isAlike = isSame([asked.across, asked.adapt], [across, adapt]);
  const view = isAlike ? (isPlain ? stage.run : stage.whole_run) : undefined;
  const lines = goals.map((goal) => {
    const judged = view?.goals.find((one) => one.goal === goal.trim());
    if (!view || !judged) return goalLine(goal, problem ? "unjudged" : "judging", null);
    return goalLine(goal, judged.verdict, [
      isPlain ? null : html("small", {}, worstTable(view, judged)),
      html("span", { class: "measured" }, `${judged.reading.value} `, html("small", {}, judged.reading.interval)),
      isPlain && differenceOf(stage, judged),
    ]);
  });
  return [
    html("ul", { class: "goals", "aria-label": "How the goals fare" }, lines),
    !isPlain && hint(scope(view?.result.across?.length, adapt)),
  ];
}

/**
 * @param {string} goal
 * @param {string} verdict
 * @param {Child} details
 */
function goalLine(goal, verdict, details) {
  return html(
    "li",
    { key: goal },
    html("span", { class: `verdict ${verdict}` }, verdict),
    html("code", {}, goal),
    details,
  );
}

/**
 * A goal's figure is that of the table where it fares worst.
 * @param {View} view
 * @param {View["goals"][number]} judged
 */
function worstTable({ result }, { goal, reading }) {
  const worst = result.across?.find(({ goals }) => {
    return goals.some((one) => one.goal === goal && one.value === reading.estimate.value);
  });
  if (!worst) return "";
  const values = Object.entries(worst.set).map(([key, value]) => `${key}=${asTyped(value)}`);
  return `worst at ${values.join(", ")}`;
}

/**
 * @param {Stage} stage
 * @param {View["goals"][number]} judged
 */
function differenceOf(stage, { goal, reading }) {
  // A goal that compares two figures measures neither.
  const figure = stage.run.figures.find(
    ({ name, reading: own }) => goal.startsWith(name) && own.estimate.value === reading.estimate.value,
  );
  return figure && difference(stage, figure.name);
}

/**
 * @param {number | undefined} tables
 * @param {string | undefined} adapt
 */
function scope(tables, adapt) {
  const parts = [];
  if (store.settings.across.length > 0) parts.push(tables ? `at ${counted(tables, "table")}` : "at every table");
  if (adapt) parts.push(`with ${adapterOf(adapt)} trained for these rules`);
  const others = adapt ? "your own table, with its players as they are" : "your own table";
  return `The goals are judged ${parts.join(", and ")}. The other figures are of ${others}.`;
}
