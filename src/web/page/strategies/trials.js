// What can be asked about one strategy: which of its rules fire, how it compares, and what training makes of it.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { Inquiry } from "../core/inquiry.js";
import { players, store } from "../core/work.js";
import { resultDocument } from "../parts/charts.js";
import { button, draftField, hint, labelled, panel, row, singleClick } from "../parts/controls.js";
import { actions, taskView } from "../parts/task.js";
import { ownerOf, strategyName, withPlayers } from "../settings/seating.js";
import { keyOfParam } from "../settings/sliders.js";
import { typedRanges } from "../settings/typed.js";

/**
 * Each strategy has its own result and typed ranges. `explained` is its name when its rules were last counted.
 * @type {Map<string, {task: Inquiry<View>, ranges: string, explained: string}>}
 */
const trials = new Map();

/** @param {string} player */
function trialOf(player) {
  const trial = trials.get(player) ?? { task: new Inquiry(), ranges: "", explained: "" };
  trials.set(player, trial);
  return trial;
}

/** @param {string[]} existing A strategy that is not among these takes its job, its result and its ranges with it. */
export function keepTrialsOf(existing) {
  for (const [player, { task }] of trials) {
    if (existing.includes(player)) continue;
    task.stop();
    trials.delete(player);
  }
}

/**
 * @param {string} oldName
 * @param {string} newName
 */
export function renameTrial(oldName, newName) {
  trials.set(newName, trialOf(oldName));
  trials.delete(oldName);
}

/**
 * The user's own table, with this strategy at it.
 * @param {string} player
 * @returns {Settings}
 */
export function tableWith(player) {
  const table = players().includes(player) ? players() : players().with(0, player);
  return withPlayers(game, { ...store.settings, goals: [], across: [], adapt: undefined }, table);
}

/**
 * @param {() => string} chosen A click may itself end the renaming of the strategy, so its name is read then.
 * @param {Param[]} params Those of every strategy at its table, as it was last checked.
 * @param {boolean} isChecked Whether that was with its present text.
 */
export function trialButtons(chosen, params, isChecked) {
  const trial = trialOf(chosen());
  const own = params.filter(({ key }) => ownerOf(key) === strategyName(chosen()));
  const hasRanges = own.some(({ range }) => range);
  const suggested = hasRanges ? "" : suggestedRanges(own);
  const nothing = isChecked ? "it has no numbers under [params]" : "";
  const placeholder = hasRanges ? "those under [train]" : suggested || nothing;

  const start = (/** @type {Ask} */ ask) => trial.task.start(tableWith(chosen()), ask);
  const explain = () => {
    trial.explained = strategyName(chosen());
    start("explain");
  };
  const compare = () => {
    const rivals = game.strategies.filter(({ name, searches }) => !searches && name !== chosen());
    start({ compare: { strategies: [chosen(), ...rivals.map(({ name }) => name)] } });
  };
  const train = () => start({ train: { strategy: chosen(), vary: typedRanges(trial.ranges.trim() || suggested) } });
  const ranges = draftField(trial.ranges, (text) => (trial.ranges = text), { placeholder });
  return row(
    button("Which rules fire?", explain),
    button("Compare it", compare),
    button("Train it", train),
    labelled("Ranges", ranges),
  );
}

/** @param {Param[]} params */
function suggestedRanges(params) {
  const ranges = [];
  for (const { name, range } of params.map(keyOfParam)) {
    if (range) ranges.push(`${name.split(".").at(-1)}=${range[0]}..${range[1]}`);
  }
  return ranges.join(" ");
}

/**
 * @param {string} player
 * @param {(stem: string, text: string) => void} addStrategy
 */
export function trialResult(player, addStrategy) {
  const { task, explained } = trialOf(player);
  const result = taskView(task, tableWith(player), (view, ask) => {
    if (ask === "explain") return ruleUse(view, explained);
    const trained = view.files["trained.toml"];
    const keep = singleClick(() => addStrategy(`${strategyName(player)}-trained`, trained));
    return [actions(trained && button("Keep it as a strategy", keep, { class: "primary" })), resultDocument(view)];
  });
  return html("div", { key: player }, result);
}

/**
 * How often each of a strategy's rules decided.
 * @param {View} view
 * @param {string} name
 */
function ruleUse({ result }, name) {
  const rules = result.tables.explain.filter(({ strategy }) => strategy === name);
  const rows = rules.map(({ decision, rule, share }) =>
    html(
      "tr",
      {},
      html("td", {}, String(decision)),
      html("td", {}, html("code", {}, String(rule))),
      html("td", { class: "n" }, share ? `${(100 * Number(share)).toPrecision(3)}%` : "never"),
      html("td", {}, html("progress", { value: Number(share), "aria-hidden": "true" })),
    ),
  );
  return html(
    "article",
    { class: "document" },
    panel(
      `Which rules of ${name} decided?`,
      hint(`The share of each decision, wherever there was a choice in ${result.games.toLocaleString("en")} games.`),
      html("div", { class: "scroll" }, html("table", {}, rows)),
    ),
  );
}
