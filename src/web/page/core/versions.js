// Named versions of the settings, which every tab shares, and the one that this tab has pinned.

import { isSame } from "../settings/values.js";
import { Kept } from "./storage.js";

const EARLIER_WORK = "Earlier work";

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
    /** @type {Version | null} */
    this.pinned = null;
    const pinned = this.#lastPinned.value;
    // Release 0.2.0 pinned work without naming it. It gets a version, so that it outlasts the pin.
    const listed = this.all.find((version) => version.name === pinned?.name && holds(version, pinned.settings));
    if (pinned) this.pin(listed ?? this.add(pinned.name, pinned.settings));
  }

  get named() {
    return this.#named.value ?? [];
  }

  /** The pinned version is among them even if another tab has deleted it. */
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
  preserve(settings, name = EARLIER_WORK) {
    const holder = [...this.given, ...this.named].findLast((version) => holds(version, settings));
    if (!holder) return this.add(name, settings);
    if (holder.tab) this.#replace(holder, { ...holder, tab: undefined });
    return holder;
  }

  /**
   * The settings after going to `wanted`. Those in hand become a version, unless the user can get back to them anyway.
   * @param {Settings} wanted
   * @param {Settings} inHand
   */
  leaveFor(wanted, inHand) {
    const next = restored(wanted, inHand);
    const lasting = [...this.given, ...this.named].filter(({ tab }) => !tab);
    const reachable = [next, ...lasting.map(({ settings }) => restored(settings, next))];
    if (!reachable.some((settings) => hasAllOf(settings, inHand))) this.preserve(inHand);
    return next;
  }

  /**
   * Keeps this tab's settings for the next visit, in the one place that all tabs write to.
   * @param {Settings} settings
   */
  keepInHand(settings) {
    if (this.#lastTab.value !== this.#tab) this.#rescueLastSettings(this.#inHand ?? settings);
    this.#inHand = settings;
    this.#lastSettings.value = settings;
    this.#lastTab.value = this.#tab;
  }

  /**
   * Another tab's work is about to be overwritten, so it becomes a version. Each tab has one such version at most.
   * @param {Settings} own What this tab has been working on. If that is the same work, it goes on here.
   */
  #rescueLastSettings(own) {
    const settings = this.lastSettings;
    if (!settings || isSame(settings, own) || this.all.some((version) => holds(version, settings))) return;
    const tab = this.#lastTab.value ?? undefined;
    const earlier = tab && this.named.find((version) => version.tab === tab);
    if (earlier) this.#replace(earlier, { ...earlier, settings });
    else this.add(EARLIER_WORK, settings, tab);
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
export function restored(wanted, inHand) {
  return { ...wanted, files: { ...inHand.files, ...wanted.files } };
}

/**
 * Whether `settings` are the same as `work`, apart from any further files.
 * @param {Settings} settings
 * @param {Settings} work
 */
function hasAllOf(settings, work) {
  return isSame(restored(work, settings), settings);
}
