// Each player's chance to win a watched game: the chart of all steps, and the figures of the step on show.

import { html } from "../core/dom.js";
import { Inquiry } from "../core/inquiry.js";
import { percent } from "../core/words.js";
import { saveChart } from "../parts/charts.js";
import { controlOf, hint } from "../parts/controls.js";

/** The chart of a long game skips steps. The one on show is then played out on its own. @type {Inquiry<{by_seat: {value: number}[]}>} */
const skippedStep = new Inquiry();
let isDragging = false;

/**
 * By seat; `undefined` until this very step has been played out.
 * @param {View | undefined} chances
 * @param {Settings} settings
 * @param {number} game
 * @param {number} step
 */
export function chancesAt(chances, settings, game, step) {
  const measured = chances?.result.chances?.find((one) => one.step === step);
  if (measured || !chances) return measured?.by_seat;
  skippedStep.follow(settings, { chances: { game, step } });
  return skippedStep.answer?.by_seat;
}

/** @param {{value: number} | undefined} chance */
export function chanceRemark(chance) {
  return chance && html("span", { class: "end", title: "Chance to win" }, percent(chance.value));
}

/**
 * The renderer's chart, with a cursor at the step on show.
 * @param {View | undefined} chances
 * @param {import("./transport.js").Transport} transport
 */
export function chanceChart(chances, transport) {
  const chart = chances?.charts[0];
  if (!chart) return html("figure", { class: "chances" }, hint("Playing each moment out…"));
  const [from, to] = chart.ends ?? [0, 1];
  const pick = (/** @type {PointerEvent} */ event) => {
    isDragging = event.buttons === 1 && !(event.target instanceof HTMLButtonElement);
    if (!isDragging) return;
    const { left, width } = controlOf(event).getBoundingClientRect();
    const share = ((event.clientX - left) / width - from) / (to - from);
    transport.pauseAt(Math.round(share * transport.last));
  };
  const place = from + ((to - from) * transport.step) / (transport.last || 1);
  return html(
    "figure",
    { class: "chances", onpointerdown: pick, onpointermove: isDragging && pick },
    [saveChart(chart.name, chart.title, () => chart.full ?? ""), html("div", { markup: chart.small })],
    html("div", { class: "cursor", style: `left: ${100 * place}%` }),
  );
}
