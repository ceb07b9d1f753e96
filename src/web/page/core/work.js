// The settings in hand, with undo, and what the server says of them.

import { firstSettings, game } from "./game.js";
import { Latest, answerTo } from "./server.js";
import { asList, asTyped, isSame, strategyName } from "./settings.js";
import { versions } from "./versions.js";

const MOST_UNDONE = 200;
/** Changes to one control that follow each other within this time are undone together. */
const GESTURE_MS = 800;

/** Sends `change` when the settings change, and `checked` when their outline or their problem arrives. */
class Work extends EventTarget {
  settings = firstSettings;
  /** Of the last settings that had no problem. @type {Outline | null} */
  outline = null;
  /** @type {Problem | null} */
  problem = null;
  /** The outline is of the settings in hand. */
  isChecked = false;
  /** The control that made the last change. */
  lastControl = "";

  /** @type {Settings[]} */
  undone = [];
  /** @type {Settings[]} */
  earlier = [];
  #changedAt = 0;
  #check = new Latest();

  get players() {
    return this.settings.players.length ? this.settings.players : game.players;
  }

  /**
   * @param {Partial<Settings>} changes
   * @param {string} control
   */
  change(changes, control = "") {
    const settings = { ...this.settings, ...changes };
    if (isSame(settings, this.settings)) return;
    const goesOn = control !== "" && control === this.lastControl && performance.now() - this.#changedAt < GESTURE_MS;
    if (!goesOn) this.earlier = [...this.earlier, this.settings].slice(-MOST_UNDONE);
    [this.undone, this.#changedAt] = [[], performance.now()];
    this.#take(settings, control);
  }

  /**
   * @param {string} key
   * @param {string | null} value `null` gives the key its usual value.
   * @param {Partial<Settings>} others
   */
  set(key, value, others = {}) {
    const { [key]: _, ...set } = this.settings.set;
    this.change({ ...others, set: value === null ? set : { ...this.settings.set, [key]: value } }, `set ${key}`);
  }

  /**
   * Takes an answer's changes. The server folds one seat's entry into its key's list, where a control shows it.
   * @param {Record<string, Value>} values
   */
  async apply(values) {
    const typed = Object.entries(values).map(([key, value]) => [key, asTyped(value)]);
    const settings = { ...this.settings, set: { ...this.settings.set, ...Object.fromEntries(typed) } };
    /** @type {Settings} */
    const { set } = await answerTo(settings, "open").catch(() => settings);
    this.change({ set });
  }

  /**
   * These settings with other players. The parameters of those who leave go with them.
   * @param {string[]} players
   * @param {number} [removed] The seat that was taken away, if one was.
   * @returns {Settings}
   */
  seating(players, removed) {
    const staying = players.map(strategyName);
    const leaving = this.players.flatMap((player, seat) => [
      ...(staying.includes(strategyName(player)) ? [] : [strategyName(player)]),
      ...(players[seat] === player ? [] : [`seat${seat + 1}`]),
    ]);
    const stays = (/** @type {string} */ key) =>
      game.keys.some(({ name }) => name === key) || !leaving.some((owner) => key.startsWith(`${owner}.`));
    const set = Object.fromEntries(Object.entries(this.settings.set).filter(([key]) => stays(key)));
    for (const { name, seat_entry } of game.keys) {
      const entries = seat_entry === null || players.length === this.players.length ? null : asList(set[name]);
      const left = entries?.filter((_, seat) => seat !== removed);
      if (left) set[name] = asTyped(players.map((_, seat) => left[seat] ?? seat_entry));
    }
    return { ...this.settings, players: String(players) === String(game.players) ? [] : players, set };
  }

  undo() {
    this.#move(this.earlier, this.undone);
  }

  redo() {
    this.#move(this.undone, this.earlier);
  }

  begin() {
    this.#take(this.settings, "");
  }

  /**
   * @param {Settings[]} from
   * @param {Settings[]} to
   */
  #move(from, to) {
    const settings = from.pop();
    if (!settings) return;
    to.push(this.settings);
    this.#take(settings, "");
  }

  /**
   * @param {Settings} settings
   * @param {string} control
   */
  #take(settings, control) {
    [this.settings, this.lastControl, this.isChecked] = [settings, control, false];
    versions.keepInHand(settings);
    this.dispatchEvent(new Event("change"));
    /** @type {(outline: Outline | null, problem: Problem | null) => void} */
    const checked = (outline, problem) => {
      [this.outline, this.problem, this.isChecked] = [outline, problem, !problem && settings === this.settings];
      this.dispatchEvent(new Event("checked"));
    };
    this.#check.ask({
      settings,
      ask: "outline",
      onAnswer: (/** @type {Outline} */ outline) => checked(outline, null),
      onProblem: (problem) => checked(this.outline, problem),
    });
  }
}

export const work = new Work();

/** The user's own strategy files. */
export function ownStrategies() {
  return Object.keys(work.settings.files).filter((name) => strategyName(name) !== name);
}

/**
 * A name for a new file that no file or bundled strategy has, and that any system can save.
 * @param {string} wanted
 * @param {string} extension
 */
export function freeName(wanted, extension) {
  const stem = wanted.replace(/[<>:"/\\|?*]/g, "-");
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    const isBundled = game.strategies.some((strategy) => strategy.name === name);
    if (!isBundled && !Object.hasOwn(work.settings.files, `${name}.${extension}`)) return `${name}.${extension}`;
  }
}
