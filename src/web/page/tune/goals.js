// What the designer wants of the game, and the tables that it must hold at.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { change, lastOutline, store } from "../core/work.js";
import { button, draftField, fold, form, hint, menu, panel, row } from "../parts/controls.js";
import { signButton, singleClick, textField } from "../parts/controls.js";
import { problemOf } from "../parts/problems.js";
import { withAcross } from "../settings/seating.js";
import { typedGoal, typedTables } from "../settings/typed.js";

const USUAL_TABLES = "players=3..5";
/** @type {[string, string][]} */
const RELATIONS = [
  ["<", "below"],
  [">", "above"],
  ["in", "within"],
];

const newGoal = { metric: "", relation: "<", bound: "" };
/** The fold of the other tables opens when there are any, and does not close under the hand when the last one goes. */
let hasHadTables = false;

export function goalControls() {
  const list = textList("Goal", () => store.settings.goals, setGoals, typedGoal);
  return panel("Goals", list, problemOf("goal"), newGoalForm(), acrossControls());
}

/** @param {string[]} goals */
function setGoals(goals) {
  change({ goals: [...new Set(goals)] }, { control: "goal" });
}

/** @param {string[]} across */
function setAcross(across) {
  store.change(withAcross(game, store.settings, across), { control: "across" });
}

function newGoalForm() {
  const { headlines = ["rounds"], metrics = [] } = lastOutline() ?? {};
  const names = [...new Set([...headlines, ...metrics])];
  const metric = names.includes(newGoal.metric) ? newGoal.metric : names[0];
  const add = () => {
    setGoals([...store.settings.goals, typedGoal(`${metric} ${newGoal.relation} ${newGoal.bound.trim()}`)]);
    newGoal.bound = "";
  };
  return form(
    add,
    { class: "new-goal" },
    menu(names, metric, (name) => (newGoal.metric = name), { "aria-label": "Figure of the new goal" }),
    menu(RELATIONS, newGoal.relation, (sign) => (newGoal.relation = sign), {
      "aria-label": "Relation of the new goal",
    }),
    draftField(newGoal.bound, (text) => (newGoal.bound = text), {
      "aria-label": "Value of the new goal",
      placeholder: newGoal.relation === "in" ? "10 to 15" : "5% or 12",
      required: true,
    }),
    html("button", {}, "Add goal"),
  );
}

function acrossControls() {
  const add = (/** @type {string} */ text) => text && setAcross([...store.settings.across, typedTables(text)]);
  hasHadTables ||= store.settings.across.length > 0;
  return fold(
    "They must hold at other tables too",
    { open: hasHadTables },
    hint("A goal is then met only if it is met at every combination."),
    textList("Tables", () => store.settings.across, setAcross, typedTables),
    problemOf("across"),
    row(
      button("3 to 5 players", () => add(USUAL_TABLES), {
        "aria-pressed": String(store.settings.across.includes(USUAL_TABLES)),
      }),
      textField("", add, { "aria-label": "Other tables", placeholder: "or type KEY=VALUES" }),
    ),
  );
}

/**
 * @param {string} noun
 * @param {() => string[]} texts
 * @param {(texts: string[]) => void} setTexts
 * @param {(typed: string) => string} read
 */
function textList(noun, texts, setTexts, read) {
  const drawn = texts();
  const rows = drawn.map((text, index) => {
    const edit = (/** @type {string} */ typed) => setTexts(texts().toSpliced(index, 1, read(typed)).filter(Boolean));
    // The click may itself have ended an edit, which may have changed this text, or removed a line.
    const remove = () => {
      const current = texts().length === drawn.length ? texts()[index] : text;
      setTexts(texts().filter((other) => other !== current));
    };
    return row(
      textField(text, edit, { "aria-label": `${noun} ${index + 1}` }),
      signButton("×", `Remove ${text}`, singleClick(remove)),
    );
  });
  return html("div", { class: "texts" }, rows);
}
