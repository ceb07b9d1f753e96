// Makes the page match a description of it, and touches only what differs. So a control keeps its focus, its open menu
// and what is being typed into it.

import { freeze, redraw, thaw } from "./redraw.js";

/** @typedef {Map<string, {node: ChildNode, description: Description | string}>} Shown */

/** Attributes of a description that are not written to the element as attributes. */
const SPECIAL = new Set(["key", "markup", "ondrawn", "value", "checked"]);
const CLICKABLE = "button, summary, label, [role=button], [type=checkbox]";

/** The children of each element, by their identities. @type {WeakMap<Element, Shown>} */
const shownIn = new WeakMap();
/** The text field whose text has been edited, and not yet entered. @type {EventTarget | null} */
let typedInto = null;

/** Call it once, before the first `showPage`. */
export function watchHands() {
  /** @type {EventTarget | null} */
  let lastPressed = null;
  const notePress = (/** @type {MouseEvent} */ event) => {
    const { button, target } = event;
    // The first click of a double click may have moved a slider under the pointer.
    if (event.detail > 1 && target !== lastPressed) event.preventDefault();
    lastPressed = target;
    if (button === 0 && target instanceof Element && target.closest(CLICKABLE)) freeze();
  };
  addEventListener("mousedown", notePress, true);
  addEventListener("click", thaw);
  // A press that ends elsewhere gives no click.
  for (const event of ["mouseup", "dragend", "contextmenu", "blur"]) addEventListener(event, () => setTimeout(thaw));

  const noteTyping = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLInputElement && ["text", "search"].includes(target.type)) typedInto = target;
  };
  addEventListener("input", noteTyping, true);
  for (const event of ["change", "submit", "focusout"]) addEventListener(event, () => (typedInto = null), true);
}

/** @param {EventTarget | null} target */
export function isBeingTypedInto(target) {
  return target === typedInto;
}

/**
 * If the focused control goes, the focus moves to what held it, and never to another control.
 * @param {Child} content
 */
export function showPage(content) {
  const focusedAndAround = [];
  for (let element = document.activeElement; element; element = element.parentElement) focusedAndAround.push(element);
  fill(document.body, [content]);
  const nearest = focusedAndAround.find((element) => element.isConnected);
  if (nearest === focusedAndAround[0] || !(nearest instanceof HTMLElement)) return;
  if (!nearest.hasAttribute("tabindex")) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const before = shownIn.get(parent) ?? new Map();
  const wanted = identified(children, "", new Map());
  for (const [identity, { node }] of before) {
    if (!wanted.has(identity)) node.remove();
  }
  /** @type {Shown} */
  const after = new Map();
  let next = parent.firstChild;
  for (const [identity, description] of wanted) {
    const old = before.get(identity);
    const node = old?.node ?? created(description);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (description !== old?.description) update(node, description, old?.description);
    after.set(identity, { node, description });
  }
  shownIn.set(parent, after);
}

/**
 * A child's identity is its tag, and its key or else its place in the nested lists. A child that is left out still takes
 * up a place, so its siblings keep their identities when it comes or goes.
 * @param {Child[]} children
 * @param {string} path
 * @param {Map<string, Description | string>} found
 */
function identified(children, path, found) {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) {
      identified(child, `${path}${index}.`, found);
    } else if (child) {
      let identity = path + (typeof child === "string" ? index : `${child.tag} ${child.attributes.key ?? index}`);
      while (found.has(identity)) identity += " again";
      found.set(identity, child);
    }
  }
  return found;
}

/** @param {Description | string} description */
function created(description) {
  if (typeof description === "string") return document.createTextNode("");
  if (description.isSvg) return document.createElementNS("http://www.w3.org/2000/svg", description.tag);
  return document.createElement(description.tag);
}

/**
 * @param {ChildNode} node
 * @param {Description | string} description
 * @param {Description | string | undefined} old
 */
function update(node, description, old) {
  if (typeof description === "string") {
    node.nodeValue = description;
    return;
  }
  const element = /** @type {Element} */ (node);
  const { attributes, children } = description;
  const oldAttributes = typeof old === "object" ? old.attributes : {};
  for (const name in oldAttributes) {
    if (!(name in attributes)) setAttribute(element, name, undefined);
  }
  for (const name in attributes) {
    if (attributes[name] !== oldAttributes[name]) setAttribute(element, name, attributes[name]);
  }

  const hasNewMarkup = attributes.markup !== oldAttributes.markup;
  if (attributes.markup === undefined) fill(element, children);
  else if (hasNewMarkup) element.replaceChildren(...parsed(String(attributes.markup)));

  // These come last, since a menu needs its choices first, and a slider its ends.
  const control = /** @type {HTMLInputElement} */ (element);
  if (attributes.checked !== undefined) control.checked = Boolean(attributes.checked);
  if (attributes.value !== undefined) showValue(control, String(attributes.value));
  if (!old || hasNewMarkup) /** @type {((element: Element) => void) | undefined} */ (attributes.ondrawn)?.(element);
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {Attributes[string]} value
 */
function setAttribute(element, name, value) {
  if (SPECIAL.has(name)) return;
  if (name.startsWith("on")) Reflect.set(element, name, typeof value === "function" ? thenRedraw(value) : null);
  else if (value === false || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** @param {(event: never) => unknown} listener */
function thenRedraw(listener) {
  return (/** @type {never} */ event) => {
    listener(event);
    redraw();
  };
}

/**
 * @param {HTMLInputElement} control
 * @param {string} value
 */
function showValue(control, value) {
  if (control.localName === "progress") control.setAttribute("value", value);
  else if (control.value !== value && !isBeingTypedInto(control)) control.value = value;
}

/** @param {string} markup */
function parsed(markup) {
  return new DOMParser().parseFromString(markup, "text/html").body.childNodes;
}
