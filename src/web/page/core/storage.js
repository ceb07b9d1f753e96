// What the browser keeps between visits. It keeps it by port.

/** The number is that of the format. */
const PREFIX = "evenodds/1/";

/** The names under which the last attempt to keep something failed. @type {Set<string>} */
export const unkept = new Set();

/**
 * One value that all tabs share. If the browser will not keep it, it lasts as long as the page.
 * @template Content
 */
export class Kept {
  #name;
  /** The stored text that `#value` stands for. @type {string | null} */
  #text = null;
  /** @type {Content | null} */
  #value = null;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** It is the same object until some tab changes it. */
  get value() {
    const text = storedText("localStorage", this.#name);
    if (text !== this.#text) this.#value = parsed(text);
    this.#text = text;
    return this.#value;
  }

  set value(value) {
    if (store("localStorage", this.#name, JSON.stringify(value))) unkept.delete(this.#name);
    else unkept.add(this.#name);
    this.#text = storedText("localStorage", this.#name);
    this.#value = value;
  }
}

/**
 * Keeps a value for the next page in this tab alone.
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} Whether there was room.
 */
export function keepInTab(name, value) {
  return store("sessionStorage", name, JSON.stringify(value));
}

/**
 * @template Content
 * @param {string} name
 * @returns {Content | null}
 */
export function keptInTab(name) {
  return parsed(storedText("sessionStorage", name));
}

/** @typedef {"localStorage" | "sessionStorage"} Area A browser that forbids storage throws at the mere name. */

/**
 * @param {Area} area
 * @param {string} name
 */
function storedText(area, name) {
  try {
    return globalThis[area].getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} name
 * @param {string} text
 */
function store(area, name, text) {
  try {
    globalThis[area].setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}
