// Play: take a seat against the bots. The server replays the choices so far, and sends only what a player may see.

import { fill, html } from "../core/dom.js";
import { problemBox } from "../core/problems.js";
import { Latest } from "../core/server.js";
import { isSame } from "../core/settings.js";
import { work } from "../core/work.js";
import { button, fold, hint, labelled, menu, offer, row, toggle } from "../parts/controls.js";
import { gamePage } from "../parts/game-page.js";
import { saveMatch, savedMatch } from "../parts/saved-match.js";
import { seatChoices } from "../parts/seats.js";
import { scenesOf, tabletop } from "../parts/tabletop.js";

/** @typedef {import("../parts/saved-match.js").Match} Match */
/** @typedef {{choose: (option: string | null) => void, leave: () => void}} Moves */

/** The bots' moves between two of the person's are all shown within this time. */
const CATCH_UP_MS = 1200;
const LONGEST_STEP_MS = 400;

const matchAtStart = await savedMatch();

/** @param {Match} match */
function hasMoved({ takeover }) {
  return takeover.choices.length > 0 || takeover.has_left;
}

function randomNumber() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/** @param {import("../core/screen.js").Screen} screen */
export function playScreen(screen) {
  const [job, view] = [new Latest(), tabletop()];
  const [trouble, decision] = [
    html("div"),
    html("div", { class: "panel decision", role: "group", "aria-label": "Your move" }),
  ];
  /** It keeps the rules that it began with. @type {Match | null} */
  let match = matchAtStart;
  /** The step on show; `null` before a match's first answer. @type {number | null} */
  let step = null;
  /** @type {number | undefined} */
  let timer;
  /** @type {Reading[]} */
  let odds = [];
  let showDecision = () => {};

  const go = (/** @type {Match} */ next) => {
    saveMatch((match = next));
    [odds, decision.dataset.state, back.disabled] = [[], "waiting", !hasMoved(next)];
    clearTimeout(timer);
    markOutdated();
    job.ask({
      settings: next.settings,
      ask: { play: { game: next.game, takeover: next.takeover, odds: wantsOdds.checked } },
      onAnswer: (/** @type {{steps: Playthrough} | {odds: Reading[]}} */ answer) => {
        if (next !== match) return;
        if ("steps" in answer) return catchUp(answer.steps, next.takeover.seat);
        odds = answer.odds;
        showDecision();
      },
      onProblem: (problem) => fill(trouble, problemBox(problem)),
    });
  };
  /** @type {(change: (takeover: Takeover) => Partial<Takeover>) => void} */
  const amend = (change) => {
    if (match) go({ ...match, takeover: { ...match.takeover, ...change(match.takeover) } });
  };
  /** @type {Moves} */
  const moves = {
    choose: (option) =>
      decision.dataset.state === "open" && amend(({ choices }) => ({ choices: [...choices, option] })),
    leave: () => amend(() => ({ has_left: true })),
  };

  /** @type {(played: Playthrough, own: number) => void} */
  const catchUp = (played, own) => {
    const [scenes, last] = [scenesOf(played), played.steps.length - 1];
    const isStill = step === null || matchMedia("(prefers-reduced-motion)").matches;
    const first = isStill ? last : Math.min((step ?? 0) + 1, last);
    const pause = Math.min(LONGEST_STEP_MS, CATCH_UP_MS / (last - first));
    showDecision = () => step === last && fill(decision, decisionControls(played, scenes[last], own, odds, moves));
    const showFrom = (/** @type {number} */ next) => {
      view.show(played, scenes[(step = next)], next, () => null);
      // A timer takes some milliseconds at least, so a long wait skips steps.
      if (next < last) timer = setTimeout(() => showFrom(Math.min(last, next + Math.ceil(20 / pause))), pause);
      else decision.dataset.state = "open";
      showDecision();
    };
    fill(trouble);
    showFrom(first);
  };

  /** @type {(number: number, seat: number, after: number) => Match} */
  const newMatch = (number, seat, after) => {
    step = null;
    return {
      settings: work.settings,
      game: String(number),
      takeover: { seat, after, luck: randomNumber(), choices: [], has_left: false },
    };
  };
  const deal = () => go(newMatch(randomNumber() % 1_000_000, Number(seat.value), 0));
  const seat = menu([], "", () => (match && hasMoved(match) ? null : deal()));
  const wantsOdds = toggle(() => amend(() => ({})));
  const back = button("Take back", () =>
    amend(({ choices, has_left }) => (has_left ? { has_left: false } : { choices: choices.slice(0, -1) })),
  );
  const outdated = html(
    "p",
    { class: "warning" },
    "This game began under other settings. A new game takes the present ones.",
  );
  const markOutdated = () => (outdated.hidden = !match || isSame(match.settings, work.settings));

  screen.follow(["change"], () => {
    offer(seat, seatChoices(work.players), String(match?.takeover.seat));
    markOutdated();
  });
  // A game in which nothing has been chosen yet loses nothing by being dealt again.
  const isWorthKeeping = (/** @type {Match} */ kept) => hasMoved(kept) || isSame(kept.settings, work.settings);
  screen.addEventListener("show", () => (match && isWorthKeeping(match) ? go(match) : deal()));
  screen.addEventListener("hide", () => job.cancel());

  const element = [
    row(
      labelled("Your seat", seat),
      button("New game", deal),
      back,
      html("span", { class: "end" }, labelled("Show the odds", wantsOdds)),
    ),
    outdated,
    trouble,
    html("div", { class: "table" }, html("div", {}, view.board, view.players), html("div", {}, decision, view.story)),
  ];
  /** @type {(number: number, seat: number, after: number) => void} */
  const takeSeat = (number, seat, after) => void (match = newMatch(number, seat, after));
  return { element, takeSeat };
}

