// The settings in hand, with undo and redo.

import { isSame } from "./values.js";

const MOST_UNDONE = 200;

export class Store {
  /** The control that made the last change. A problem that names no control is shown there. */
  lastControl = "";
  /**
   * Every change passes through this, so that a game's page can make other settings follow.
   * @type {(next: Settings, previous: Settings) => Settings}
   */
  adjust = (next) => next;

  /** @type {object | undefined} */
  #gesture;
  #onChange;

  /**
   * @param {Steps} steps
   * @param {(settings: Settings) => void} onChange
   */
  constructor({ settings, earlier, undone }, onChange) {
    this.settings = settings;
    this.earlier = earlier;
    this.undone = undone;
    this.#onChange = onChange;
  }

  /**
   * @param {Settings} wanted
   * @param {Cause} cause
   */
  change(wanted, { control = "", gesture } = {}) {
    const settings = this.adjust(wanted, this.settings);
    if (isSame(settings, this.settings)) return;
    const goesOn = gesture !== undefined && gesture === this.#gesture;
    if (!goesOn) this.earlier = [...this.earlier, this.settings].slice(-MOST_UNDONE);
    this.undone = [];
    this.#take(settings, { control, gesture });
  }

  undo() {
    this.#move(this.earlier, this.undone);
  }

  redo() {
    this.#move(this.undone, this.earlier);
  }

  /**
   * @param {Settings[]} from
   * @param {Settings[]} to
   */
  #move(from, to) {
    const settings = from.pop();
    if (!settings) return;
    to.push(this.settings);
    this.#take(settings, {});
  }

  /**
   * @param {Settings} settings
   * @param {Cause} cause
   */
  #take(settings, { control = "", gesture }) {
    this.settings = settings;
    this.lastControl = control;
    this.#gesture = gesture;
    this.#onChange(settings);
  }
}
