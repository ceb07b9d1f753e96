// Figures and charts that follow the settings, and sharpen as games come in.

import { html, prose } from "../core/dom.js";
import { versions } from "../core/visit.js";
import { counted } from "../core/words.js";
import { lastOutline, store } from "../core/work.js";
import { isSame, toSend } from "../settings/values.js";
import { button, row } from "./controls.js";
import { goTo } from "./history.js";
import { settingsProblem, troubleOf } from "./problems.js";

/**
 * Follows the settings with `run`, and shows its last stage. That fades while it is of other settings.
 * @param {import("../core/inquiry.js").Inquiry<Stage>} run
 * @param {(stage: Stage) => Child} content
 * @param {{toPlay?: (settings: Settings) => Settings, wide?: boolean, hasPin?: boolean}} options `toPlay` changes the
 * settings in hand and the pinned ones alike. `wide` wants every stage's charts in full.
 */
export function liveRun(run, content, { toPlay = (settings) => settings, wide = false, hasPin = true } = {}) {
  const pinned = hasPin && versions.pinned ? toSend(toPlay(versions.pinned.settings)) : null;
  run.follow(toPlay(store.settings), { live: { pinned, wide } });
  const stage = run.held?.answer;
  const games = stage?.run.result.games ?? 0;
  const done = stage?.is_last ? 1 : games / (lastOutline()?.games ?? Infinity);
  const status = html(
    "div",
    { class: "row status" },
    html("progress", { "aria-label": "Games played", value: done }),
    html("span", { class: "count" }, statusText(run)),
    hasPin && html("span", { class: "pin" }, pinControl()),
  );
  const figures = html("div", { class: "figures" }, stage && content(stage));
  return html("div", { class: "live", "data-state": run.state }, status, troubleOf(run), figures);
}

/** @param {import("../core/inquiry.js").Inquiry<Stage>} run */
function statusText({ problem, held }) {
  if (problem) return `Stale: ${problem.message.replaceAll("`", "")}`;
  if (!held) return "";
  const games = counted(held.answer.run.result.games, "game");
  if (!held.answer.is_last) return `${games} so far`;
  const isJudging = !held.isWhole && held.question.settings.goals.length > held.answer.run.goals.length;
  return isJudging ? `${games}; still judging the goals` : games;
}

function pinControl() {
  const { pinned } = versions;
  if (!pinned) {
    const title = "Every figure will show its difference from it";
    return button("Pin this version", pinNow, { title, disabled: Boolean(settingsProblem()) });
  }
  const isInHand = isSame(toSend(pinned.settings), toSend(store.settings));
  const back = button("Go back to it", () => goTo(pinned.settings), { disabled: isInHand });
  return [
    `Differences are from “${pinned.name}”`,
    row(
      back,
      button("Unpin", () => versions.unpin()),
    ),
  ];
}

function pinNow() {
  versions.pin(versions.preserve(store.settings, `Pinned at ${new Date().toTimeString().slice(0, 5)}`));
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
  const sign = parseFloat(change.value) > 0 && !change.value.startsWith("+") ? "+" : "";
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
  const items = figures.map(({ name, meaning, reading }) =>
    html(
      "li",
      { key: name, "data-figure": name },
      html("h3", {}, name),
      html("strong", {}, reading.value),
      " ",
      html("small", {}, reading.interval),
      difference(stage, name),
      html("p", {}, prose(meaning)),
    ),
  );
  return html("ul", { class: "tiles", "aria-label": "Headline figures" }, items);
}
