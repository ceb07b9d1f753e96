// The game in progress on the Play screen, as the browser keeps it.

import { game } from "../core/game.js";
import { answerTo } from "../core/server.js";
import { keep, recall } from "../core/storage.js";
import { gamePage } from "./game-page.js";

/** @typedef {{settings: Settings, game: string, takeover: Takeover}} Match */

/** A match that was saved without a format has format 1. */
const FORMAT = 2;

/** @param {Match} match */
export function saveMatch(match) {
  keep(`${game.name}/match`, { ...match, format: FORMAT });
}

/** @returns {Promise<Match | null>} */
export async function savedMatch() {
  /** @type {(Match & {format?: number}) | null} */
  const saved = recall(`${game.name}/match`);
  if (!saved || saved.format === FORMAT) return saved;
  // If it cannot be replayed, the Play screen shows why when it tries.
  return withUnaskedDecisions(saved).catch(() => saved);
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
