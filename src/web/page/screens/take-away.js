// Take it away: the rule text, the report, every file, and the command that gives the same figures.

import { goToGame } from "../core/address.js";
import { fill, html } from "../core/dom.js";
import { game } from "../core/game.js";
import { Latest, answerTo, plainProblem } from "../core/server.js";
import { asWritten } from "../core/settings.js";
import { versions } from "../core/versions.js";
import { work } from "../core/work.js";
import { button, hint, panel, row } from "../parts/controls.js";
import { downloadButton, dropZone } from "../parts/files.js";
import { liveRun } from "../parts/live.js";
import { Task, applyButton, resultDocument } from "../parts/task.js";

/** @typedef {import("../core/screen.js").Screen} Screen */

/** @param {Screen} screen */
export function takeAwayScreen(screen) {
  const open = panel(
    "Open a scenario",
    dropZone("Drop a scenario with its strategies and maps, or a result.json", openScenario),
  );
  return html(
    "div",
    { class: "beside" },
    html("div", {}, scenarioFiles(screen), chartFiles(screen), open),
    html("div", {}, game.has_report && report(), ruleText(screen)),
  );
}

/** @param {Record<string, string>} files */
function downloads(files) {
  return Object.entries(files).map(([name, text]) => downloadButton(name, text));
}

/** @param {Screen} screen */
function scenarioFiles(screen) {
  const [files, command] = [row(), html("code")];
  const copy = button("Copy the command", async () => {
    await navigator.clipboard.writeText(command.textContent ?? "");
    copy.textContent = "Copied";
  });
  const element = panel(
    "Your scenario",
    files,
    hint("Keep these in one folder. There, this command gives the figures that Tune shows:"),
    html("pre", { class: "command" }, command),
    copy,
  );
  screen.follow(["checked"], () => {
    element.dataset.state = work.problem ? "stale" : "finished";
    fill(files, downloads({ ...work.settings.files, ...work.outline?.files }));
    [command.textContent, copy.textContent] = [work.outline?.command ?? "", "Copy the command"];
  });
  return element;
}

/** @param {Screen} screen */
function chartFiles(screen) {
  const files = row();
  const show = (/** @type {Stage} */ { run, is_last }) => {
    const charts = run.charts.map(({ name, full }) => downloadButton(`${name}.svg`, full ?? ""));
    fill(files, is_last && [charts, downloadButton("result.json", `${JSON.stringify(run.result, null, 2)}\n`)]);
  };
  return panel("Charts and figures", liveRun(screen, files, show).element);
}

function report() {
  const task = new Task();
  /** @type {import("../parts/task.js").Actions} */
  const actions = ({ files, result: { edition } }) => [
    downloads(Object.fromEntries(Object.entries(files).filter(([name]) => name.endsWith(".html")))),
    edition && applyButton("Apply the proposed edition", () => edition.set),
  ];
  return panel(
    "The balance report",
    hint("What is off balance in these rules, how sure that is, and what to change. It takes a minute or two."),
    button("Write the report", () => task.start("report", { actions }), { class: "primary" }),
    task.element,
  );
}

/** @param {Screen} screen */
function ruleText(screen) {
  const [job, text] = [new Latest(), html("div", { class: "rule-text" })];
  screen.follow(["change"], () =>
    job.ask({
      settings: work.settings,
      ask: "rules",
      onAnswer: (/** @type {View} */ view) => {
        text.dataset.state = "finished";
        fill(text, row(downloads(view.files)), resultDocument(view));
      },
      onProblem: () => (text.dataset.state = "stale"),
    }),
  );
  return panel("The rules, for your players", text);
}

/** @param {Record<string, string>} files */
async function openScenario(files) {
  const candidates = Object.keys(files).filter((name) => /\.(toml|json)$/i.test(name));
  /** @type {Settings[]} */
  const scenarios = [];
  /** @type {Map<string, Problem>} */
  const problems = new Map();
  for (const name of candidates) {
    await answerTo({ ...asWritten(name), rotate: null, files }, "open").then(
      (settings) => scenarios.push(/** @type {Settings} */ (settings)),
      (problem) => problems.set(name, problem),
    );
  }
  if (scenarios.length > 1)
    throw plainProblem("Several of these files are scenarios. Drop one at a time, with the files that it names.");
  const [settings] = scenarios;
  // Strategy files are TOML too, and fail as scenarios. The file that no other one names is the likely scenario.
  const isNamed = (/** @type {string} */ name) =>
    Object.entries(files).some(([other, text]) => other !== name && text.includes(name));
  const likely = candidates.find((name) => !isNamed(name)) ?? candidates[0];
  if (!settings)
    throw (
      problems.get(likely) ??
      plainProblem("None of these is a scenario (.toml) or a result (.json). Maps go under Draw.")
    );
  if (settings.game !== game.name) return goToGame(settings.game, settings);
  versions.setAside(work.settings);
  work.change({ ...settings, files: { ...work.settings.files, ...settings.files } });
}
