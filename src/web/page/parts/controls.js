// Buttons, menus, fields and boxes, each with its label.

import { html } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Attributes} Attributes */

/**
 * @param {Child} label
 * @param {() => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A button that shows a sign, and says `label` to those who cannot see it.
 * @param {string} sign
 * @param {string} label
 * @param {() => void} onclick
 */
export function signButton(sign, label, onclick) {
  return button(sign, onclick, { class: "sign", "aria-label": label, title: label });
}

/** @typedef {string | [value: string, label: string]} Choice */

/**
 * @param {Choice[]} choices
 * @param {string} chosen
 * @param {(value: string) => void} onChoice
 * @param {Attributes} attributes
 */
export function menu(choices, chosen, onChoice = () => {}, attributes = {}) {
  const select = html("select", { ...attributes, onchange: () => onChoice(select.value) });
  offer(select, choices, chosen);
  return select;
}

/**
 * Changes a menu's choices. The chosen one stays, if it is still among them.
 * @param {HTMLSelectElement} select
 * @param {Choice[]} choices
 */
export function offer(select, choices, chosen = select.value) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const offered = [...select.options].map(({ value, text }) => [value, text]);
  // Replacing them would close the menu under the user's hand.
  if (JSON.stringify(offered) !== JSON.stringify(pairs)) {
    select.replaceChildren(...pairs.map(([value, label]) => html("option", { value }, label)));
  }
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

/**
 * It calls `onEntry` on Enter, or when the focus leaves it.
 * @param {(text: string) => void} onEntry
 * @param {Attributes} attributes
 */
export function textField(onEntry = () => {}, attributes = {}) {
  const onchange = () => onEntry(input.value.trim());
  const input = html("input", { type: "text", spellcheck: "false", autocomplete: "off", onchange, ...attributes });
  return input;
}

/**
 * Shows a value in a field, unless it already has: what is being typed there then stays.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
export function showText(input, text) {
  if (input.defaultValue !== text || input !== document.activeElement) input.value = input.defaultValue = text;
}

/**
 * @param {(isOn: boolean) => void} onSwitch
 * @param {Attributes} attributes
 */
export function toggle(onSwitch = () => {}, attributes = {}) {
  const onchange = () => onSwitch(input.checked);
  const input = html("input", { type: "checkbox", role: "switch", onchange, ...attributes });
  return input;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  // Without this, a menu's name would include its choices.
  control.setAttribute("aria-label", label);
  return html("label", { class: "labelled" }, html("span", {}, label), control);
}

/** @param {Child[]} children */
export function row(...children) {
  return html("div", { class: "row" }, children);
}

/** @param {Child[]} children */
export function hint(...children) {
  return html("p", { class: "hint" }, children);
}

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export function panel(heading, ...children) {
  return html("div", { class: "panel", role: "group", "aria-label": heading }, html("h2", {}, heading), children);
}

/**
 * @param {Child} heading
 * @param {Child[]} children
 */
export function fold(heading, ...children) {
  return html("details", { class: "fold" }, html("summary", {}, heading), children);
}
