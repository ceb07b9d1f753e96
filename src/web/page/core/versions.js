// Named versions of the settings, and the one that is pinned. Every tab shares the named ones.

import { firstSettings, game, givenVersions, isSame, lastSettings } from "./game.js";
import { keep, recall, storage } from "./storage.js";

/** Sends `change` when the list changes, and `pin` when the pinned version does. */
class Versions extends EventTarget {
  /** @type {Version | null} */
  pinned = recall(`${game.name}/pinned`);

  /** @returns {Version[]} */
  get named() {
    return recall(`${game.name}/versions`) ?? [];
  }

  /** @param {Settings} settings */
  nameOf(settings) {
    return [...givenVersions, ...this.named].findLast((version) => isSame(version.settings, settings))?.name;
  }

  /**
   * A name that is taken gets a number, so that no version is lost.
   * @param {string} wanted
   * @param {Settings} settings
   */
  add(wanted, settings) {
    const taken = [...givenVersions, ...this.named].map(({ name }) => name);
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
    this.#keep([...this.named, { name, settings }]);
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

// An address or a scenario is about to replace the work of the last visit.
if (lastSettings && !isSame(lastSettings, firstSettings) && !versions.nameOf(lastSettings)) {
  versions.add("Earlier work", lastSettings);
}
