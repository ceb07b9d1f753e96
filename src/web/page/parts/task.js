// A job that the user starts and may stop, with its progress and its result.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { counted } from "../core/words.js";
import { store } from "../core/work.js";
import { withValues } from "../settings/seating.js";
import { isSame, toSend } from "../settings/values.js";
import { button, row, warning } from "./controls.js";
import { problemBox } from "./problems.js";

const OUTDATED = "The settings have changed since this was worked out. Its figures are of the earlier ones.";

/**
 * @param {import("../core/inquiry.js").Inquiry<View>} task
 * @param {Settings} settings Those that it would be started with now.
 * @param {(view: View, ask: Ask) => Child} result
 */
export function taskView(task, settings, result) {
  const { held, problem, question } = task;
  const isOutdated = held && !isSame(held.question.settings, toSend(settings));
  // A problem of settings that have changed since may have been mended.
  const failure = problem && isSame(question?.settings, toSend(settings)) && problemBox(problem);
  const isReplaced = task.state === "waiting" || failure;
  return html(
    "div",
    { class: "task" },
    task.state === "waiting" && progressRow(task),
    failure,
    isOutdated && warning(OUTDATED),
    held && html("div", { "data-state": isReplaced ? "stale" : "finished" }, result(held.answer, held.question.ask)),
  );
}

/** @param {import("../core/inquiry.js").Inquiry<View>} task */
function progressRow(task) {
  const { progress, delay } = task;
  const value = progress?.expected ? progress.played / progress.expected : 0;
  const ondrawn = (/** @type {Element} */ status) => status.scrollIntoView({ block: "nearest" });
  return html(
    "div",
    { class: "status", ondrawn },
    row(
      html("progress", { "aria-label": "Progress", value }),
      button("Stop", () => task.stop()),
      html("span", {}, delay || (progress ? counted(progress.played, "game") : "Starting…")),
    ),
  );
}

/** @param {Child[]} children */
export function actions(...children) {
  return html("div", { class: "row actions" }, children);
}

/**
 * Takes an answer's changes into the settings. Whether they are there is read from the settings each time.
 * @param {string} label
 * @param {Record<string, Value>} values
 */
export function applyButton(label, values) {
  const applied = () => withValues(game, store.settings, values);
  const isApplied = isSame(applied().set, store.settings.set);
  return [
    button(label, () => store.change(applied()), { class: "primary" }),
    html("span", { role: "status", class: "hint applied" }, isApplied && "Your settings have these values."),
  ];
}
