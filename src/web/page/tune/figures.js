// The headline figures, the goals and the charts of the settings in hand.

import { fill, html, prose } from "../core/dom.js";
import { work } from "../core/work.js";
import { fold, signButton } from "../parts/controls.js";
import { chartFigure, difference, liveRun, tiles, warnings } from "../parts/live.js";
import { seatMark } from "../parts/seats.js";

/** @param {import("../core/screen.js").Screen} screen */
export function figures(screen) {
  const [notes, charts, table] = [html("div"), html("div", { class: "charts" }), html("table")];
  const headlines = html("ul", { class: "tiles", "aria-label": "Headline figures" });
  const seats = html("ul", { class: "seat-changes", "aria-label": "Win rates by seat" });
  const goals = html("ul", { class: "goals", "aria-label": "How the goals fare" });
  const findings = html("ul", { class: "remarks", "aria-label": "Findings" });
  const all = fold("Every figure", html("div", { class: "scroll" }, table));
  /** @type {Stage | null} */
  let last = null;

  /** A tile is worth its room once its figure has been more than nothing. It then stays, so that nothing jumps. */
  const hasHappened = new Set();

  const showHeadlines = () =>
    last && fill(headlines, tiles(last, work.outline?.headlines.filter((name) => hasHappened.has(name)) ?? []));
  const show = (/** @type {Stage} */ stage) => {
    last = stage;
    for (const { name, reading } of [stage.run, stage.changes].flatMap((view) => view?.figures ?? [])) {
      if (reading.estimate.value || name.endsWith("_gap")) hasHappened.add(name);
    }
    showHeadlines();
    fill(seats, stage.changes && seatChanges(stage));
    fill(goals, ...stage.run.goals.map((goal) => goalLine(stage, goal)));
    fill(charts, stage.run.charts.toSorted((one, other) => rank(one) - rank(other)).map(chartFigure));
    fill(notes, warnings(stage));
    fill(findings, ...stage.run.result.findings.map(({ text }) => html("li", {}, prose(text))));
    fill(table, figureRows(stage));
  };
  screen.follow(["checked"], showHeadlines);
  return [liveRun(screen, [headlines, seats, goals, charts, notes, findings, all], show).element, changeList(screen)];
}

/**
 * Who wins comes first, then the game's own charts, and last the other rates by seat or strategy.
 * @param {Chart} chart
 */
function rank({ name }) {
  return name.startsWith("win_rate") ? 0 : /_rate_by_/.test(name) ? 2 : 1;
}

/** @param {Stage} stage */
function seatChanges(stage) {
  const bySeat = stage.run.figures.filter(({ name }) => /^win_rate\.seat\d$/.test(name));
  return bySeat.map(({ name, reading }, seat) =>
    html("li", { "aria-label": name }, seatMark(seat), `wins ${reading.value}`, difference(stage, name)),
  );
}

/**
 * @param {Stage} stage
 * @param {View["goals"][number]} judged
 */
function goalLine(stage, { goal, verdict, reading }) {
  const measured = html("span", { class: "measured" }, `${reading.value} `, html("small", {}, reading.interval));
  // A goal that compares two figures measures neither.
  const figure = stage.run.figures.find(
    ({ name, reading: own }) => goal.startsWith(name) && own.estimate.value === reading.estimate.value,
  );
  return html(
    "li",
    {},
    html("span", { class: `verdict ${verdict}` }, verdict),
    html("code", {}, goal),
    measured,
    figure && difference(stage, figure.name),
  );
}

/** @param {Stage} stage */
function figureRows(stage) {
  const headings = ["figure", "value", ...(stage.changes ? ["difference"] : []), "meaning"];
  const line = (/** @type {Figure} */ { name, meaning, reading }) =>
    html(
      "tr",
      { "data-figure": name },
      html("td", {}, name),
      html("td", { class: "value" }, `${reading.value} `, html("small", {}, reading.interval)),
      stage.changes && html("td", { class: "value" }, difference(stage, name)),
      html("td", {}, prose(meaning)),
    );
  return [html("tr", {}, ...headings.map((heading) => html("th", {}, heading))), stage.run.figures.map(line)];
}

/**
 * Every change in one place, also those that have no control, such as one seat's parameter.
 * @param {import("../core/screen.js").Screen} screen
 */
function changeList(screen) {
  const [chips, sentences] = [html("ul", { class: "chips" }), html("ul", { class: "remarks" })];
  const element = html("div", { class: "panel" }, html("h2", {}, "What you have changed"), chips, sentences);
  const chip = (/** @type {[string, string]} */ [key, value]) =>
    html(
      "li",
      {},
      html("code", { title: value }, `${key} = ${value}`),
      signButton("×", `Take back ${key}`, () => work.set(key, null)),
    );
  screen.follow(["change", "checked"], () => {
    element.hidden = !Object.keys(work.settings.set).length;
    fill(chips, Object.entries(work.settings.set).map(chip));
    fill(sentences, ...(work.outline?.changes ?? []).map((text) => html("li", {}, prose(text))));
  });
  return element;
}
