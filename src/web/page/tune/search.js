// Finds rules by the words that a designer would type.

import { singular, wordsOf } from "../core/words.js";

/** These say nothing about a rule. */
const SMALL_WORDS = ["a", "an", "the", "of", "to", "for", "by", "in", "per"];

/**
 * Whether each word of `query`, in the singular or the plural, starts some word about the key.
 * @param {Key} key
 * @param {string} query
 * @param {Record<string, string>} searchWords Further words, by the start of keys' names.
 */
export function isFound(key, query, searchWords = {}) {
  const further = Object.entries(searchWords).flatMap(([start, words]) => (key.name.startsWith(start) ? words : []));
  const known = wordsOf([key.name, key.meaning, key.values, key.sentence, ...further].join(" "));
  known.push(...known.map(singular));
  const wanted = wordsOf(query).filter((word) => !SMALL_WORDS.includes(word));
  return wanted.every((word) => known.some((other) => other.startsWith(singular(word))));
}
