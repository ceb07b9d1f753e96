// The control for one rule or parameter, made from its key.

import { html, prose } from "../core/dom.js";
import { problemSlot } from "../core/problems.js";
import { asTyped } from "../core/settings.js";
import { work } from "../core/work.js";
import { menu, showText, signButton, textField, toggle } from "./controls.js";

let made = 0;

/**
 * Where a slider starts and ends. A rule's own limits are far beyond any playable value, and can still be typed.
 * @param {Key} key
 * @param {number} usual
 */
export function usefulEnds({ range, origin }, usual) {
  const [low, high] = range ?? [usual, usual];
  if (!origin) return [low, high];
  const top = Math.min(high, Math.max(Math.ceil(2.5 * usual), usual + 10));
  return [Math.max(low, Math.min(0, usual), usual - 2 * Math.max(top - usual, 10)), top];
}

/**
 * The value in force, as it would be typed.
 * @param {Key} key
 */
export function valueOf({ name, usual }) {
  const known = work.outline?.values[name];
  if (work.outline?.overriders[name]) return asTyped(known);
  // The outline may be of earlier settings, and a plain default needs none.
  return work.settings.set[name] ?? (usual.includes(" ") ? asTyped(known) : usual);
}

/**
 * @param {Key} key
 * @returns {{element: HTMLElement, update: () => void}}
 */
export function ruleControl(key) {
  const id = `rule-${++made}`;
  const set = (/** @type {string} */ text) => work.set(key.name, text === key.usual || text === "" ? null : text);
  const { field, slider, show } = inputs(key, set);
  field.id = id;
  for (const input of [field, slider]) input?.setAttribute("aria-describedby", `${id}-meaning`);
  const reset = signButton("↺", `Reset ${key.name}`, () => {
    set("");
    field.focus();
  });
  const note = html("span", { class: "overridden" });
  const element = html(
    "div",
    { class: `rule ${key.control}` },
    html("label", { for: id }, key.name),
    reset,
    field,
    html("p", { id: `${id}-meaning` }, prose(key.meaning), note),
    slider,
    problemSlot(`set ${key.name}`),
  );
  const update = () => {
    const [isChanged, overrider] = [Object.hasOwn(work.settings.set, key.name), work.outline?.overriders[key.name]];
    element.classList.toggle("changed", isChanged);
    reset.hidden = !isChanged;
    reset.title = `Back to ${key.usual}`;
    note.textContent = overrider ? `Now set by ${overrider}` : "";
    for (const input of [field, slider]) input?.toggleAttribute("disabled", Boolean(overrider));
    show(valueOf(key));
  };
  return { element, update };
}

/**
 * @param {Key} key
 * @param {(text: string) => void} set
 * @returns {{field: HTMLElement, slider?: HTMLElement, show: (text: string) => void}}
 */
function inputs(key, set) {
  if (key.control === "switch") {
    const field = toggle((isOn) => set(String(isOn)));
    return { field, show: (text) => (field.checked = text === "true") };
  }
  if (key.control === "menu") {
    const field = menu(key.words, key.usual, set);
    return { field, show: (text) => (field.value = text) };
  }
  const field = textField(set, { title: key.values, placeholder: key.range ? "" : key.values });
  if (!key.range) return { field, show: (text) => showText(field, text) };

  const [low, high, step] = key.range;
  const oninput = () => set(slider.value);
  const slider = html("input", { type: "range", step, "aria-label": `${key.name} slider`, oninput });
  /** @type {number[]} */
  let ends = [];
  const show = (/** @type {string} */ text) => {
    const value = Math.max(low, Math.min(Number(text) || 0, high));
    // The ends are set once, and widen only for a number typed beyond them, so they never move during a drag.
    if (!ends.length && text) ends = usefulEnds(key, Number(key.usual) || value);
    if (Number(text)) ends = [Math.min(ends[0], value), Math.max(ends[1], value)];
    [slider.min, slider.max] = (ends.length ? ends : [low, high]).map(String);
    slider.value = String(value);
    field.classList.toggle("long", text.length > 6);
    showText(field, text);
  };
  return { field, slider, show };
}

/**
 * A strategy's parameter, described as a rule's key is.
 * @param {Param} param
 * @returns {Key}
 */
export function keyOfParam({ key, usual, range }) {
  const common = { name: key, usual: String(usual), origin: "", words: [], seat_entry: null };
  if (typeof usual === "boolean")
    return { ...common, meaning: "", values: "true or false", control: "switch", range: null };
  const reach = 2 * Math.abs(usual) || 1;
  const [low, high] = range ?? [usual < 0 ? -reach : 0, reach];
  const step = Number.isInteger(usual) && high - low >= 4 ? 1 : 10 ** Math.floor(Math.log10((high - low) / 20 || 1));
  const ends = [Math.floor(Math.min(low, usual) / step), Math.ceil(Math.max(high, usual) / step)];
  const [min, max] = ends.map((steps) => Number((steps * step).toPrecision(12)));
  return { ...common, meaning: "", values: "a number", control: "slider", range: [min, max, step] };
}
