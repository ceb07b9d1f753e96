// Watch: any game, step by step, beside each player's chance to win.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { Inquiry } from "../core/inquiry.js";
import { Kept } from "../core/storage.js";
import { counted } from "../core/words.js";
import { tableInHand } from "../core/work.js";
import { button, hint, labelled, menu, row, textField } from "../parts/controls.js";
import { troubleOf } from "../parts/problems.js";
import { seatChoices } from "../parts/seats.js";
import { Story, boardAndPlayers } from "../parts/tabletop.js";
import { typedCount } from "../settings/typed.js";
import { isSame } from "../settings/values.js";
import { chanceChart, chanceRemark, chancesAt } from "./chances.js";
import { Transport } from "./transport.js";

/** @typedef {(settings: Settings, seat: number, game: number, after: number) => unknown} TakeSeat */

/** By the word that picks a game: its button, and what it is. @type {Record<string, [string, string]>} */
const PICKS = {
  median: ["A typical one", "of the middle length among"],
  longest: ["The longest", "the longest of"],
  shortest: ["The shortest", "the shortest of"],
};

/** @type {Inquiry<{steps: Playthrough, chances?: View}>} */
const watched = new Inquiry();
/** @type {Kept<string>} */
const lastNumber = new Kept(`${game.name}/watched`);
const transport = new Transport();
const story = new Story();

/** A game's number, or a word of `PICKS`. */
let wanted = lastNumber.value ?? "0";
/** The game that the transport is in. @type {Playthrough | null} */
let begun = null;
let seat = 0;

/**
 * @param {TakeSeat} takeSeat
 * @returns {WorkScreen}
 */
export function watchScreen(takeSeat) {
  return {
    name: "watch",
    label: "Watch",
    view() {
      watched.follow(tableInHand(), { watch: { game: wanted } });
      const { held } = watched;
      if (held && held.answer.steps !== begun) begin(held.answer.steps);
      return [
        tools(takeSeat),
        html("div", { class: "status", role: "status" }, troubleOf(watched), pickNote()),
        held && table(held.question.settings, held.answer.steps, held.answer.chances),
        held && hint("The same game in a terminal: ", html("code", {}, held.answer.steps.command)),
      ];
    },
    leave: () => transport.pauseAt(transport.step),
  };
}

/** @param {Playthrough} played */
function begin(played) {
  const isSameGame = played.game === begun?.game && isSame(played.steps, begun.steps);
  begun = played;
  if (isSameGame) return;
  lastNumber.value = String(played.game);
  seat = Math.min(seat, played.seats.length - 1);
  transport.reset(played.steps.length - 1);
  story.shorten();
}

function pickNote() {
  if (!Object.hasOwn(PICKS, wanted) || watched.problem) return null;
  const played = watched.answer?.steps;
  if (!played) return hint("Looking for that game…");
  return hint(`Game ${played.game} is ${PICKS[wanted][1]} the first ${counted(played.picked_among ?? 0, "game")}.`);
}

function nextGame() {
  const number = /^\d+$/.test(wanted) ? Number(wanted) : (watched.held?.answer.steps.game ?? -1);
  wanted = String(number + 1);
}

/** @param {TakeSeat} takeSeat */
function tools(takeSeat) {
  const played = watched.held?.answer.steps;
  const drawnFor = wanted;
  const number = Object.hasOwn(PICKS, wanted) ? String(watched.answer?.steps.game ?? "") : wanted;
  const field = textField(number, (text) => (wanted = typedCount(text) || wanted), { inputmode: "numeric", size: 7 });
  const sit = () => {
    // The click may itself have entered another game's number.
    if (wanted !== drawnFor && /^\d+$/.test(wanted)) return takeSeat(tableInHand(), seat, Number(wanted), 0);
    if (played) takeSeat(tableInHand(), seat, played.game, played.steps[transport.step].decisions);
  };
  return row(
    labelled("Game number", field),
    button("Next game", nextGame),
    Object.entries(PICKS).map(([pick, [label]]) => button(label, () => (wanted = pick))),
    html(
      "span",
      { class: "row end" },
      button("Play from here", sit, { disabled: !watched.answer || transport.step === transport.last }),
      "as",
      menu(seatChoices(played?.seats ?? []), String(seat), (choice) => (seat = Number(choice)), {
        "aria-label": "Seat to take",
      }),
    ),
  );
}

/**
 * @param {Settings} settings
 * @param {Playthrough} played
 * @param {View | undefined} chances
 */
function table(settings, played, chances) {
  const { step } = transport;
  const bySeat = chancesAt(chances, settings, played.game, step);
  const board = boardAndPlayers(played, step, (seat) => chanceRemark(bySeat?.[seat]));
  return html(
    "div",
    { class: "table", "data-state": watched.state },
    html("div", {}, transport.view(), board),
    html("div", {}, game.has_chances && chanceChart(chances, transport), story.view(played, step)),
  );
}
