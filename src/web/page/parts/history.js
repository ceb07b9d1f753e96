// Undo and redo, and the menu of named versions.

import { html } from "../core/dom.js";
import { isBeingTypedInto } from "../core/patch.js";
import { versions } from "../core/visit.js";
import { store } from "../core/work.js";
import { isSame, toSend } from "../settings/values.js";
import { button, draftField, form, hint, signButton } from "./controls.js";

let newName = "";

export function historyBar() {
  const count = html("span", { class: "badge", "aria-hidden": "true" }, String(versions.named.length || ""));
  return html(
    "div",
    { class: "history" },
    button("Undo", () => store.undo(), { disabled: store.earlier.length === 0 }),
    button("Redo", () => store.redo(), { disabled: store.undone.length === 0 }),
    button(["Versions", count], () => {}, { popovertarget: "versions" }),
    html(
      "div",
      { id: "versions", popover: true, role: "group", "aria-label": "Versions" },
      namingForm(),
      html("ul", {}, versions.all.map(versionRow)),
      hint("Click a name to go to it. Pin one, and every figure shows its difference from it."),
    ),
  );
}

function namingForm() {
  const keep = () => {
    versions.add(newName.trim() || "Version", store.settings);
    newName = "";
  };
  const attributes = { "aria-label": "Name of this version", placeholder: "Name this version", required: true };
  const field = draftField(newName, (text) => (newName = text), attributes);
  return form(keep, { class: "row" }, field, html("button", { class: "primary" }, "Keep"));
}

/**
 * Takes other settings whole, and loses none of the work in hand.
 * @param {Settings} settings
 */
export function goTo(settings) {
  store.change(versions.leaveFor(settings, store.settings));
}

/** @param {Version} version */
function versionRow(version) {
  const { name, settings } = version;
  const isPinned = versions.isPinned(version);
  const isInHand = isSame(toSend(settings), toSend(store.settings));
  const remove = () => confirm(`Delete the version "${name}"?`) && versions.remove(version);
  return html(
    "li",
    { key: name },
    button(name, () => goTo(settings), { class: "name", "aria-current": String(isInHand) }),
    button("Pin", () => (isPinned ? versions.unpin() : versions.pin(version)), {
      "aria-label": `Pin ${name}`,
      "aria-pressed": String(isPinned),
    }),
    !versions.given.includes(version) && signButton("×", `Delete ${name}`, remove),
  );
}

/** @param {KeyboardEvent} event */
export function undoByKeyboard(event) {
  // Text that has not been entered yet has the browser's own undo.
  const isTyping = event.target instanceof HTMLTextAreaElement || isBeingTypedInto(event.target);
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) store.redo();
  else store.undo();
}