/**
 * @param {Playthrough} played
 * @param {Scene} scene
 * @param {number} seat
 * @param {Reading[]} odds
 * @param {Moves} moves
 */
function decisionControls({ asked, winners, ending }, scene, seat, odds, { choose, leave }) {
  if (!asked)
    return [
      html("h2", { tabindex: -1 }, winners.includes(seat) ? "You won" : "You did not win"),
      html("p", {}, ending),
    ];
  const option = (/** @type {Offer} */ offered, /** @type {number} */ index) => {
    const [label, note] = gamePage.option(asked.decision, offered, scene, seat);
    const chance =
      odds[index] &&
      html("span", { class: "odds" }, `wins ${odds[index].value}`, html("small", {}, odds[index].interval));
    const words = html("span", {}, html("b", {}, label), html("small", {}, note));
    return button([words, chance], () => choose(offered.name), { class: "option", "data-option": offered.name });
  };
  return [
    html("h2", {}, `Choose ${asked.meaning}`),
    asked.options.map(option),
    odds.length > 0 && hint("Your chance to win, if your seat's strategy played on from there."),
    row(
      button("Let the bot choose", () => choose(null)),
      button("Let it finish", leave),
    ),
    fold("What a strategy would see", html("div", { class: "scroll" }, featureTable(asked.options))),
  ];
}

/** @param {Offer[]} options */
function featureTable(options) {
  const number = (/** @type {number | null} */ value) => (value === null ? "∞" : String(Number(value.toPrecision(3))));
  const line = (/** @type {string} */ name) =>
    html(
      "tr",
      {},
      html("td", {}, name),
      ...options.map(({ features }) => html("td", { class: "n" }, number(features[name]))),
    );
  const headings = options.map(({ name }) => html("th", { class: "n" }, name));
  return html(
    "table",
    {},
    html("tr", {}, html("th", {}, "feature"), headings),
    Object.keys(options[0].features).map(line),
  );
}
