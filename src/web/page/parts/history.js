// Undo and redo, and the menu of named versions.

import { fill, html } from "../core/dom.js";
import { givenVersions } from "../core/game.js";
import { isSame } from "../core/settings.js";
import { versions } from "../core/versions.js";
import { work } from "../core/work.js";
import { button, hint, signButton, textField } from "./controls.js";

export function historyBar() {
  const undo = button("Undo", () => work.undo());
  const redo = button("Redo", () => work.redo());
  const count = html("span", { class: "badge", "aria-hidden": "true" });
  const opener = button(["Versions", count], () => {}, { popovertarget: "versions" });
  const list = html("ul");
  const name = textField(undefined, {
    "aria-label": "Name of this version",
    placeholder: "Name this version",
    required: true,
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    versions.add(name.value.trim() || "Version", work.settings);
    name.value = "";
  };
  const form = html("form", { class: "row", onsubmit }, name, html("button", { class: "primary" }, "Keep"));
  const note = hint("Click a name to go to it. Pin one, and every figure shows its difference from it.");
  const box = html("div", { id: "versions", popover: true, role: "group", "aria-label": "Versions" }, form, list, note);

  const update = () => {
    [undo.disabled, redo.disabled] = [!work.earlier.length, !work.undone.length];
    count.textContent = String(versions.named.length || "");
    if (box.matches(":popover-open")) fill(list, versions.all.map(versionRow));
  };
  box.addEventListener("toggle", update);
  work.addEventListener("change", update);
  for (const event of ["change", "pin"]) versions.addEventListener(event, update);
  addEventListener("keydown", undoByKeyboard);
  return html("div", { class: "history" }, undo, redo, opener, box);
}

/**
 * Files that the version lacks stay at hand. Only those that it names are read.
 * @param {Version} version
 */
function restored({ settings }) {
  return { ...settings, files: { ...work.settings.files, ...settings.files } };
}

/** @param {Version} version */
function isInHand(version) {
  return isSame(restored(version), work.settings);
}

/** @param {Version} version */
function goTo(version) {
  if (!versions.all.some(isInHand)) versions.setAside(work.settings);
  work.change(restored(version));
}

/** @param {Version} version */
function versionRow(version) {
  const { name } = version;
  const isPinned = versions.pinned?.name === name;
  const remove = () => confirm(`Delete the version "${name}"?`) && versions.remove(name);
  return html(
    "li",
    {},
    button(name, () => goTo(version), {
      class: "name",
      "aria-current": String(isInHand(version)),
    }),
    button("Pin", () => versions.pin(isPinned ? null : version), {
      "aria-label": `Pin ${name}`,
      "aria-pressed": String(isPinned),
    }),
    !givenVersions.includes(version) && signButton("×", `Delete ${name}`, remove),
  );
}

/** @param {KeyboardEvent} event */
function undoByKeyboard(event) {
  const { target } = event;
  // Text that has not been entered yet has the browser's own undo.
  const isTyping =
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLInputElement &&
      ["text", "search"].includes(target.type) &&
      target.value !== target.defaultValue);
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) work.redo();
  else work.undo();
}
