// The headline figures and the charts of the settings in hand.

import { html, prose } from "../core/dom.js";
import { Inquiry } from "../core/inquiry.js";
import { lastOutline, outline, setValue, store } from "../core/work.js";
import { smallChart } from "../parts/charts.js";
import { fold, signButton, singleClick, warning } from "../parts/controls.js";
import { difference, liveRun, tiles } from "../parts/live.js";
import { seatMark } from "../parts/seats.js";
import { verdicts } from "./verdicts.js";

/** A phone has room for this many figures under the controls. */
const FIGURES_AT_A_GLANCE = 3;

/** @type {Inquiry<Stage>} */
const run = new Inquiry();
/** A tile is worth its room once its figure has been more than nothing. It then stays, so that nothing jumps. */
const hasHappened = new Set();

export function figures() {
  return liveRun(run, (stage) => {
    const charts = stage.run.charts.toSorted((one, other) => rank(one) - rank(other));
    const findings = stage.run.result.findings.map(({ text }) => html("li", {}, prose(text)));
    return [
      tiles(stage, headlines(stage)),
      stage.changes && html("ul", { class: "seat-changes", "aria-label": "Win rates by seat" }, seatChanges(stage)),
      verdicts(run),
      html("div", { class: "charts" }, charts.map(smallChart)),
      stage.run.result.warnings.map(warning),
      html("ul", { class: "remarks", "aria-label": "Findings" }, findings),
      fold("Every figure", {}, html("div", { class: "scroll" }, html("table", {}, figureRows(stage)))),
    ];
  });
}

/** The first figures in one strip. A phone keeps it in view, since there the others are below all the controls. */
export function glance() {
  const stage = run.held?.answer;
  if (!stage) return null;
  const items = headlines(stage).flatMap((name) => stage.run.figures.filter((figure) => figure.name === name));
  const shown = items.slice(0, FIGURES_AT_A_GLANCE);
  return html(
    "ul",
    { class: "glance", "data-state": run.state, "aria-hidden": "true" },
    shown.map(({ name, reading }) => html("li", {}, html("small", {}, name), html("b", {}, reading.value))),
  );
}

/** @param {Stage} stage */
function headlines(stage) {
  for (const { name, reading } of [...stage.run.figures, ...(stage.changes?.figures ?? [])]) {
    if (reading.estimate.value || name.endsWith("_gap")) hasHappened.add(name);
  }
  return lastOutline()?.headlines.filter((name) => hasHappened.has(name)) ?? [];
}

/**
 * Who wins comes first, then the game's own charts, and last the other rates by seat or strategy.
 * @param {Chart} chart
 */
function rank({ name }) {
  if (name.startsWith("win_rate")) return 0;
  return /_rate_by_/.test(name) ? 2 : 1;
}

/** @param {Stage} stage */
function seatChanges(stage) {
  const bySeat = stage.run.figures.filter(({ name }) => /^win_rate\.seat\d$/.test(name));
  return bySeat.map(({ name, reading }, seat) =>
    html("li", { "aria-label": name }, seatMark(seat), `wins ${reading.value}`, difference(stage, name)),
  );
}

/** @param {Stage} stage */
function figureRows(stage) {
  const headings = ["figure", "value", ...(stage.changes ? ["difference"] : []), "meaning"];
  const rows = stage.run.figures.map(({ name, meaning, reading }) =>
    html(
      "tr",
      { key: name, "data-figure": name },
      html("td", {}, name),
      html("td", { class: "value" }, `${reading.value} `, html("small", {}, reading.interval)),
      stage.changes && html("td", { class: "value" }, difference(stage, name)),
      html("td", {}, prose(meaning)),
    ),
  );
  return [html("tr", {}, ...headings.map((heading) => html("th", {}, heading))), rows];
}

/** Every change in one place, also those that have no control, such as one seat's parameter. */
export function changeList() {
  const chips = Object.entries(store.settings.set).map(([key, value]) =>
    html(
      "li",
      { key },
      html("code", { title: value }, `${key} = ${value}`),
      signButton(
        "×",
        `Take back ${key}`,
        singleClick(() => setValue(key, null)),
      ),
    ),
  );
  if (chips.length === 0) return null;
  const sentences = (lastOutline()?.changes ?? []).map((text) => html("li", {}, prose(text)));
  return html(
    "div",
    { class: "panel" },
    html("h2", {}, "What you have changed"),
    html("ul", { class: "chips" }, chips),
    html("ul", { class: "remarks", "data-state": outline.state }, sentences),
  );
}
