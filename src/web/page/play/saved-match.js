// The game in progress on the Play screen, as the browser keeps it. Every tab shows this one game, so none can overwrite it.

import { game } from "../core/game.js";
import { answerTo } from "../core/server.js";
import { Kept } from "../core/storage.js";
import { gamePage } from "../parts/game-page.js";

/** @typedef {import("./match.js").Match} Match */

/** A match that was saved without a format has format 1. */
const FORMAT = 2;

/** @type {Kept<Match & {format?: number}>} */
const kept = new Kept(`${game.name}/match`);

if (kept.value && kept.value.format !== FORMAT) {
  // If it cannot be replayed, it stays as it is, and the Play screen shows why.
  await withUnaskedDecisions(kept.value).then(saveMatch, () => {});
}

/** @param {Match} match */
export function saveMatch(match) {
  kept.value = { ...match, format: FORMAT };
}

/** @returns {Match | null} */
export function savedMatch() {
  return kept.value;
}

/**
 * In format 1 the seat's strategy made some decisions unasked. This replays the match, and notes each of those as a choice
 * that was left to the strategy.
 * @param {Match} match
 * @returns {Promise<Match>}
 */
async function withUnaskedDecisions(match) {
  const unasked = gamePage.unaskedInFormat1 ?? [];
  if (unasked.length === 0) return match;
  /** @type {Takeover["choices"]} */
  const choices = [];
  for (const choice of match.takeover.choices) {
    while (unasked.includes(await nextDecision(match, choices))) choices.push(null);
    choices.push(choice);
  }
  return { ...match, takeover: { ...match.takeover, choices } };
}

/**
 * The decision that the person is asked after these choices; empty if the game is over.
 * @param {Match} match
 * @param {Takeover["choices"]} choices
 */
async function nextDecision(match, choices) {
  const takeover = { ...match.takeover, choices, has_left: false };
  /** @type {{steps: Playthrough}} */
  const answer = await answerTo(match.settings, { play: { game: match.game, takeover, odds: false } });
  return answer.steps.asked?.decision ?? "";
}
