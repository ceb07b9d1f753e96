// The maps in play as the settings hold them, and the changes that Draw makes to those.

import { freeName, stemOf } from "../../../web/page/settings/files.js";
import { asTyped, entriesOf, namedFiles, unquoted } from "../../../web/page/settings/values.js";
import { withAside, withValue, without } from "../../../web/page/settings/values.js";
import { mapText, overlaid, plainRows, resized, rowsOf } from "./grid.js";

export const KEY = "map.files";
export const START_KEYS = ["start.x", "start.y"];

/** The rows of the maps that the server has read, by their texts. @type {Map<string, string[]>} */
const readRows = new Map();

/**
 * @param {string} text
 * @param {FileReading} read
 */
export function noteReading(text, { reading }) {
  if (reading && !rowsOfMap(text)) readRows.set(text, rowsOf(reading.plain_text));
}

/**
 * `null` until the server has read it, unless it is plain text.
 * @param {string | undefined} text
 */
export function rowsOfMap(text) {
  return typeof text !== "string" ? null : (readRows.get(text) ?? plainRows(text));
}

/**
 * In their order.
 * @param {Settings} settings
 */
export function mapNames({ set }) {
  const typed = set[KEY] ?? "none";
  return entriesOf(typed) ?? (typed === "none" ? [] : [unquoted(typed)]);
}

/**
 * Puts another file, or none, in a map's place. Its own file goes, unless something else names it.
 * @param {Settings} settings
 * @param {string} name
 * @param {Record<string, string>} replacement
 */
export function withMapReplaced(settings, name, replacement) {
  const names = mapNames(settings).flatMap((other) => (other === name ? Object.keys(replacement) : other));
  const next = withValue(withAside(settings, uncutName(name), null), KEY, names.length > 0 ? asTyped(names) : null);
  const files = Object.hasOwn(namedFiles(next), name) ? next.files : without(next.files, name);
  return { ...next, files: { ...files, ...replacement } };
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @param {string} text
 */
export function withMapAdded(settings, name, text) {
  const next = withValue(settings, KEY, asTyped([...mapNames(settings), name]));
  return { ...next, files: { ...next.files, [name]: text } };
}

/**
 * A dropped file takes the place of the map of its name, whatever its extension. Any other is added.
 * @param {Game} game
 * @param {Settings} settings
 * @param {[name: string, text: string][]} maps
 */
export function withDropped(game, settings, maps) {
  let next = settings;
  /** @type {string[]} */
  const names = [];
  const replaced = [];
  for (const [fileName, text] of maps) {
    const earlier = mapNames(next).filter((name) => !names.includes(name));
    const alike = earlier.filter((name) => stemOf(name) === stemOf(fileName));
    const old = alike.includes(fileName) ? fileName : alike.at(0);
    // A file of that name that nothing plays, left by another version, is no reason for a number.
    const taken = without(namedFiles(next), old ?? "");
    const name = freeName(game, taken, stemOf(fileName), fileName.slice(stemOf(fileName).length + 1) || "txt");
    if (Object.hasOwn(next.files, old ?? name) && next.files[old ?? name] !== text) replaced.push(old ?? name);
    next = old ? withMapReplaced(next, old, { [name]: text }) : withMapAdded(next, name, text);
    names.push(name);
  }
  return { settings: next, names, replaced };
}

/**
 * A painted map is plain text, whatever it was.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} name
 * @param {string[]} rows
 */
export function withRows(game, settings, name, rows) {
  const newName = name.endsWith(".txt") ? name : freeName(game, settings.files, stemOf(name), "txt");
  const next = withMapReplaced(settings, name, { [newName]: mapText(rows) });
  return { name: newName, settings: withAside(next, uncutName(newName), settings.aside?.[uncutName(name)] ?? null) };
}

/**
 * What a smaller size cuts off is put aside, and comes back with a larger one.
 * @param {Game} game
 * @param {Settings} settings
 * @param {string} name
 * @param {number[]} size
 */
export function withSize(game, settings, name, [width, height]) {
  const rows = rowsOfMap(settings.files[name]) ?? [""];
  const earlier = settings.aside?.[uncutName(name)];
  const uncut = earlier ? overlaid(rows, rowsOf(earlier)) : rows;
  const cut = resized(uncut, width, height);
  const losesThings = countThings(cut) < countThings(uncut);
  return withRows(game, withAside(settings, uncutName(name), losesThings ? uncut.join("\n") : null), name, cut);
}

/** @param {string} name */
function uncutName(name) {
  return `uncut ${name}`;
}

/** @param {string[]} rows */
function countThings(rows) {
  return rows.join("").replaceAll(".", "").length;
}

/**
 * When the maps change, shrinks the starting area to fit them all. Its own size is put aside, and comes back with the
 * room for it.
 * @param {Game} game
 * @param {Settings} settings
 * @param {Settings} previous
 */
export function withFittingStart(game, settings, previous) {
  const textsOf = (/** @type {Settings} */ one) => mapNames(one).map((name) => one.files[name]);
  const texts = textsOf(settings);
  if (String(texts) === String(textsOf(previous))) return settings;
  const maps = texts.map(rowsOfMap).filter((rows) => rows !== null);
  const room = [Math.min(...maps.map((rows) => rows[0].length)), Math.min(...maps.map((rows) => rows.length))];
  let next = settings;
  for (const [axis, key] of START_KEYS.entries()) {
    const usual = game.keys.find(({ name }) => name === key)?.usual ?? "";
    const wanted = settings.aside?.[key] ?? settings.set[key] ?? usual;
    const fitting = Number(wanted) > room[axis] ? String(room[axis]) : wanted;
    // A map whose size is not known yet may be why the area is small.
    const mayChange = maps.length === texts.length || Number(fitting) < Number(settings.set[key] ?? usual);
    if (!mayChange) continue;
    next = withAside(withValue(next, key, fitting === usual ? null : fitting), key, fitting === wanted ? null : wanted);
  }
  return next;
}
