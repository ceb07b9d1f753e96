// The undo list in little room. Most of its steps have the same files, so each long text is kept once.

const LONG = 100;

/** @typedef {{json: string, texts: string[]}} Packed In `json`, a long text is `{"#": its index in texts}`. */

/**
 * @param {Steps} steps
 * @returns {Packed}
 */
export function packed(steps) {
  /** @type {Map<string, number>} */
  const indexes = new Map();
  const json = JSON.stringify(steps, (_, value) => {
    if (typeof value !== "string" || value.length < LONG) return value;
    if (!indexes.has(value)) indexes.set(value, indexes.size);
    return { "#": indexes.get(value) };
  });
  return { json, texts: [...indexes.keys()] };
}

/**
 * @param {Packed} packed
 * @returns {Steps}
 */
export function unpacked({ json, texts }) {
  return JSON.parse(json, (_, value) => (typeof value?.["#"] === "number" ? texts[value["#"]] : value));
}
