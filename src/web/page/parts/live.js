// Figures and charts that follow the settings, and sharpen as games come in.

import { fill, html, prose, rendered } from "../core/dom.js";
import { problemBox } from "../core/problems.js";
import { Latest } from "../core/server.js";
import { versions } from "../core/versions.js";
import { work } from "../core/work.js";
import { counted } from "../core/words.js";
import { button } from "./controls.js";
import { saveChart } from "./task.js";

/**
 * @param {import("../core/screen.js").Screen} screen
 * @param {Child} content What `show` fills. It fades while it is stale.
 * @param {(stage: Stage) => void} show
 * @param {{toPlay?: (settings: Settings) => Settings | null, wide?: boolean}} options `toPlay` changes the settings in hand
 * and the pinned ones alike. `wide` wants every stage's charts in full.
 */
export function liveRun(screen, content, show, { toPlay = (settings) => settings, wide = false } = {}) {
  const job = new Latest();
  const count = html("span", { class: "count" });
  const bar = html("progress", { "aria-label": "Games played", value: 0 });
  const [pin, trouble] = [html("span", { class: "pin" }), html("div")];
  const element = html("div", { class: "live" }, html("div", { class: "row status" }, bar, count, pin), trouble);
  element.append(html("div", { class: "figures" }, content));
  /** What the figures on show are the finished result of. */
  let finished = "";

  const wanted = () => [toPlay(work.settings), versions.pinned && toPlay(versions.pinned.settings)];
  const update = () => {
    const [settings, pinned] = wanted();
    const question = JSON.stringify([settings, pinned]);
    if (!settings) return job.cancel();
    if (question === finished) return;
    finished = "";
    element.dataset.state = "waiting";
    job.ask({
      settings,
      ask: { live: { pinned, wide } },
      onAnswer: (/** @type {Stage} */ stage) => {
        const { games } = stage.run.result;
        const isCurrent = question === JSON.stringify(wanted());
        if (stage.is_last && isCurrent) finished = question;
        element.dataset.state = !isCurrent ? "waiting" : stage.is_last ? "finished" : "playing";
        bar.value = stage.is_last ? 1 : games / (work.outline?.games ?? Infinity);
        count.textContent = `${counted(games, "game")}${stage.is_last ? "" : " so far"}`;
        fill(trouble);
        show(stage);
      },
      onProblem: (problem) => {
        element.dataset.state = "stale";
        count.textContent = `Stale: ${problem.message.replaceAll("`", "")}`;
        // The settings' own problem is beside its control. Any other has no better place.
        fill(trouble, work.isChecked && problemBox(problem));
      },
    });
  };
  const showPin = () => fill(pin, pinControl());
  screen.follow(["change"], update);
  screen.addEventListener("hide", () => job.cancel());
  versions.addEventListener("pin", () => {
    showPin();
    if (screen.isShown) update();
  });
  showPin();
  return { element, update };
}

function pinControl() {
  const { pinned } = versions;
  if (pinned) return [`Differences are from “${pinned.name}” `, button("Unpin", () => versions.pin(null))];
  const pinNow = () => {
    const name = versions.nameOf(work.settings) ?? `pinned at ${new Date().toTimeString().slice(0, 5)}`;
    versions.pin({ name, settings: work.settings });
  };
  return button("Pin this version", pinNow, { title: "Every figure will show its difference from this version" });
}

/**
 * A figure's paired difference from the pinned version. It is strong if it stands out from chance.
 * @param {Stage} stage
 * @param {string} name
 */
export function difference({ changes }, name) {
  const change = changes?.figures.find((figure) => figure.name === name)?.reading;
  if (!change) return null;
  const isReal = changes?.result.tables.changes.some(({ metric, real }) => metric === name && real);
  const title = isReal ? "A real difference from the pinned version" : "Not clearly different from the pinned version";
  const sign = (change.estimate.value ?? 0) > 0 && !change.value.startsWith("+") ? "+" : "";
  return html(
    "span",
    { class: isReal ? "change real" : "change", title },
    sign + change.value,
    " ",
    html("small", {}, change.interval),
  );
}

/**
 * @param {Stage} stage
 * @param {string[]} names
 */
export function tiles(stage, names) {
  const figures = names.flatMap((name) => stage.run.figures.filter((figure) => figure.name === name));
  return figures.map(({ name, meaning, reading }) =>
    html(
      "li",
      { "data-figure": name },
      html("h3", {}, name),
      html("strong", {}, reading.value),
      " ",
      html("small", {}, reading.interval),
      difference(stage, name),
      html("p", {}, prose(meaning)),
    ),
  );
}

/**
 * @param {Chart} chart
 */
export function chartFigure({ name, title, small, full }) {
  return html("figure", { "data-chart": name }, full && saveChart(name, title, () => full), rendered(small));
}

/** @param {Stage} stage */
export function warnings({ run }) {
  return run.result.warnings.map((warning) => html("p", { class: "warning" }, prose(warning)));
}
