// A text area with line numbers, and a mark on the place of an error. A copy of the text behind it carries both.

import { fill, html } from "../core/dom.js";

/**
 * @param {string} label
 * @param {(text: string) => void} onEdit
 */
export function codeEditor(label, onEdit) {
  const backdrop = html("div", { "aria-hidden": "true" });
  const oninput = () => onEdit(area.value);
  const area = html("textarea", { "aria-label": label, spellcheck: "false", autocapitalize: "off", oninput });

  /** @param {[number, number]} span */
  const mark = ([start, end] = [-1, -1]) => {
    let offset = 0;
    const lines = area.value.split("\n").map((line) => {
      const [from, to] = [Math.max(start - offset, 0), end - offset];
      const isMarked = from <= line.length && (to > 0 || start === offset);
      offset += line.length + 1;
      if (!isMarked) return html("div", {}, line);
      return html(
        "div",
        { class: "wrong" },
        line.slice(0, from),
        html("mark", {}, line.slice(from, to)),
        line.slice(to),
      );
    });
    fill(backdrop, lines);
  };
  return {
    element: html("div", { class: "code" }, backdrop, area),
    mark,
    /** @type {(text: string, isReadOnly: boolean) => void} */
    show(text, isReadOnly) {
      if (area.value !== text) area.value = text;
      area.readOnly = isReadOnly;
      mark();
    },
    /** @param {string} word */
    insert(word) {
      if (area.readOnly) return;
      area.setRangeText(word, area.selectionStart, area.selectionEnd, "end");
      area.focus();
      oninput();
    },
  };
}
