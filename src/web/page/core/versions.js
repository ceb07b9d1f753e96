// Named versions of the settings, and the one that is pinned. Every tab shares the named ones.

import { firstSettings, game, givenVersions } from "./game.js";
import { isSame } from "./settings.js";
import { keep, recall, storage } from "./storage.js";

/** Sends `change` when the list changes, and `pin` when the pinned version does. */
class Versions extends EventTarget {
  /** @type {Version | null} */
  pinned = recall(`${game.name}/pinned`);
  #inHand = firstSettings;

  /** @returns {Version[]} */
  get named() {
    return recall(`${game.name}/versions`) ?? [];
  }

  get all() {
    return [...givenVersions, ...this.named];
  }

  /** @param {Settings} settings */
  nameOf(settings) {
    return this.all.findLast((version) => isSame(version.settings, settings))?.name;
  }

  /**
   * A name that is taken gets a number, so that no version is lost.
   * @param {string} wanted
   * @param {Settings} settings
   */
  add(wanted, settings) {
    const taken = this.all.map(({ name }) => name);
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
    this.#keep([...this.named, { name, settings }]);
  }

  /**
   * Keeps work that is about to be replaced, unless a version holds it.
   * @param {Settings} settings
   */
  setAside(settings) {
    if (!this.nameOf(settings)) this.add("Earlier work", settings);
  }

  /**
   * Keeps the settings for the next visit. What another visit or another tab left there is set aside.
   * @param {Settings} settings
   */
  keepInHand(settings) {
    /** @type {Settings | null} */
    const kept = recall(`${game.name}/settings`);
    if (kept && !isSame(kept, this.#inHand)) this.setAside(kept);
    keep(`${game.name}/settings`, (this.#inHand = settings));
  }

  /** @param {string} name */
  remove(name) {
    this.#keep(this.named.filter((version) => version.name !== name));
  }

  /** @param {Version | null} version */
  pin(version) {
    this.pinned = version;
    keep(`${game.name}/pinned`, version);
    this.dispatchEvent(new Event("pin"));
  }

  /** @param {Version[]} named */
  #keep(named) {
    keep(`${game.name}/versions`, named);
    this.dispatchEvent(new Event("change"));
  }
}

export const versions = new Versions();
storage.addEventListener("change", () => versions.dispatchEvent(new Event("change")));
