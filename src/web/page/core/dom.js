// Describes elements, for patch.js to show. Every string becomes a text node, so users' text stays text.

/**
 * An attribute whose value is a function is a listener, such as `onclick`. Three attributes are special:
 * - `key` tells an element from its siblings, in a list whose items come and go;
 * - `markup` is the element's content, and only for what the server's renderer wrote, which has escaped users' text;
 * - `ondrawn` is called with the element when it is new, or its markup is.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function html(tag, attributes = {}, ...children) {
  return { tag, isSvg: false, attributes, children };
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function svg(tag, attributes = {}, ...children) {
  return { tag, isSvg: true, attributes, children };
}

/**
 * A sentence with `code` in it.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
}
