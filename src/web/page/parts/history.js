// Undo and redo, and the menu of named versions.

import { fill, html } from "../core/dom.js";
import { givenVersions, isSame } from "../core/game.js";
import { versions } from "../core/versions.js";
import { work } from "../core/work.js";
import { button, hint, signButton, textField } from "./controls.js";

export function historyBar() {
  const undo = button("Undo", () => work.undo());
  const redo = button("Redo", () => work.redo());
  const opener = button("Versions", () => {}, { popovertarget: "versions" });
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
    if (box.matches(":popover-open")) fill(list, [...givenVersions, ...versions.named].map(versionRow));
  };
  box.addEventListener("toggle", update);
  work.addEventListener("change", update);
  for (const event of ["change", "pin"]) versions.addEventListener(event, update);
  addEventListener("keydown", undoByKeyboard);
  return html("div", { class: "history" }, undo, redo, opener, box);
}

/** @param {Version} version */
function versionRow(version) {
  const { name, settings } = version;
  const isPinned = versions.pinned?.name === name;
  // Files that the version lacks stay at hand. Only those that it names are read.
  const restored = { ...settings, files: { ...work.settings.files, ...settings.files } };
  const remove = () => confirm(`Delete the version "${name}"?`) && versions.remove(name);
  return html(
    "li",
    {},
    button(name, () => work.change(restored), {
      class: "name",
      "aria-current": String(isSame(restored, work.settings)),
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
  const isTyping =
    event.target instanceof Element && event.target.matches("textarea, input[type=text], input[type=search]");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) work.redo();
  else work.undo();
}
