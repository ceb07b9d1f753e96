// What can be asked about one strategy: which of its rules fire, how it compares, and what training makes of it.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { Inquiry } from "../core/inquiry.js";
import { redraw } from "../core/redraw.js";
import { answerTo } from "../core/server.js";
import { players, tableInHand } from "../core/work.js";
import { resultDocument } from "../parts/charts.js";
import { button, draftField, hint, labelled, panel, row, singleClick } from "../parts/controls.js";
import { actions, taskView } from "../parts/task.js";
import { ownerOf, strategyName, withPlayers } from "../settings/seating.js";
import { keyOfParam } from "../settings/sliders.js";
import { typedRanges } from "../settings/typed.js";
import { toSend } from "../settings/values.js";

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

/** @param {string[]} existing Any other strategy's job stops. Its result waits, in case Undo brings it back. */
export function stopTrialsExcept(existing) {
  const kept = existing.map((player) => trials.get(player));
  for (const trial of trials.values()) {
    if (!kept.includes(trial)) trial.task.stop();
  }
}

/** @param {string} player A new strategy, which must not find the result of an earlier one of its name. */
export function forgetTrial(player) {
  trials.delete(player);
}

/**
 * It stays under the old name too, for Undo.
 * @param {string} oldName
 * @param {string} newName
 */
export function renameTrial(oldName, newName) {
  trials.set(newName, trialOf(oldName));
}

/**
 * The user's own table, with this strategy at it.
 * @param {string} player
 * @returns {Settings}
 */
export function tableWith(player) {
  const table = players().includes(player) ? players() : players().with(0, player);
  return withPlayers(game, tableInHand(), table);
}

/**
 * @param {() => string} chosen A click may itself end the renaming of the strategy, so its name is read then.
 * @param {Param[]} params Those of every strategy at its table, as it was last checked.
 * @param {boolean} isChecked Whether that was with its present text.
 */
export function trialButtons(chosen, params, isChecked) {
  const trial = trialOf(chosen());
  const hasRanges = paramsOf(chosen(), params).some(({ range }) => range);
  const nothing = isChecked ? "it has no numbers under [params]" : "";
  const placeholder = hasRanges ? "those under [train]" : suggestedRanges(chosen(), params) || nothing;

  const start = (/** @type {Ask} */ ask) => trial.task.start(tableWith(chosen()), ask);
  const explain = () => {
    trial.explained = strategyName(chosen());
    start("explain");
  };
  const compare = () => {
    const rivals = game.strategies.filter(({ name, searches }) => !searches && name !== chosen());
    start({ compare: { strategies: [chosen(), ...rivals.map(({ name }) => name)] } });
  };
  const ranges = draftField(trial.ranges, (text) => (trial.ranges = text), { placeholder });
  return row(
    button("Which rules fire?", explain),
    button("Compare it", compare),
    button("Train it", () => train(chosen())),
    labelled("Ranges", ranges),
  );
}

/** @param {string} player */
async function train(player) {
  const { task, ranges } = trialOf(player);
  const settings = toSend(tableWith(player));
  // The last check may be of an earlier text. If this one has an error, the training will say so.
  /** @type {Outline | null} */
  const outline = await answerTo(settings, "outline").catch(() => null);
  const vary = typedRanges(ranges.trim() || suggestedRanges(player, outline?.params ?? []));
  task.start(settings, { train: { strategy: player, vary } });
  redraw();
}

/**
 * @param {string} player
 * @param {Param[]} params
 */
function paramsOf(player, params) {
  return params.filter(({ key }) => ownerOf(key) === strategyName(player));
}

/**
 * Ranges around its numbers, for a file that gives none of its own.
 * @param {string} player
 * @param {Param[]} params
 */
function suggestedRanges(player, params) {
  const own = paramsOf(player, params);
  if (own.some(({ range }) => range)) return "";
  const ranges = [];
  for (const { name, range } of own.map(keyOfParam)) {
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
