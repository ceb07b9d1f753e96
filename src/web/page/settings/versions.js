// Named versions of the settings, which every tab shares, and the one that this tab has pinned.

import { Kept } from "../core/storage.js";
import { isSame } from "./values.js";

const SET_ASIDE = "Earlier work";

export class Versions {
  /** @type {Kept<Version[]>} */
  #named;
  /** @type {Kept<Version>} */
  #lastPinned;
  /** The settings of whichever tab changed its own last. @type {Kept<Settings>} */
  #lastSettings;
  /** The name of that tab. @type {Kept<string>} */
  #lastTab;
  /** This tab's settings, once it has kept any. @type {Settings | null} */
  #inHand = null;
  #tab;

  /**
   * @param {string} game
   * @param {Version[]} given Those that are always there.
   * @param {string} tab A name that only this tab has.
   */
  constructor(game, given, tab) {
    this.given = given;
    this.#tab = tab;
    this.#named = new Kept(`${game}/versions`);
    this.#lastPinned = new Kept(`${game}/pinned`);
    this.#lastSettings = new Kept(`${game}/settings`);
    this.#lastTab = new Kept(`${game}/settings-tab`);
    this.pinned = this.#lastPinned.value;
  }

  get named() {
    return this.#named.value ?? [];
  }

  /** The pinned version is among them even if it was never named, or another tab has deleted it. */
  get all() {
    const listed = [...this.given, ...this.named];
    return !this.pinned || listed.some((version) => this.isPinned(version)) ? listed : [...listed, this.pinned];
  }

  get lastSettings() {
    return this.#lastSettings.value;
  }

  /** @param {Version} version */
  isPinned({ name, settings }) {
    return name === this.pinned?.name && isSame(settings, this.pinned.settings);
  }

  /**
   * A name that is taken gets a number, so that no version is lost.
   * @param {string} wanted
   * @param {Settings} settings
   * @param {string} [tab] The tab whose later work may take its place.
   */
  add(wanted, settings, tab) {
    const taken = this.all.map(({ name }) => name);
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
    const version = { name, settings, tab };
    this.#named.value = [...this.named, version];
    return version;
  }

  /**
   * Makes sure that a version holds these settings for good, and returns it.
   * @param {Settings} settings
   * @param {string} name Its name, if it is a new one.
   */
  setAside(settings, name = SET_ASIDE) {
    const holder = [...this.given, ...this.named].findLast((version) => holds(version, settings));
    if (!holder) return this.add(name, settings);
    if (holder.tab) this.#replace(holder, { ...holder, tab: undefined });
    return holder;
  }

  /**
   * The settings after going to `wanted`. Those in hand are set aside, unless going to some version gives them back.
   * @param {Settings} wanted
   * @param {Settings} inHand
   */
  leaveFor(wanted, inHand) {
    const next = restored(wanted, inHand);
    const lasting = [...this.given, ...this.named].filter(({ tab }) => !tab);
    const waysBack = [next, ...lasting.map(({ settings }) => restored(settings, next))];
    if (!waysBack.some((back) => isSame(restored(inHand, back), back))) this.setAside(inHand);
    return next;
  }

  /**
   * Keeps the settings for the next visit. What another tab left there is set aside, in one version for each tab.
   * @param {Settings} settings
   */
  keepInHand(settings) {
    const lastTab = this.#lastTab.value;
    const last = lastTab === this.#tab ? null : this.lastSettings;
    const isNew = last && !isSame(last, this.#inHand ?? settings);
    if (isNew && !this.all.some((version) => holds(version, last))) {
      const earlier = this.named.find(({ tab }) => tab && tab === lastTab);
      if (earlier) this.#replace(earlier, { ...earlier, settings: last });
      else this.add(SET_ASIDE, last, lastTab ?? undefined);
    }
    this.#inHand = settings;
    this.#lastSettings.value = settings;
    this.#lastTab.value = this.#tab;
  }

  /** @param {Version} version */
  remove(version) {
    if (this.isPinned(version)) this.unpin();
    this.#named.value = this.named.filter((other) => !isSame(other, version));
  }

  /** @param {Version} version */
  pin(version) {
    if (version.tab) this.#replace(version, { ...version, tab: undefined });
    this.pinned = { name: version.name, settings: version.settings };
    this.#lastPinned.value = this.pinned;
  }

  unpin() {
    this.pinned = null;
    this.#lastPinned.value = null;
  }

  /**
   * @param {Version} old
   * @param {Version} version
   */
  #replace(old, version) {
    this.#named.value = this.named.map((other) => (other.name === old.name ? version : other));
  }
}

/**
 * @param {Version} version
 * @param {Settings} settings
 */
function holds(version, settings) {
  return isSame(version.settings, settings);
}

/**
 * The settings after going to a version. Files that it lacks stay at hand, though only those that it names are read.
 * @param {Settings} wanted
 * @param {Settings} inHand
 * @returns {Settings}
 */
function restored(wanted, inHand) {
  return { ...wanted, files: { ...inHand.files, ...wanted.files } };
}
