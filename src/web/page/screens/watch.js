// Watch: any game, step by step, beside each player's chance to win.

import { fill, html, rendered } from "../core/dom.js";
import { game } from "../core/game.js";
import { problemBox } from "../core/problems.js";
import { Latest } from "../core/server.js";
import { keep, recall } from "../core/storage.js";
import { work } from "../core/work.js";
import { button, hint, labelled, menu, offer, row, showText, signButton, textField } from "../parts/controls.js";
import { seatChoices } from "../parts/seats.js";
import { scenesOf, tabletop } from "../parts/tabletop.js";
import { saveChart } from "../parts/task.js";

const WATCHED = `${game.name}/watched`;
/** @type {[string, string][]} */
const PACES = [
  ["1200", "slow"],
  ["500", "steady"],
  ["120", "fast"],
];

/**
 * @param {import("../core/screen.js").Screen} screen
 * @param {(game: number, seat: number, after: number) => void} takeSeat
 */
export function watchScreen(screen, takeSeat) {
  const [job, view, chances] = [new Latest(), tabletop(), chanceChart((step) => transport.pauseAt(step))];
  const [status, command] = [html("div", { class: "status", role: "status" }), html("code")];
  /** @type {{played: Playthrough, scenes: Scene[]} | null} */
  let shown = null;
  /** @type {string} */
  let wanted = recall(WATCHED) ?? "0";
  let finished = "";

  const showStep = (/** @type {number} */ step) => {
    if (!shown) return;
    chances.point(step, shown.scenes.length - 1);
    view.show(shown.played, shown.scenes[step], step, (seat) => chances.of(seat, step));
    sit.disabled = step === shown.scenes.length - 1;
  };
  const transport = transportControls(showStep);

  const load = (which = wanted) => {
    const question = JSON.stringify([work.settings, (wanted = which)]);
    if (question === finished) return;
    [finished, table.dataset.state] = ["", "waiting"];
    fill(status, /^\d+$/.test(which) ? null : "Looking for that game…");
    job.ask({
      settings: work.settings,
      ask: { watch: { game: which } },
      onAnswer: (/** @type {{steps: Playthrough} | {chances: View}} */ answer) => {
        if ("chances" in answer) chances.show(answer.chances);
        else begin(answer.steps);
        showStep(transport.step());
      },
      onProblem: (problem) => {
        table.dataset.state = "stale";
        fill(status, problemBox(problem));
      },
      onEnd: () => {
        if (table.dataset.state === "playing") [finished, table.dataset.state] = [question, "finished"];
      },
    });
  };
  const begin = (/** @type {Playthrough} */ played) => {
    [shown, table.dataset.state, command.textContent] = [
      { played, scenes: scenesOf(played) },
      "playing",
      played.command,
    ];
    fill(status);
    keep(WATCHED, String(played.game));
    showText(number, String(played.game));
    offer(seat, seatChoices(played.seats));
    chances.show(null);
    transport.reset(played.steps.length - 1);
  };

  const number = textField(load, { inputmode: "numeric", size: 7 });
  const seat = menu([], "", undefined, { "aria-label": "Seat to take" });
  const sit = button("Play from here", () => {
    if (shown) takeSeat(shown.played.game, Number(seat.value), shown.played.steps[transport.step()].decisions);
  });
  const table = html(
    "div",
    { class: "table" },
    html("div", {}, transport.element, view.board, view.players),
    html("div", {}, chances.element, view.story),
  );
  screen.follow(["change"], () => load());
  screen.addEventListener("hide", () => {
    job.cancel();
    transport.pauseAt(transport.step());
  });
  return [
    row(
      labelled("Game number", number),
      button("Next game", () => load(String((shown?.played.game ?? 0) + 1))),
      button("A typical one", () => load("median")),
      button("The longest", () => load("longest")),
      button("The shortest", () => load("shortest")),
      html("span", { class: "row end" }, sit, "as", seat),
    ),
    status,
    table,
    hint("The same game in a terminal: ", command),
  ];
}

/** @param {(step: number) => void} onStep */
function transportControls(onStep) {
  /** @type {number | undefined} */
  let timer;
  const step = () => slider.valueAsNumber;
  const goTo = (/** @type {number} */ wanted) => {
    slider.valueAsNumber = wanted;
    count.textContent = `step ${step()} of ${slider.max}`;
    onStep(step());
  };
  const pauseAt = (/** @type {number} */ wanted) => {
    clearTimeout(timer);
    [timer, run.textContent] = [undefined, "Run"];
    goTo(wanted);
  };
  const runFrom = (/** @type {number} */ wanted) => {
    if (wanted >= Number(slider.max)) return pauseAt(wanted);
    goTo(wanted);
    [timer, run.textContent] = [setTimeout(() => runFrom(wanted + 1), Number(pace.value)), "Pause"];
  };
  const slider = html("input", {
    type: "range",
    min: 0,
    max: 0,
    value: 0,
    "aria-label": "Step",
    oninput: () => pauseAt(step()),
  });
  const count = html("span", { class: "count" });
  const pace = menu(PACES, "500", undefined, { "aria-label": "Pace" });
  const runOrPause = () =>
    timer === undefined ? runFrom(slider.value === slider.max ? 0 : step() + 1) : pauseAt(step());
  const run = button("Run", runOrPause, { class: "primary" });
  const back = signButton("‹", "Step back", () => pauseAt(step() - 1));
  const forward = signButton("›", "Step forward", () => pauseAt(step() + 1));
  const reset = (/** @type {number} */ last) => {
    slider.max = String(last);
    pauseAt(0);
  };
  return {
    element: html("div", { class: "row transport" }, run, back, forward, slider, count, pace),
    step,
    pauseAt,
    reset,
  };
}

/**
 * The renderer's chart, with a cursor at the step on show.
 * @param {(step: number) => void} onPick
 */
function chanceChart(onPick) {
  const cursor = html("div", { class: "cursor" });
  /** @type {View | null} */
  let view = null;
  let steps = 1;
  const ends = () => view?.charts[0].ends ?? [0, 1];
  const pick = (/** @type {PointerEvent} */ event) => {
    if (!view || event.buttons !== 1 || event.target instanceof HTMLButtonElement) return;
    const [{ left, width }, [from, to]] = [element.getBoundingClientRect(), ends()];
    onPick(Math.round((((event.clientX - left) / width - from) / (to - from)) * steps));
  };
  const element = html("figure", { class: "chances", onpointerdown: pick, onpointermove: pick });
  return {
    element,
    /** @param {View | null} chances */
    show(chances) {
      const chart = (view = chances)?.charts[0];
      if (!chart) return fill(element, hint("Playing each moment out…"));
      fill(
        element,
        saveChart(chart.name, chart.title, () => chart.full ?? ""),
        rendered(chart.small),
        cursor,
      );
    },
    /** @type {(step: number, last: number) => void} */
    point(step, last) {
      const [from, to] = ends();
      steps = last || 1;
      cursor.style.left = `${100 * (from + ((to - from) * step) / steps)}%`;
    },
    /** @type {(seat: number, step: number) => Child} */
    of(seat, step) {
      const chance = view?.result.chances?.findLast((measured) => measured.step <= step)?.by_seat[seat].value;
      return (
        chance !== undefined && html("span", { class: "end", title: "Chance to win" }, `${Math.round(100 * chance)}%`)
      );
    },
  };
}
