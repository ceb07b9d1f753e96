// Strategies: choose, edit, copy, rename and delete them.

import { html, prose } from "../core/dom.js";
import { game } from "../core/game.js";
import { Inquiry } from "../core/inquiry.js";
import { plainProblem, textOf } from "../core/server.js";
import { change, players, store } from "../core/work.js";
import { button, hint, panel, row, singleClick, textField } from "../parts/controls.js";
import { FileIntake, download } from "../parts/files.js";
import { problemInPlace } from "../parts/problems.js";
import {
  freeName,
  isStrategy,
  ownStrategies,
  stemOf,
  withStrategyRenamed,
  withoutStrategy,
} from "../settings/files.js";
import { overridesOf, strategyName, withPlayers, withoutOverrides } from "../settings/seating.js";
import { codeEditor } from "./code-editor.js";
import { reference } from "./reference.js";
import { forgetTrial, renameTrial, stopTrialsExcept, tableWith, trialButtons, trialResult } from "./trials.js";

/** The outline of a table with the chosen strategy at it. @type {Inquiry<Outline>} */
const check = new Inquiry();
const intake = new FileIntake(addDropped);

/** A bundled strategy's name, or a file's. */
let chosen = players()[0];
/** Its place in the list, which stays if an undo takes its name away. */
let place = 0;
/** The files after a drop that replaced some, with the names of those. @type {{files: object, names: string[]} | null} */
let replaced = null;

/** @type {WorkScreen} */
export const strategiesScreen = {
  name: "strategies",
  label: "Strategies",
  view() {
    const names = [...ownStrategies(store.settings), ...game.strategies.map(({ name }) => name)];
    if (!names.includes(chosen)) chosen = names[Math.min(place, names.length - 1)];
    place = names.indexOf(chosen);
    stopTrialsExcept(names);
    check.follow(tableWith(chosen), "outline");
    const buttons = trialButtons(() => chosen, check.held?.answer.params ?? [], Boolean(check.answer));
    const editing = html("div", { class: "panel" }, heading(), overrides(), editor(), verdict(), buttons);
    return html(
      "div",
      { class: "three" },
      html("div", {}, list(names)),
      html("div", {}, editing, trialResult(chosen, add)),
      reference,
    );
  },
  takeFiles: (files) => intake.take(files),
};

function bundled() {
  return game.strategies.find(({ name }) => name === chosen);
}

function chosenText() {
  return bundled()?.text ?? store.settings.files[chosen];
}

/** @param {string[]} names */
function list(names) {
  const choices = names.map((name) => {
    const label = [name, players().includes(name) && html("small", {}, " plays")];
    return button(label, () => (chosen = name), { key: name, "aria-current": String(name === chosen) });
  });
  const hasReplaced = replaced?.files === store.settings.files && replaced.names.length > 0;
  return panel(
    "Strategies",
    html("div", { class: "choices" }, choices),
    intake.zone("Drop a strategy file here, or choose one"),
    hasReplaced && hint(`That replaced ${replaced?.names.join(", ")}. Undo brings it back.`),
    intake.problems(),
  );
}

function heading() {
  const isBundled = Boolean(bundled());
  const copy = () => add(`my-${strategyName(chosen).replace(/^my-/, "")}`, chosenText());
  const seatFirst = () => store.change(withPlayers(game, store.settings, players().with(0, chosen)));
  const remove = () => store.change(withoutStrategy(game, store.settings, chosen));
  return row(
    isBundled ? html("h2", {}, chosen) : textField(strategyName(chosen), rename, { "aria-label": "Its name" }),
    button(isBundled ? "Edit a copy" : "Copy", singleClick(copy), { class: isBundled && "primary" }),
    button("Put it in seat 1", singleClick(seatFirst), { disabled: players()[0] === chosen }),
    !isBundled && [button("Download", () => download(chosen, chosenText())), button("Delete", singleClick(remove))],
  );
}

/** The values that play in place of those in the file. */
function overrides() {
  const ofSeats = Object.entries(store.settings.set).filter(([key]) => {
    const seat = key.match(/^seat(\d)\./)?.[1];
    return seat && players()[Number(seat) - 1] === chosen;
  });
  const all = [...Object.entries(overridesOf(game, store.settings, strategyName(chosen))), ...ofSeats];
  if (all.length === 0) return null;
  const takeBack = () => {
    const next = withoutOverrides(game, store.settings, strategyName(chosen));
    const set = Object.entries(next.set).filter(([key]) => ofSeats.every(([ofSeat]) => ofSeat !== key));
    store.change({ ...next, set: Object.fromEntries(set) });
  };
  const values = all.map(([key, value]) => `\`${key} = ${value}\``).join(", ");
  const words = prose(`It plays with ${values}, set under Tune in place of the file's own. `);
  return html("p", { class: "warning overrides" }, words, button("Use the file's values", takeBack));
}

function editor() {
  /** @type {(text: string, gesture: object) => void} */
  const edit = (text, gesture) => {
    change({ files: { ...store.settings.files, [chosen]: text } }, { control: `file ${chosen}`, gesture });
  };
  const { place } = check.problem ?? {};
  return codeEditor(chosen, chosenText(), bundled() ? null : edit, place?.file === chosen ? place.span : undefined);
}

function verdict() {
  const problem = check.failure?.problem;
  const fine = bundled() ? "A bundled strategy. Edit a copy to make it yours." : "No errors.";
  const content = problem ? problemInPlace(problem) : check.held && hint(fine);
  return html(
    "div",
    { class: "checked", role: "status", "data-state": check.problem ? "finished" : check.state },
    content,
  );
}

/**
 * @param {string} stem
 * @param {string} text
 */
function add(stem, text) {
  chosen = freeName(game, store.settings.files, stem, "toml");
  forgetTrial(chosen);
  change({ files: { ...store.settings.files, [chosen]: text } });
}

/** @param {string} wanted */
function rename(wanted) {
  if (!wanted || strategyName(wanted) === strategyName(chosen)) return;
  const name = freeName(game, store.settings.files, strategyName(wanted), "toml");
  store.change(withStrategyRenamed(game, store.settings, chosen, name));
  renameTrial(chosen, name);
  chosen = name;
}

/**
 * A file under a name that is here already is its corrected copy, and takes its place.
 * @param {GivenFile[]} given
 */
async function addDropped(given) {
  /** @type {Record<string, string>} */
  const texts = {};
  /** @type {Problem[]} */
  const problems = [];
  for (const { file } of given) {
    await strategyIn(file).then(
      (text) => (texts[freeName(game, texts, strategyName(stemOf(file.name)), "toml")] = text),
      (problem) => problems.push(problem),
    );
  }
  const { files } = store.settings;
  const names = Object.keys(texts).filter((name) => Object.hasOwn(files, name) && files[name] !== texts[name]);
  for (const name of Object.keys(texts)) {
    if (!Object.hasOwn(files, name)) forgetTrial(name);
  }
  change({ files: { ...files, ...texts } });
  replaced = { files: store.settings.files, names };
  chosen = Object.keys(texts)[0] ?? chosen;
  return problems;
}

/** @param {File} file */
async function strategyIn(file) {
  const text = await textOf(file);
  if (isStrategy(text)) return text;
  throw plainProblem(`\`${file.name}\` has no \`[decide]\`, so it is no strategy. Open a scenario under Take it away`);
}
