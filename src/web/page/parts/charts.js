// The charts and the whole results that the server's renderer drew.

import { html } from "../core/dom.js";
import { fill } from "../core/patch.js";
import { button } from "./controls.js";
import { download } from "./files.js";

/** A chart's file is named by at most this many words of its title. */
const WORDS_IN_NAME = 8;

/**
 * @param {string} name
 * @param {string} title
 * @param {() => string} markup
 */
export function saveChart(name, title, markup) {
  const attributes = { class: "sign save", "aria-label": `Download the chart: ${title}`, title: "Download as SVG" };
  return button("↓", () => download(`${name}.svg`, markup()), attributes);
}

/** @param {Chart} chart */
export function smallChart({ name, title, small, full }) {
  const save = full && saveChart(name, title, () => full);
  return html("figure", { key: name, "data-chart": name }, save, html("div", { markup: small }));
}

/**
 * At its full width wherever there is room for that.
 * @param {Chart} chart
 */
export function fittedChart({ name, title, small, full }) {
  return html(
    "figure",
    { class: "fitted", "data-chart": name },
    full && saveChart(name, title, () => full),
    html("div", { class: "wide", markup: full ?? small }),
    html("div", { class: "narrow", markup: small }),
  );
}

/**
 * A result as the command line's own page would show it.
 * @param {View} view
 */
export function resultDocument(view) {
  return html("article", { class: "document fitted", markup: view.html, ondrawn: fitIntoPage });
}

/** @param {Element} result */
function fitIntoPage(result) {
  for (const chart of result.querySelectorAll(".wide > svg")) {
    const title = chart.querySelector("title")?.textContent ?? "chart";
    const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ["chart"];
    const name = words.slice(0, WORDS_IN_NAME).join("-");
    const holder = document.createElement("span");
    fill(holder, [saveChart(name, title, () => new XMLSerializer().serializeToString(chart))]);
    chart.closest("figure")?.prepend(holder);
  }
  // The address holds the settings, so a link within the result must leave it alone.
  for (const link of result.querySelectorAll("a[href^='#']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      result.querySelector(link.getAttribute("href") ?? "")?.scrollIntoView();
    });
  }
}
