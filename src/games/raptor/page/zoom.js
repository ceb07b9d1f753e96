// A window on a map, with buttons that enlarge a large one.

import { html } from "../../../web/page/core/dom.js";
import { controlOf, signButton } from "../../../web/page/parts/controls.js";

const MOST_ZOOM = 8;

export class Zoom {
  /** At 1 the whole map is in view. */
  factor = 1;

  buttons() {
    return html(
      "span",
      { class: "zoom end" },
      signButton("−", "Zoom out", (event) => this.#scale(event, 1 / 2), { disabled: this.factor === 1 }),
      signButton("+", "Zoom in", (event) => this.#scale(event, 2), { disabled: this.factor === MOST_ZOOM }),
    );
  }

  /**
   * The middle of the window stays on the same part of the map.
   * @param {Event} click
   * @param {number} times
   */
  #scale(click, times) {
    this.factor *= times;
    const frame = controlOf(click).closest(".screen")?.querySelector(".map-window");
    if (!frame) return;
    const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const down = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    requestAnimationFrame(() => {
      frame.scrollLeft = across * frame.scrollWidth - frame.clientWidth / 2;
      frame.scrollTop = down * frame.scrollHeight - frame.clientHeight / 2;
    });
  }

  /** @param {Child} map */
  window(map) {
    return html("div", { class: "map-window", style: `--zoom: ${this.factor}` }, map);
  }
}
