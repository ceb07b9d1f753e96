// Numbers in sentences, and the words that people type.

const IRREGULAR_PLURALS = new Map([
  ["dice", "die"],
  ["lives", "life"],
]);

/**
 * In small letters.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** @param {string} word */
export function singular(word) {
  if (word.length <= 3 || word.endsWith("ss")) return word;
  return IRREGULAR_PLURALS.get(word) ?? word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|x)es$|s$/, "");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * In whole percent, but never rounded to a certainty.
 * @param {number} chance
 */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "under 1%";
  return chance < 1 && chance >= 0.995 ? "over 99%" : `${Math.round(100 * chance)}%`;
}
