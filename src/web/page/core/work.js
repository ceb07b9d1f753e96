// The work in hand: the one store of settings that every screen reads, and the server's outline of them.

import { ownTable, playersOf } from "../settings/seating.js";
import { Store } from "../settings/store.js";
import { asTyped, withValue } from "../settings/values.js";
import { game } from "./game.js";
import { Inquiry } from "./inquiry.js";
import { redraw } from "./redraw.js";
import { firstSteps, versions } from "./visit.js";

export const store = new Store(firstSteps(), (settings) => {
  versions.keepInHand(settings);
  redraw();
});
versions.keepInHand(store.settings);

/** The frame of the page follows it, before it draws a screen. @type {Inquiry<Outline>} */
export const outline = new Inquiry();

/**
 * The outline of the last settings that had no problem. It says which controls there are. What a control shows, and what
 * a change builds on, comes from the store.
 */
export function lastOutline() {
  return outline.held?.answer;
}

export function tableInHand() {
  return ownTable(game, store.settings);
}

export function players() {
  return playersOf(game, store.settings);
}

/**
 * @param {Partial<Settings>} changes
 * @param {Cause} [cause]
 */
export function change(changes, cause) {
  store.change({ ...store.settings, ...changes }, cause);
}

/**
 * @param {string} key
 * @param {string | null} typed `null` gives the key its usual value.
 * @param {object} [gesture]
 */
export function setValue(key, typed, gesture) {
  store.change(withValue(store.settings, key, typed), { control: `set ${key}`, gesture });
}

/**
 * The key that makes this one count for nothing, if there is one.
 * @param {string} name
 */
export function overriderOf(name) {
  const overrider = lastOutline()?.overriders[name];
  return overrider && Object.hasOwn(store.settings.set, overrider) ? overrider : null;
}

/**
 * The value in force, as it would be typed.
 * @param {Key} key
 */
export function valueOf({ name, usual }) {
  const workedOut = asTyped(lastOutline()?.values[name]);
  if (overriderOf(name)) return workedOut;
  if (Object.hasOwn(store.settings.set, name)) return store.settings.set[name];
  // A usual value of several words, such as "from the offset", says what the value follows from.
  if (!usual.includes(" ")) return usual;
  const wasSet = Object.hasOwn(outline.held?.question.settings.set ?? {}, name);
  return wasSet ? "" : workedOut;
}
