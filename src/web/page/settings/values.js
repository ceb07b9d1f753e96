// Settings as plain values. Nothing here or in the rest of this folder touches the page.

/**
 * @param {string} game
 * @returns {Settings}
 */
export function asWritten(game) {
  return { game, players: [], set: {}, goals: [], across: [], seed: "", games: "", rotate: false, files: {} };
}

/**
 * Whether two values are equal at every depth. A member that is `undefined` counts as absent.
 * @param {unknown} one
 * @param {unknown} other
 * @returns {boolean}
 */
export function isSame(one, other) {
  if (one === other) return true;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  const names = new Set([...Object.keys(one), ...Object.keys(other)]);
  return [...names].every((name) => isSame(Reflect.get(one, name), Reflect.get(other, name)));
}

/**
 * @template Member
 * @param {Record<string, Member>} record
 * @param {string} name
 */
export function without(record, name) {
  const { [name]: _, ...rest } = record;
  return rest;
}

/**
 * The entries whose names start with `prefix`, by the rest of their names.
 * @param {Iterable<[string, string]>} entries
 * @param {string} prefix
 */
export function entriesUnder(entries, prefix) {
  const own = [...entries].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
}

/**
 * A value that is set on purpose takes the place of any that was put aside for its key.
 * @param {Settings} settings
 * @param {string} key
 * @param {string | null} typed `null` gives the key its usual value.
 * @returns {Settings}
 */
export function withValue(settings, key, typed) {
  const set = typed === null ? without(settings.set, key) : { ...settings.set, [key]: typed };
  return withAside({ ...settings, set }, key, null);
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @param {string | null} text `null` forgets what was put aside.
 * @returns {Settings}
 */
export function withAside(settings, name, text) {
  const aside = text === null ? without(settings.aside ?? {}, name) : { ...settings.aside, [name]: text };
  return { ...settings, aside: Object.keys(aside).length > 0 ? aside : undefined };
}

/** @type {WeakMap<Settings, Settings>} */
const sendable = new WeakMap();

/**
 * The part of the settings that bears on a result: only the files that they name, and nothing that is put aside.
 * @param {Settings} settings
 */
export function toSend(settings) {
  const sent = sendable.get(settings) ?? { ...settings, aside: undefined, files: namedFiles(settings) };
  sendable.set(settings, sent);
  return sent;
}

/**
 * The files whose names occur in the settings, or in one of those files.
 * @param {Settings} settings
 */
export function namedFiles({ players, set, across, files }) {
  /** @type {Record<string, string>} */
  const named = {};
  const texts = [...players, ...Object.values(set), ...across];
  // The loop also reaches the texts that it adds.
  for (const text of texts) {
    for (const name of Object.keys(files)) {
      const occurs = text.includes(name) || text.includes(JSON.stringify(name));
      if (!occurs || Object.hasOwn(named, name)) continue;
      named[name] = files[name];
      texts.push(files[name]);
    }
  }
  return named;
}

/**
 * A value as it would be typed.
 * @param {Value | undefined} value
 * @returns {string}
 */
export function asTyped(value) {
  if (!Array.isArray(value)) return String(value ?? "");
  return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
}

/**
 * The entries of a typed list, without their quotes; `null` if it is not a list.
 * @param {string | undefined} typed
 */
export function entriesOf(typed) {
  const inside = typed?.trim().match(/^\[(.*)\]$/s)?.[1];
  if (inside === undefined) return null;
  const entries = inside.match(/"(?:\\.|[^"\\])*"|'[^']*'|[^,\s][^,]*/g) ?? [];
  return entries.map((entry) => unquoted(entry.trim()));
}

/** @param {string} text */
export function unquoted(text) {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1);
  if (/^".*"$/s.test(text)) return text.slice(1, -1).replace(/\\(["\\])/g, "$1");
  return text;
}

/**
 * A list as it would be typed. Numbers get no quotes.
 * @param {string[]} entries
 */
export function listOf(entries) {
  return asTyped(entries.map((entry) => (/^-?\d*\.?\d+$/.test(entry) ? Number(entry) : entry)));
}

/**
 * The number that a typed value stands for, such as 0.5 for `50%`; `null` if it is no number.
 * @param {string} typed
 */
export function numberOf(typed) {
  const digits = unquoted(typed).replace(/\s*%$/, "");
  const number = Number(digits.replaceAll("_", ""));
  if (digits.trim() === "" || !Number.isFinite(number)) return null;
  return digits === unquoted(typed) ? number : number / 100;
}
