// The questions that take longer: a sweep, the smallest change, and a check across tables.

import { fill, html } from "../core/dom.js";
import { game } from "../core/game.js";
import { asTyped } from "../core/settings.js";
import { work } from "../core/work.js";
import { button, hint, labelled, menu, offer, panel, row, signButton, textField } from "../parts/controls.js";
import { keyOfParam, usefulEnds, valueOf } from "../parts/rule-control.js";
import { Task, applyButton } from "../parts/task.js";

/** About this many values of a key are suggested, at each side of the present one. */
const VALUES_EACH_WAY = 4;

/** @param {import("../core/screen.js").Screen} screen */
export function questions(screen) {
  const [task, keys] = [new Task(), keyList(screen)];
  const [adapters, shown] = [menu([], ""), menu([], "")];
  const budget = textField(undefined, { placeholder: "the usual", size: 8 });
  const adapt = () => adapters.value || null;
  const sweep = () =>
    task.start(
      { sweep: { vary: keys.vary(), show: shown.value ? [shown.value] : [], adapt: adapt() } },
      { actions: pointMenu },
    );
  const tune = button("Find the smallest change", () =>
    task.start(
      { tune: { vary: keys.vary(), budget: budget.value.trim() || null, adapt: adapt() } },
      { actions: bestChange },
    ),
  );
  const budgetField = labelled("Its budget of games", budget);
  const check = button("Check across tables", () => task.start({ run: { explain: false, adapt: adapt() } }));
  const needsGoal = hint(
    "With a goal, under Goals at the left, it can find the smallest change to these keys that meets it.",
  );

  keys.element.addEventListener(
    "keydown",
    ({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && sweep(),
  );
  screen.follow(["change", "checked"], () => {
    const { goals, across } = work.settings;
    [tune.disabled, needsGoal.hidden, check.hidden] = [!goals.length, goals.length > 0, !across.length];
    budgetField.hidden = !goals.length;
    const learners = (work.outline?.params ?? [])
      .filter(({ range }) => range)
      .map(({ key }) => key.replace(/\.[^.]*$/, ""));
    const choices = [...new Set(learners)].map(
      (name) => /** @type {[string, string]} */ ([name, `${name} adapts to each change`]),
    );
    offer(adapters, [
      ["", choices.length ? "keep their habits" : "keep their habits (seat an expert to adapt)"],
      ...choices,
    ]);
    offer(shown, [["", "the headline figures"], ...(work.outline?.metrics ?? [])]);
  });
  return panel(
    "What if?",
    hint("Choose what may change. Values are like 18..30, 0..0.5:0.1 with a step, or a list with commas."),
    keys.element,
    row(labelled("The players", adapters), labelled("A sweep draws", shown)),
    row(button("Sweep", sweep, { class: "primary" }), tune, budgetField, check),
    needsGoal,
    task.element,
  );
}

/** The keys that can be varied, the most used first. */
function variableKeys() {
  const rank = (/** @type {Key} */ key) => game.most_used.indexOf(key.name) + 1 || game.most_used.length + 1;
  const rules = game.keys.filter((key) => key.control !== "text").sort((one, other) => rank(one) - rank(other));
  return [...rules, ...(work.outline?.params ?? []).map(keyOfParam)];
}

/** @param {Key} key */
function suggestedValues(key) {
  if (!key.range) return key.control === "switch" ? "false,true" : key.words.join(",");
  const [[, , unit], now] = [key.range, Number(valueOf(key)) || 0];
  const [bottom, top] = usefulEnds(key, now);
  const step = unit * Math.max(1, Math.round((top - bottom) / unit / 40));
  const reach = (/** @type {number} */ room) =>
    step * Math.max(0, Math.min(VALUES_EACH_WAY, Math.floor(room / step + 1e-9)));
  const [from, to, by] = [now - reach(now - bottom), now + reach(top - now), step].map((value) =>
    Number(value.toPrecision(10)),
  );
  return `${from}..${to}${by === 1 ? "" : `:${by}`}`;
}

/** @param {import("../core/screen.js").Screen} screen */
function keyList(screen) {
  const list = html("div", { class: "texts" });
  /** @type {{name: HTMLSelectElement, values: HTMLInputElement}[]} */
  let lines = [];
  const names = () => variableKeys().map(({ name }) => name);
  const add = () => {
    const values = textField(undefined, { "aria-label": "Its values" });
    const suggest = () =>
      (values.value = variableKeys()
        .filter((key) => key.name === name.value)
        .map(suggestedValues)
        .join());
    const unused = names().find((candidate) => lines.every(({ name }) => name.value !== candidate));
    const name = menu(names(), unused ?? "", suggest, { "aria-label": "Key to vary" });
    suggest();
    show([...lines, { name, values }]);
  };
  const show = (/** @type {typeof lines} */ shown) => {
    lines = shown;
    const remove = (/** @type {number} */ index) =>
      signButton("×", "Do not vary this key", () => show(lines.toSpliced(index, 1)));
    fill(
      list,
      ...lines.map(({ name, values }, index) => row(name, values, index ? remove(index) : button("Add a key", add))),
    );
  };
  screen.follow(["checked"], () => {
    if (work.outline && !lines.length) add();
    for (const { name } of lines) offer(name, names());
  });
  return { element: list, vary: () => lines.map(({ name, values }) => `${name.value}=${values.value.trim()}`) };
}

/** @type {import("../parts/task.js").Actions} */
function pointMenu({ result }) {
  const sets = (result.points ?? []).map(({ set }) => set);
  const label = (/** @type {Record<string, Value>} */ set) =>
    Object.entries(set)
      .map(([key, value]) => `${key} = ${asTyped(value)}`)
      .join(", ");
  const points = menu(sets.map(label), "", undefined, { "aria-label": "A point of the sweep" });
  return [points, applyButton("Apply this point", () => sets[points.selectedIndex])];
}

/** @type {import("../parts/task.js").Actions} */
function bestChange({ best_change, result }) {
  const label = result.best?.verdict === "met" ? "Apply this change" : "Apply the closest change";
  return Object.keys(best_change).length > 0 && applyButton(label, () => best_change);
}
