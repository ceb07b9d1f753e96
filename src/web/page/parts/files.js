// Files into the page, and out of it.

import { fill, html } from "../core/dom.js";
import { problemBox } from "../core/problems.js";
import { textOf } from "../core/server.js";
import { button } from "./controls.js";

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function downloadButton(name, text) {
  return button(name, () => download(name, text), { class: "download", "aria-label": `Download ${name}` });
}

/**
 * A place to drop files, or to choose them.
 * @param {string} label
 * @param {(texts: Record<string, string>) => void | Promise<void>} onFiles It may reject them with a `Problem`.
 */
export function dropZone(label, onFiles) {
  const trouble = html("div");
  const take = async (/** @type {File[]} */ files) => {
    fill(trouble);
    /** @type {[string, string][]} */
    const texts = [];
    const read = async () => {
      for (const file of files) texts.push([file.name, await textOf(file)]);
      if (texts.length) await onFiles(Object.fromEntries(texts));
    };
    await read().catch((/** @type {Problem} */ problem) => fill(trouble, problemBox(problem)));
    input.value = "";
  };
  const input = html("input", { type: "file", multiple: true, onchange: () => take([...(input.files ?? [])]) });
  const zone = html(
    "label",
    {
      class: "drop",
      ondragenter: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (/** @type {DragEvent} */ event) => {
        zone.classList.remove("over");
        take([...(event.dataTransfer?.files ?? [])]);
      },
    },
    label,
    input,
  );
  return html("div", {}, zone, trouble);
}
