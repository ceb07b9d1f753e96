// Play: take a seat against the bots. The server sends only what a player may see.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { Inquiry } from "../core/inquiry.js";
import { players, store, tableInHand } from "../core/work.js";
import { button, labelled, menu, row, toggle, warning } from "../parts/controls.js";
import { troubleOf } from "../parts/problems.js";
import { seatChoices } from "../parts/seats.js";
import { Story, boardAndPlayers } from "../parts/tabletop.js";
import { playersOf } from "../settings/seating.js";
import { isSame } from "../settings/values.js";
import { CatchUp } from "./catch-up.js";
import { ending, question } from "./decision.js";
import { amended, hasBegun, hasMoved, isOutdated, isSameGame, newMatch, takenBack, underSettings } from "./match.js";
import { saveMatch, savedMatch } from "./saved-match.js";

/** @typedef {import("./match.js").Match} Match */

const OUTDATED = "This game began under other settings. A new game takes the present ones.";
const GIVE_UP = "Give up the game that you are playing, and start another?";

/** @type {Inquiry<{steps: Playthrough, odds?: Reading[]}>} */
const replay = new Inquiry();
const catchUp = new CatchUp();
const story = new Story();
/** The match on show, which lags behind a move until the server has answered. @type {{match: Match, played: Playthrough} | null} */
let shown = null;
/** It stays while the bots move, so that the next question or the ending gives nothing away early. @type {Child} */
let lastDecision = null;
let wantsOdds = false;

/** @type {WorkScreen} */
export const playScreen = {
  name: "play",
  label: "Play",
  view() {
    const match = currentMatch();
    replay.follow(match.settings, { play: { game: match.game, takeover: match.takeover, odds: wantsOdds } });
    if (replay.answer) showAnswer(match, replay.answer.steps);
    return [
      tools(match),
      isOutdated(game, match, store.settings) && warning(OUTDATED),
      troubleOf(replay),
      shown && table(match, shown.match, shown.played),
    ];
  },
};

function currentMatch() {
  const saved = savedMatch() ?? newMatch(tableInHand(), 0);
  if (!savedMatch()) saveMatch(saved);
  return underSettings(game, saved, tableInHand());
}

/**
 * @param {Match} match
 * @param {Playthrough} played
 */
function showAnswer(match, played) {
  if (played === shown?.played) return;
  const last = played.steps.length - 1;
  if (shown && isSameGame(shown.match, match)) {
    catchUp.walkTo(last);
  } else {
    catchUp.jumpTo(last);
    story.shorten();
  }
  shown = { match, played };
  if (!played.asked && hasBegun(match) && !match.is_over) saveMatch({ ...match, is_over: true });
}

/** @param {Match} match */
function isOnShow(match) {
  return shown !== null && isSameGame(shown.match, match) && isSame(shown.match.takeover, match.takeover);
}

/**
 * A move counts only if it answers the question that is on show.
 * @param {(takeover: Takeover) => Partial<Takeover>} changes
 */
function move(changes) {
  const match = currentMatch();
  if (isOnShow(match) && catchUp.isDone) saveMatch(amended(match, changes(match.takeover)));
}

/** @type {import("./decision.js").Moves} */
const moves = {
  choose: (option) => move(({ choices }) => ({ choices: [...choices, option] })),
  leave: () => move(() => ({ has_left: true })),
};

/**
 * It asks first, if that would end a game in progress.
 * @param {Match} next
 * @returns {boolean} Whether the new game has been started.
 */
function replaceMatch(next) {
  const match = savedMatch();
  if (match && hasBegun(match) && !match.is_over && !confirm(GIVE_UP)) return false;
  saveMatch(next);
  return true;
}

/**
 * Takes over a watched game.
 * @param {Settings} settings Those that it was played under.
 * @param {number} seat
 * @param {number} number
 * @param {number} after
 */
export function takeSeat(settings, seat, number, after) {
  return replaceMatch(newMatch(settings, seat, number, after));
}

/** @param {number} seat */
function deal(seat) {
  replaceMatch(newMatch(tableInHand(), Math.min(seat, players().length - 1)));
}

/** @param {string} choice */
function changeSeat(choice) {
  const match = currentMatch();
  if (hasBegun(match)) deal(Number(choice));
  else saveMatch(amended(match, { seat: Number(choice) }));
}

/** @param {Match} match */
function tools(match) {
  const { seat } = match.takeover;
  const odds = toggle(wantsOdds, (isOn) => (wantsOdds = isOn));
  return row(
    labelled("Your seat", menu(seatChoices(playersOf(game, match.settings)), String(seat), changeSeat)),
    button("New game", () => deal(seat)),
    button("Take back", () => saveMatch(takenBack(currentMatch())), { disabled: !hasMoved(match) }),
    game.has_chances && html("span", { class: "end" }, labelled("Show the odds", odds)),
  );
}

/**
 * @param {Match} match
 * @param {Match} shownMatch
 * @param {Playthrough} played
 */
function table(match, shownMatch, played) {
  const isOpen = isOnShow(match) && catchUp.isDone;
  const attributes = { class: "panel decision", role: "group", "aria-label": "Your move" };
  if (catchUp.isDone) {
    const odds = (isOpen && replay.answer?.odds) || [];
    lastDecision = played.asked
      ? question(played, played.asked, odds, moves)
      : ending(played, shownMatch.takeover.seat);
  }
  const decision = html("div", { ...attributes, "data-state": isOpen ? "open" : "waiting" }, lastDecision);
  return html(
    "div",
    { class: "table", "data-state": isSameGame(match, shownMatch) ? undefined : replay.state },
    html("div", {}, boardAndPlayers(played, catchUp.step)),
    html("div", {}, decision, story.view(played, catchUp.step)),
  );
}
