// The words that a strategy can use.

import { html, prose } from "../core/dom.js";
import { game } from "../core/game.js";
import { button, fold, hint, panel } from "../parts/controls.js";
import { insertWord } from "./code-editor.js";

const LANGUAGE =
  "Under `[decide]`, a yes/no decision takes a condition. A choice takes a list of rules, and the first that " +
  "applies decides: `OPTION [with highest|lowest SCORE] [if CONDITION]`, where `any` is every option. Expressions have " +
  "`and or not`, comparisons, `+ - * /`, `min`, `max`, `abs` and `if(a, b, c)`. Numbers under `[params]` can be " +
  "tuned, and trained within ranges under `[train]`.";

/**
 * @param {string} name
 * @param {string} meaning
 * @param {string[]} details
 */
function entry(name, meaning, ...details) {
  const insert = button(name, () => insertWord(name), { class: "word", "aria-label": `Insert ${name}` });
  return [html("dt", {}, insert), html("dd", {}, prose(meaning), html("small", {}, details.join("; ")))];
}

const decisions = game.reference.decisions.map((one) => entry(one.name, one.meaning, one.options));
const features = game.reference.features.map((one) => entry(one.name, one.meaning, one.values, one.where));

export const reference = html(
  "aside",
  { "aria-label": "Reference" },
  panel("Decisions", html("dl", {}, decisions), fold("The language", {}, hint(prose(LANGUAGE)))),
  panel("Features", hint("Click one to insert it."), html("dl", {}, features)),
);
