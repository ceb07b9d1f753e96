// One tab of the workbench. It keeps its state while hidden, but follows the settings only while shown.

import { html } from "./dom.js";
import { work } from "./work.js";

export class Screen extends EventTarget {
  isShown = false;

  /**
   * @param {string} name
   * @param {string} label
   */
  constructor(name, label) {
    super();
    this.name = name;
    this.label = label;
    this.element = html("div", {
      class: `screen ${name}`,
      id: name,
      role: "region",
      "aria-label": label,
      hidden: true,
    });
  }

  /** @param {boolean} isShown */
  show(isShown) {
    if (isShown === this.isShown) return;
    [this.isShown, this.element.hidden] = [isShown, !isShown];
    this.dispatchEvent(new Event(isShown ? "show" : "hide"));
  }

  /**
   * Calls `update` when the screen is shown, and then after each of these events of the work.
   * @param {("change" | "checked")[]} events
   * @param {() => void} update
   */
  follow(events, update) {
    for (const event of events) work.addEventListener(event, () => this.isShown && update());
    this.addEventListener("show", update);
  }
}
