// Moves through the steps of a watched game, by hand or on its own.

import { html } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { button, controlOf, menu, signButton } from "../parts/controls.js";

/** Milliseconds for each step. @type {[string, string][]} */
const PACES = [
  ["1200", "slow"],
  ["500", "steady"],
  ["120", "fast"],
];

export class Transport {
  step = 0;
  last = 0;
  #pace = "500";
  /** @type {number | undefined} */
  #timer;

  get isRunning() {
    return this.#timer !== undefined;
  }

  /** @param {number} last The last step of the game that now begins. */
  reset(last) {
    this.last = last;
    this.pauseAt(0);
  }

  /** @param {number} step */
  pauseAt(step) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.step = Math.max(0, Math.min(step, this.last));
  }

  /** @param {number} step */
  #runFrom(step) {
    this.pauseAt(step);
    if (this.step < this.last) this.#timer = setTimeout(() => this.#runFrom(step + 1), Number(this.#pace));
    redraw();
  }

  #runOrPause() {
    if (this.isRunning) this.pauseAt(this.step);
    else this.#runFrom(this.step === this.last ? 0 : this.step + 1);
  }

  view() {
    const oninput = (/** @type {Event} */ event) => this.pauseAt(controlOf(event).valueAsNumber);
    return html(
      "div",
      { class: "row transport" },
      button(this.isRunning ? "Pause" : "Run", () => this.#runOrPause(), { class: "primary" }),
      signButton("‹", "Step back", () => this.pauseAt(this.step - 1)),
      signButton("›", "Step forward", () => this.pauseAt(this.step + 1)),
      html("input", { type: "range", min: 0, max: this.last, value: this.step, "aria-label": "Step", oninput }),
      html("span", { class: "count" }, `step ${this.step} of ${this.last}`),
      menu(PACES, this.#pace, (pace) => (this.#pace = pace), { "aria-label": "Pace" }),
    );
  }
}
