// Buttons, menus, fields and boxes, each with its label.

import { html, prose } from "../core/dom.js";

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A button that shows a sign, and says `label` to those who cannot see it.
 * @param {string} sign
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} attributes
 */
export function signButton(sign, label, onclick, attributes = {}) {
  return button(sign, onclick, { class: "sign", "aria-label": label, title: label, ...attributes });
}

/**
 * Ignores the second click of a double click, which would land on whatever has taken the button's place.
 * @param {() => unknown} act
 */
export function singleClick(act) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
}

/** @param {Event} event */
export function controlOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/** @typedef {string | [value: string, label: string]} Choice */

/**
 * @param {Choice[]} choices
 * @param {string} chosen
 * @param {(value: string) => void} onChoice
 * @param {Attributes} attributes
 */
export function menu(choices, chosen, onChoice, attributes = {}) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const options = pairs.map(([value, label]) => html("option", { key: value, value }, label));
  const onchange = (/** @type {Event} */ event) => onChoice(controlOf(event).value);
  return html("select", { ...attributes, value: chosen, onchange }, options);
}

const TEXT_FIELD = { type: "text", spellcheck: "false", autocomplete: "off" };

/**
 * A field for a setting. It calls `onEntry` on Enter, or when the focus leaves it, and never for half a value.
 * @param {string} value
 * @param {(text: string) => void} onEntry
 * @param {Attributes} attributes
 */
export function textField(value, onEntry, attributes = {}) {
  const onchange = (/** @type {Event} */ event) => onEntry(controlOf(event).value.trim());
  return html("input", { ...TEXT_FIELD, value, onchange, ...attributes });
}

/**
 * A field whose text waits for a button. It calls `onEdit` for each key.
 * @param {string} value
 * @param {(text: string) => void} onEdit
 * @param {Attributes} attributes
 */
export function draftField(value, onEdit, attributes = {}) {
  const oninput = (/** @type {Event} */ event) => onEdit(controlOf(event).value);
  return html("input", { ...TEXT_FIELD, value, oninput, ...attributes });
}

/**
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} onSwitch
 * @param {Attributes} attributes
 */
export function toggle(isOn, onSwitch, attributes = {}) {
  // The page may be drawn between a click and its `change` event, which would put the old state back.
  const onclick = (/** @type {Event} */ event) => onSwitch(controlOf(event).checked);
  return html("input", { type: "checkbox", role: "switch", checked: isOn, onclick, ...attributes });
}

/**
 * @param {() => void} onSubmit
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function form(onSubmit, attributes, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    onSubmit();
  };
  return html("form", { ...attributes, onsubmit }, children);
}

/**
 * @param {string} label
 * @param {Description} control
 */
export function labelled(label, control) {
  // Without this, a menu's name would include its choices.
  const named = { ...control, attributes: { ...control.attributes, "aria-label": label } };
  return html("label", { class: "labelled" }, html("span", {}, label), named);
}

/** @param {Child[]} children */
export function row(...children) {
  return html("div", { class: "row" }, children);
}

/** @param {Child[]} children */
export function hint(...children) {
  return html("p", { class: "hint" }, children);
}

/** @param {string} text */
export function warning(text) {
  return html("p", { class: "warning" }, prose(text));
}

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export function panel(heading, ...children) {
  return html("div", { class: "panel", role: "group", "aria-label": heading }, html("h2", {}, heading), children);
}

/**
 * The user may open and close it. It also follows each change of the attribute `open`.
 * @param {Child} heading
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function fold(heading, attributes, ...children) {
  return html("details", { class: "fold", ...attributes }, html("summary", {}, heading), children);
}
