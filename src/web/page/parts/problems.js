// Shows problems, and puts that of the settings beside the control that caused it.

import { html, prose } from "../core/dom.js";
import { outline, store } from "../core/work.js";

/** A file's line is cut after this many characters. */
const LONGEST_EXCERPT = 160;

/**
 * @param {Problem} problem
 * @param {string} [kind] A further class.
 */
export function problemBox({ message, help, place }, kind = "") {
  const where = place?.file && `${place.file}, line ${place.line}`;
  const excerpt = place?.line_text?.trim().slice(0, LONGEST_EXCERPT);
  return html(
    "div",
    { class: `problem ${kind}`, role: "alert" },
    html("p", {}, sentence(message), help && [" ", sentence(help)]),
    where && html("p", { class: "place" }, where, excerpt && [": ", html("code", {}, excerpt)]),
  );
}

/** @param {string} text A message or a hint, which the server writes without a capital or a full stop. */
function sentence(text) {
  const capitalised = text.charAt(0).toUpperCase() + text.slice(1);
  return prose(/[.?!]$/.test(text) ? capitalised : `${capitalised}.`);
}

/** It stays until settings without a problem have been checked, so that it does not flicker during a drag. */
export function settingsProblem() {
  return outline.failure?.problem;
}

/** `set KEY`, `file NAME`, or an argument such as `goal`. */
function troubledControl() {
  const problem = settingsProblem();
  if (!problem) return null;
  const { place } = problem;
  if (place?.file) return `file ${place.file}`;
  if (place?.argument === "set") return `set ${place.text?.split("=")[0]}`;
  return place?.argument ?? store.lastControl;
}

/**
 * The settings' problem, if it belongs to this control.
 * @param {string} control
 */
export function problemOf(control) {
  const problem = settingsProblem();
  return problem && troubledControl() === control && problemInPlace(problem);
}

/**
 * A problem beside what it is about. If it is also the settings' problem, the frame does not repeat it.
 * @param {Problem} problem
 */
export function problemInPlace(problem) {
  return problemBox(problem, problem.message === settingsProblem()?.message ? "of-settings" : "");
}

/**
 * Why a job has no answer, unless the cause is the settings' own problem, which is shown elsewhere.
 * @param {import("../core/inquiry.js").Inquiry<unknown>} inquiry
 */
export function troubleOf({ problem, delay }) {
  if (delay) return html("p", { class: "warning", role: "status" }, delay);
  const isToldElsewhere = !outline.answer && (!outline.problem || outline.problem.message === problem?.message);
  return problem && !isToldElsewhere && problemBox(problem);
}
