// A job that the user starts and may stop, with its progress and its result.

import { fill, html, rendered } from "../core/dom.js";
import { problemBox } from "../core/problems.js";
import { Latest } from "../core/server.js";
import { isSame } from "../core/settings.js";
import { counted } from "../core/words.js";
import { work } from "../core/work.js";
import { button, row } from "./controls.js";
import { download } from "./files.js";

/** @typedef {(view: View) => Child} Actions */

export class Task {
  #job = new Latest();
  #status = html("div", { class: "status" });
  #result = html("div");
  #outdated = html("p", { class: "warning", hidden: true }, "The settings have changed since this was worked out.");
  /** @type {Settings | null} */
  #inHand = null;
  element = html("div", { class: "task" }, this.#status, this.#outdated, this.#result);

  constructor() {
    work.addEventListener("change", () => this.#markOutdated());
    this.element.addEventListener("applied", () => {
      this.#inHand = work.settings;
      this.#markOutdated();
    });
  }

  /**
   * @param {string | object} ask
   * @param {{actions?: Actions, settings?: Settings, draw?: (view: View) => Child}} options `actions` stand above the result.
   */
  start(ask, { actions = () => null, settings = work.settings, draw = resultDocument } = {}) {
    const inHand = work.settings;
    const bar = html("progress", { "aria-label": "Progress" });
    const count = html("span", {}, "Starting…");
    const stop = () => {
      this.#job.cancel();
      fill(this.#status);
    };
    fill(this.#status, row(bar, count, button("Stop", stop)));
    this.#status.scrollIntoView({ block: "nearest" });
    this.#job.ask({
      settings,
      ask,
      onProgress: ({ played, expected }) => {
        if (expected) bar.value = played / expected;
        count.textContent = counted(played, "game");
      },
      onAnswer: (/** @type {View} */ view) => {
        [this.#inHand, this.#result.dataset.state] = [inHand, "finished"];
        this.#markOutdated();
        fill(this.#status);
        fill(this.#result, html("div", { class: "row actions" }, actions(view)), draw(view));
      },
      onProblem: (problem) => {
        this.#result.dataset.state = "stale";
        fill(this.#status, problemBox(problem));
      },
    });
  }

  clear() {
    this.#job.cancel();
    this.#inHand = null;
    this.#markOutdated();
    fill(this.#status);
    fill(this.#result);
  }

  #markOutdated() {
    this.#outdated.hidden = !this.#inHand || isSame(this.#inHand, work.settings);
  }
}

/**
 * A result as the command line's own page would show it.
 * @param {View} view
 */
export function resultDocument(view) {
  const element = html("article", { class: "document" }, rendered(view.html));
  for (const chart of element.querySelectorAll(".wide > svg")) {
    const title = chart.querySelector("title")?.textContent ?? "chart";
    const name =
      title
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.slice(0, 8)
        .join("-") ?? "chart";
    chart.closest("figure")?.prepend(saveChart(name, title, () => new XMLSerializer().serializeToString(chart)));
  }
  // The address holds the settings, so a link within the result must leave it alone.
  for (const link of element.querySelectorAll("a[href^='#']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      element.querySelector(link.getAttribute("href") ?? "")?.scrollIntoView();
    });
  }
  return element;
}

/**
 * @param {string} name
 * @param {string} title
 * @param {() => string} markup
 */
export function saveChart(name, title, markup) {
  const attributes = { class: "sign save", "aria-label": `Download the chart: ${title}`, title: "Download as SVG" };
  return button("↓", () => download(`${name}.svg`, markup()), attributes);
}

/**
 * Takes an answer's changes into the settings.
 * @param {string} label
 * @param {() => Record<string, Value>} values
 */
export function applyButton(label, values) {
  const done = html("span", { role: "status", class: "hint" });
  const apply = async () => {
    await work.apply(values());
    done.textContent = "Applied. Undo takes it back.";
    done.dispatchEvent(new Event("applied", { bubbles: true }));
  };
  return [button(label, apply, { class: "primary" }), done];
}
