// Take it away: the rule text, the report, every file, and the command that gives the same figures.

import { html, prose } from "../core/dom.js";
import { Inquiry } from "../core/inquiry.js";
import { redraw } from "../core/redraw.js";
import { outline, store } from "../core/work.js";
import { resultDocument } from "../parts/charts.js";
import { button, hint, panel, row } from "../parts/controls.js";
import { downloadButton, downloadButtons } from "../parts/files.js";
import { liveRun } from "../parts/live.js";
import { actions, applyButton, taskView } from "../parts/task.js";
import { isOwnTable } from "../settings/seating.js";
import { inOneFolder } from "./finding.js";
import { intake, openPanel } from "./open.js";

const WHOLE_RUN =
  "That command, the charts and result.json are of your own table, with its players as they are, and have no goals. " +
  "`evenodds run scenario.toml` judges the goals.";

/** @type {Inquiry<Stage>} */
const run = new Inquiry();
/** @type {Inquiry<View>} */
const report = new Inquiry();
/** @type {Inquiry<View>} */
const rules = new Inquiry();
/** The command that was copied last. */
let copied = "";

/** @type {WorkScreen} */
export const takeAwayScreen = {
  name: "take-away",
  label: "Take it away",
  view: () =>
    html(
      "div",
      { class: "beside" },
      html("div", {}, scenarioFiles(), chartFiles(), openPanel()),
      html("div", {}, reportPanel(), ruleText()),
    ),
  takeFiles: (files) => intake.take(files),
};

/** Nothing is offered here that is of other settings than those in hand. */
function scenarioFiles() {
  const { answer, problem } = outline;
  return panel(
    "Your scenario",
    row(downloadButtons({ ...store.settings.files, ...answer?.files })),
    problem && hint("The scenario's own file can be written once its error is mended."),
    answer && [
      hint("Keep these in one folder. There, this command gives the figures that Tune shows:"),
      html("pre", { class: "command" }, html("code", {}, answer.command)),
      button(copied === answer.command ? "Copied" : "Copy the command", () => copy(answer.command)),
      !isOwnTable(store.settings) && hint(prose(WHOLE_RUN)),
    ],
  );
}

/** @param {string} command */
async function copy(command) {
  await navigator.clipboard.writeText(command);
  copied = command;
  redraw();
}

function chartFiles() {
  const files = () => {
    if (!run.answer?.is_last) return null;
    const { charts, result } = run.answer.run;
    const pictures = charts.map(({ name, full }) => downloadButton(`${name}.svg`, full ?? ""));
    return row(pictures, downloadButton("result.json", `${JSON.stringify(result, null, 2)}\n`));
  };
  return panel("Charts and figures", liveRun(run, files, { hasPin: false }));
}

function reportPanel() {
  const result = (/** @type {View} */ view) => {
    const { edition } = view.result;
    const apply = edition && applyButton("Apply the proposed edition", edition.set);
    return [actions(downloadButtons(inOneFolder(view.files)), apply), resultDocument(view)];
  };
  return panel(
    "The balance report",
    hint("What is off balance in these rules, how sure that is, and what to change. It takes a minute or two."),
    button("Write the report", () => report.start(store.settings, "report"), { class: "primary" }),
    taskView(report, store.settings, result),
  );
}

function ruleText() {
  rules.follow(store.settings, "rules");
  const text = rules.held && [row(downloadButtons(rules.answer?.files ?? {})), resultDocument(rules.held.answer)];
  return panel("The rules, for your players", html("div", { class: "rule-text", "data-state": rules.state }, text));
}
