// Puts the settings' problem beside the control that caused it.

import { fill, html } from "./dom.js";
import { work } from "./work.js";

/**
 * Where a control's problem appears.
 * @param {string} control `set KEY`, `file NAME`, or an argument such as `goal`.
 */
export function problemSlot(control) {
  return html("div", { "data-problem-of": control });
}

/** @param {Problem} problem */
export function problemBox({ text }) {
  return html("pre", { class: "problem", role: "alert" }, text);
}

/** @param {Problem} problem */
function controlOf({ place }) {
  if (place?.file) return `file ${place.file}`;
  return place?.argument === "set" ? `set ${place.text?.split("=")[0]}` : place?.argument;
}

/** @param {Element} elsewhere Takes a problem whose control is not in sight. */
export function placeProblem(elsewhere) {
  const slots = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-problem-of]")]);
  const inSight = (/** @type {string | undefined} */ control) =>
    slots.find((slot) => slot.dataset.problemOf === control && slot.parentElement?.checkVisibility());
  const { problem, lastControl } = work;
  const chosen = problem && (inSight(controlOf(problem)) ?? inSight(lastControl) ?? elsewhere);
  for (const slot of [...slots, elsewhere]) {
    if (problem && slot === chosen) fill(slot, problemBox(problem));
    else if (slot.firstChild) fill(slot);
  }
}
