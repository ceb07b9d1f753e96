// The control for one rule or parameter, made from its key.

import { html, prose } from "../core/dom.js";
import { game } from "../core/game.js";
import { overriderOf, setValue, store, valueOf } from "../core/work.js";
import { entriesBySeat, mostSeats, withEntry, withListSwitched } from "../settings/seating.js";
import { sliderFor } from "../settings/sliders.js";
import { typedAmount, typedValue } from "../settings/typed.js";
import { asTyped, entriesOf, numberOf } from "../settings/values.js";
import { button, controlOf, menu, row, signButton, singleClick, textField, toggle } from "./controls.js";
import { problemOf } from "./problems.js";
import { seatMark } from "./seats.js";

/** A longer text does not fit beside its label. */
const SHORT_TEXT = 6;

/** The slider that was moved last. Its ends stay while it has the value that it gave, so they never move in a drag. */
let moved = { label: "", typed: "", ends: [0, 0] };
/** Stands for the drag in progress. */
let drag = {};

/**
 * @param {Key} key
 * @param {string} screen Keeps apart the ids of one key's controls on two screens.
 */
export function ruleControl(key, screen) {
  const id = `${screen}-${encodeURIComponent(key.name)}`;
  const typed = valueOf(key);
  const overrider = overriderOf(key.name);
  const isChanged = Object.hasOwn(store.settings.set, key.name);
  const isList = entriesOf(typed) !== null;
  const common = { "aria-describedby": `${id}-meaning`, disabled: Boolean(overrider) };
  const note = overrider && html("span", { class: "overridden" }, `Now set by ${overrider}`);
  const reset = signButton("↺", `Reset ${key.name}`, () => set(key, ""), { title: `Back to ${key.usual}` });
  const onSlide = (/** @type {string} */ text) => set(key, text, drag);
  return html(
    "div",
    { key: key.name, class: `rule ${key.control}${isChanged ? " changed" : ""}` },
    html("label", { for: id }, key.name),
    isChanged && reset,
    field(key, typed, { ...common, id }),
    html("p", { id: `${id}-meaning` }, prose(key.meaning), note, key.seat_entry !== null && seatSwitch(key, isList)),
    // One slider cannot stand for a list, and a nudge of it would replace the list.
    key.range && !isList && slider(key, key.name, typed, onSlide, common),
    key.seat_entry !== null && isList && html("div", { class: "by-seat" }, seatRows(key, typed)),
    problemOf(`set ${key.name}`),
  );
}

/**
 * @param {Key} key
 * @param {string} typed
 * @param {object} [gesture]
 */
function set(key, typed, gesture) {
  setValue(key.name, typed === key.usual || typed === "" ? null : typed, gesture);
}

/**
 * @param {Key} key
 * @param {string} typed
 * @param {Attributes} attributes
 */
function field(key, typed, attributes) {
  if (key.control === "switch") return toggle(typed === "true", (isOn) => set(key, String(isOn)), attributes);
  if (key.control === "menu") return menu(key.words, typed, (word) => set(key, word), attributes);
  return textField(typed, (text) => set(key, typedValue(key, text)), {
    ...attributes,
    class: typed.length > SHORT_TEXT && "long",
    title: key.values,
    placeholder: key.range ? "" : key.values,
  });
}

/**
 * @param {Key} key
 * @param {string} label
 * @param {string} typed
 * @param {(typed: string) => void} onSlide
 * @param {Attributes} attributes
 */
function slider(key, label, typed, onSlide, attributes = {}) {
  const wanted = sliderFor(key, numberOf(typed));
  const ends = moved.label === label && moved.typed === typed ? moved.ends : wanted.ends;
  const oninput = (/** @type {Event} */ event) => {
    moved = { label, typed: controlOf(event).value, ends };
    onSlide(moved.typed);
  };
  return html("input", {
    ...attributes,
    type: "range",
    min: ends[0],
    max: ends[1],
    step: key.range?.[2],
    value: wanted.place,
    "aria-label": `${label} slider`,
    oninput,
    onchange: () => (drag = {}),
  });
}

/**
 * Turns one value into a list by seat, or back.
 * @param {Key} key
 * @param {boolean} isList
 */
function seatSwitch(key, isList) {
  if (isList && !key.range) return null;
  const label = isList ? "Same for all seats" : "Set by seat";
  const onclick = () => store.change(withListSwitched(game, store.settings, key), { control: `set ${key.name}` });
  return [" ", button(label, singleClick(onclick), { class: "link", "aria-label": `${label}: ${key.name}` })];
}

/**
 * @param {Key} key
 * @param {string} typed
 */
function seatRows(key, typed) {
  return entriesBySeat(key, typed, mostSeats(game, store.settings)).map((entry, seat) => {
    const label = `${key.name}, seat ${seat + 1}`;
    /** @type {(entry: string, gesture?: object) => void} */
    const setEntry = (entry, gesture) => {
      store.change(withEntry(game, store.settings, key, seat, entry), { control: `set ${key.name}`, gesture });
    };
    const onEntry = (/** @type {string} */ text) =>
      setEntry(typedAmount(key, text) ?? (text || asTyped(key.seat_entry)));
    return row(
      seatMark(seat),
      key.range && slider(key, label, entry, (text) => setEntry(text, drag)),
      textField(entry, onEntry, { "aria-label": label }),
    );
  });
}
