// The keys that a sweep or a search may change, each with its values.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { lastOutline, valueOf } from "../core/work.js";
import { button, draftField, menu, row, signButton, singleClick } from "../parts/controls.js";
import { keyOfParam, suggestedValues } from "../settings/sliders.js";
import { typedValues } from "../settings/typed.js";
import { numberOf } from "../settings/values.js";

/** `values` is `null` while it is a suggestion, which follows the key's own value. @typedef {{name: string, values: string | null}} Line */

/** @type {Line[]} */
let lines = [];

/** The keys that can be varied, the most used first. */
function variableKeys() {
  const rank = (/** @type {Key} */ key) => game.most_used.indexOf(key.name) + 1 || game.most_used.length + 1;
  const rules = game.keys.filter((key) => key.control !== "text").sort((one, other) => rank(one) - rank(other));
  return [...rules, ...(lastOutline()?.params ?? []).map(keyOfParam)];
}

/** @param {Line} line */
function valuesOf({ name, values }) {
  const key = variableKeys().find((key) => key.name === name);
  return values ?? (key ? suggestedValues(key, numberOf(valueOf(key)) ?? key.range?.[0] ?? 0) : "");
}

/** Each as `KEY=VALUES`. From now on the suggestions stay as they are, beside the result that they give. */
export function takeVaried() {
  for (const line of lines) line.values = valuesOf(line);
  return lines.map((line) => `${line.name}=${typedValues(line.name, valuesOf(line))}`);
}

/** @param {() => void} onEnter */
export function variedKeys(onEnter) {
  const names = variableKeys().map(({ name }) => name);
  const add = () => {
    const unused = names.find((name) => lines.every((line) => line.name !== name));
    if (unused) lines.push({ name: unused, values: null });
  };
  // A parameter goes when its strategy leaves the table.
  lines = lines.filter(({ name }) => names.includes(name));
  if (lines.length === 0) add();

  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && onEnter();
  const rows = lines.map((line, index) => {
    const choose = (/** @type {string} */ name) => Object.assign(line, { name, values: null });
    const remove = singleClick(() => lines.splice(index, 1));
    return row(
      menu(names, line.name, choose, { "aria-label": "Key to vary" }),
      draftField(valuesOf(line), (text) => (line.values = text), { "aria-label": "Its values", onkeydown }),
      index === 0 ? button("Add a key", add) : signButton("×", "Do not vary this key", remove),
    );
  });
  return html("div", { class: "texts" }, rows);
}
