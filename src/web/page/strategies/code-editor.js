// A text area with line numbers, and a mark on the place of an error. A copy of the text behind it carries both.

import { html } from "../core/dom.js";
import { controlOf } from "../parts/controls.js";

/** Typing after a pause this long is undone apart from what came before. */
const PAUSE_MS = 800;

/** Stands for the burst of typing in progress. */
let burst = {};
let typedAt = 0;

/**
 * @param {string} name The file's. Each file gets a text area of its own, with its own undo.
 * @param {string} text
 * @param {((text: string, gesture: object) => void) | null} onEdit `null` if it cannot be edited.
 * @param {[number, number]} [span] What to mark.
 */
export function codeEditor(name, text, onEdit, span) {
  const oninput = (/** @type {Event} */ event) => {
    if (event.timeStamp - typedAt > PAUSE_MS) burst = {};
    typedAt = event.timeStamp;
    onEdit?.(controlOf(event).value, burst);
  };
  const plain = { spellcheck: "false", autocapitalize: "off" };
  const area = html("textarea", { ...plain, "aria-label": "Strategy file", value: text, readonly: !onEdit, oninput });
  const backdrop = html("div", { "aria-hidden": "true" }, markedLines(text, span));
  return html("div", { key: name, class: "code-window" }, html("div", { class: "code" }, backdrop, area));
}

/**
 * @param {string} text
 * @param {[number, number]} span
 */
function markedLines(text, [start, end] = [-1, -1]) {
  const lines = [];
  let offset = 0;
  for (const line of text.split("\n")) {
    const from = Math.max(start - offset, 0);
    const to = end - offset;
    const isMarked = from <= line.length && (to > 0 || start === offset);
    const parts = isMarked ? [line.slice(0, from), html("mark", {}, line.slice(from, to)), line.slice(to)] : line;
    lines.push(html("div", { class: isMarked && "wrong" }, parts));
    offset += line.length + 1;
  }
  return lines;
}

/** @param {string} word It takes the place of the selection, as if it had been typed. */
export function insertWord(word) {
  const area = document.querySelector(".code textarea");
  if (!(area instanceof HTMLTextAreaElement) || area.readOnly) return;
  area.focus();
  // No other way of inserting text keeps the browser's own undo.
  document.execCommand("insertText", false, word);
}
