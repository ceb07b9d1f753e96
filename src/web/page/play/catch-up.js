// Shows the bots' moves one after another, between two of the person's.

import { redraw } from "../core/redraw.js";

/** All of them are shown within this time. */
const CATCH_UP_MS = 1200;
const LONGEST_STEP_MS = 400;
/** A timer takes about this long at least, so a long wait skips steps. */
const SHORTEST_STEP_MS = 20;

export class CatchUp {
  /** The step on show. */
  step = 0;
  #last = 0;
  /** @type {number | undefined} */
  #timer;

  get isDone() {
    return this.step === this.#last;
  }

  /** @param {number} last */
  jumpTo(last) {
    clearTimeout(this.#timer);
    this.#last = last;
    this.step = last;
  }

  /** @param {number} last */
  walkTo(last) {
    const first = this.step + 1;
    this.jumpTo(last);
    if (first >= last || matchMedia("(prefers-reduced-motion)").matches) return;
    this.#showFrom(first, Math.min(LONGEST_STEP_MS, CATCH_UP_MS / (last - first)));
  }

  /**
   * @param {number} step
   * @param {number} pause
   */
  #showFrom(step, pause) {
    this.step = Math.min(step, this.#last);
    if (this.isDone) return;
    this.#timer = setTimeout(() => {
      this.#showFrom(step + Math.ceil(SHORTEST_STEP_MS / pause), pause);
      redraw();
    }, pause);
  }
}
