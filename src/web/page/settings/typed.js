// Reads numbers, lists and ranges as people and the page itself write them, and gives the form that a scenario has.
// What could mean two things is left as it is, for the server to refuse with its reason.

import { singular, wordsOf } from "../core/words.js";
import { numberOf } from "./values.js";

const NUMBER = String.raw`-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*\.?\d+)`;
const WITH_THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+$/;
/** A number with its unit, which may be missing. */
const AMOUNT = new RegExp(String.raw`^(${NUMBER})\s*(%|[a-z][a-z ]*)?$`, "i");
/** Two numbers with something between them that means "to". Each may have a unit. */
const RANGE = new RegExp(
  String.raw`^(${NUMBER}\s*%?)\s*(?:\.\.|[-–—]|to|and)\s*(${NUMBER}\s*(?:%|[a-z][a-z ]*)?)$`,
  "i",
);

/**
 * A count, such as a number of games or a seed.
 * @param {string} text
 */
export function typedCount(text) {
  const count = text.trim().replace(/\s*games?$/i, "");
  return WITH_THOUSANDS.test(count) ? count.replaceAll(",", "") : count;
}

/**
 * The value of a rule or of a parameter.
 * @param {Key} key
 * @param {string} text
 */
export function typedValue(key, text) {
  if (!key.range) return text;
  const amount = typedAmount(key, text);
  if (!key.takes_list) return amount ?? text;
  // `80,100` could be one number or two. It is two if the key takes no number as large as 80100.
  const isTooLarge = text.includes(",") && Number(amount) > key.range[1];
  if (amount !== null && !isTooLarge) return amount;
  return typedList(text) ?? text;
}

/**
 * Two or more numbers without brackets, as a list. `null` for anything else.
 * @param {string} text
 */
function typedList(text) {
  const entries = text.split(/\s*,\s*(?:and\s+)?|\s+and\s+|\s+/);
  const areNumbers = entries.length >= 2 && entries.every((entry) => numberOf(entry) !== null);
  // As in `2 000`.
  const hasSpacedThousands = / 0\d/.test(text);
  if (!areNumbers || hasSpacedThousands) return null;
  // `0,5` may have a decimal comma. The server's error suggests that only if no space has been added.
  const separator = /^0,\d+$/.test(text) ? "," : ", ";
  return `[${entries.join(separator)}]`;
}

/**
 * One number for a key. A unit is dropped if it is a word of the key's name or meaning. `null` for anything else.
 * @param {Key} key
 * @param {string} text
 */
export function typedAmount(key, text) {
  return amountOf(text, (unit) => (hasWord(`${key.name} ${key.meaning}`, unit) ? "" : null));
}

/**
 * @param {string} text
 * @param {(unit: string) => string | null} suffixFor What stands for a unit; `null` if it does not fit.
 */
function amountOf(text, suffixFor) {
  const [, digits, unit = ""] = text.trim().match(AMOUNT) ?? [];
  if (!digits) return null;
  const isPercent = /^(%|per ?cent)$/i.test(unit);
  const suffix = isPercent ? "%" : unit && suffixFor(unit.toLowerCase());
  return suffix === null ? null : digits.replaceAll(",", "") + suffix;
}

/**
 * Whether `text` has this noun, in the singular or the plural.
 * @param {string} text
 * @param {string} noun
 */
function hasWord(text, noun) {
  return noun.length > 2 && wordsOf(text).map(singular).includes(singular(noun));
}

/**
 * @param {string} text
 * @param {(unit: string) => string | null} suffixFor
 */
function rangeOf(text, suffixFor) {
  const [, from, to] = text.trim().match(RANGE) ?? [];
  const low = from ? amountOf(from, suffixFor) : null;
  const high = to ? amountOf(to, suffixFor) : null;
  if (low === null || high === null) return null;
  // In `30 to 40%` the unit is that of both ends. In `0.3..40%` it is not.
  const sharesUnit = high.endsWith("%") && !low.endsWith("%") && (!text.includes("..") || Number(low) > 1);
  return `${low}${sharesUnit ? "%" : ""}..${high}`;
}

/**
 * The values to vary a key over: a range, or a list with commas.
 * @param {string} keyName
 * @param {string} text
 */
export function typedValues(keyName, text) {
  const suffixFor = (/** @type {string} */ unit) => (hasWord(keyName, unit) ? "" : null);
  if (/["'[]/.test(text)) return text.trim();
  return listItems(text.trim())
    .map((item) => rangeOf(item, suffixFor) ?? amountOf(item, suffixFor) ?? item)
    .join(",");
}

/**
 * A comma separates two items, unless it clearly marks thousands. `1,500` alone is two items.
 * @param {string} text
 * @returns {string[]}
 */
function listItems(text) {
  // As in `1,500, 2,500`: where some commas have a space, those without one are inside the numbers.
  const spaced = text.split(/,\s+(?:and\s+)?|\s+and\s+/);
  if (spaced.length > 1) return spaced.flatMap((item) => (AMOUNT.test(item) ? item : listItems(item)));
  // As in `2 4 6`, but not `2 000`.
  if (/^[\d.]+( +(?!0\d)[\d.]+)+$/.test(text)) return text.split(/ +/);
  // As in `1,500-2,500`.
  if (/^[1-9]\d{0,2},\d{3}[^\d,]+[1-9]\d{0,2},\d{3}$/.test(text)) return [text];
  // As in `500,1,000`: nobody lists a value as `000`.
  const items = text.replace(/(?<=\b[1-9]\d{0,2}(,\d{3})*),(?=0\d\d\b)/g, "").split(",");
  return items.map((item) => item.trim());
}

/**
 * `KEY=VALUES` for other tables. Numbers alone are numbers of players.
 * @param {string} text
 */
export function typedTables(text) {
  const [, key, values] = text.match(/^([^="]*)=(.*)$/) ?? [];
  if (key) return `${key.trim()}=${typedValues(key, values)}`;
  const sizes = typedValues("players", text);
  return /^[\d.,]+$/.test(sizes) ? `players=${sizes}` : text;
}

/**
 * Ranges for training, each `PARAM=LOW..HIGH`, with spaces or commas between them.
 * @param {string} text
 */
export function typedRanges(text) {
  const parts = text.trim().split(/[\s,;]+(?=[a-z_][\w.-]*\s*=)/i);
  return parts.filter(Boolean).map((part) => (part.includes("=") ? typedTables(part) : part));
}

/**
 * A goal. The page gives a gap between rates in points, which are per cent.
 * @param {string} text
 */
export function typedGoal(text) {
  const [, metric, relation, bound] = text.match(/^([a-z].*?)\s*(<=|>=|[<>≤≥]|\bin\b)\s*(-?[\d.].*)$/i) ?? [];
  if (!metric) return text;
  const suffixFor = (/** @type {string} */ unit) => {
    if (/^(percentage )?points?$/.test(unit) && /_gap$|_rate\b/.test(metric)) return "%";
    return hasWord(metric, unit) ? "" : null;
  };
  const read = relation.toLowerCase() === "in" ? rangeOf(bound, suffixFor) : amountOf(bound, suffixFor);
  return read === null ? text : `${metric} ${relation.toLowerCase()} ${read}`;
}
