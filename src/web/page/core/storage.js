// What the browser keeps between visits. It keeps it by port.

/** The number is that of the format. */
const PREFIX = "evenodds/1/";

/** Sends `full` when something could not be kept, and `change` when another tab has kept something. */
export const storage = new EventTarget();
addEventListener("storage", () => storage.dispatchEvent(new Event("change")));

/**
 * @template Kept
 * @param {string} name
 * @returns {Kept | null}
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    storage.dispatchEvent(new Event("full"));
  }
}
