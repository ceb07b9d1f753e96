// Where a visit's work comes from, and how it is handed to the next page in the same tab.

import { addressOf, filesOfAddress } from "../settings/address.js";
import { packed, unpacked } from "../settings/packing.js";
import { withWholeLists } from "../settings/seating.js";
import { asWritten, isSame } from "../settings/values.js";
import { commandSettings, game, opened } from "./game.js";
import { hasStartedJobs } from "./inquiry.js";
import { Kept, keepInTab, keptInTab } from "./storage.js";
import { Versions } from "./versions.js";

/** Browsers refuse more than about ten changes of address in a second. */
const PAUSE_MS = 150;

const UNKNOWN_GAME = `The address names a game that does not exist here, so this is ${game.name}.`;
const FILES_LOST =
  "The files of this work were too large for its address, and this browser does not have them. Drop them in again.";
const FILES_GUESSED =
  "This address does not say which files it was made with, so these are the last that this browser kept. Check them.";
const LOSES_RESULTS =
  "Your settings are kept, but sweeps, searches, trainings and reports are not. Go to the other game?";

/** @typedef {{address: string, steps: import("../settings/packing.js").Packed}} Handover */

/** What the user should be told about how the page opened. @type {string[]} */
export const openingNotices = opened.game && opened.game !== game.name ? [UNKNOWN_GAME] : [];

/**
 * What the last page in this tab left. It is stored only between two pages, so a copy of the tab does not get it.
 * @type {{name: string, address: string} | null}
 */
const lastPage = keptInTab("tab");
keepInTab("tab", null);
const isReload = wasReloaded();
const tabName = lastPage && (isReload || opened.resumes) ? lastPage.name : newTabName();

const isScenario = commandSettings !== null && !isSame(commandSettings, asWritten(commandSettings.game));
const givenVersions = [{ name: "As written", settings: asWritten(game.name) }];
if (isScenario && commandSettings?.game === game.name) {
  givenVersions.push({ name: "As opened", settings: commandSettings });
}
export const versions = new Versions(game.name, givenVersions, tabName);

/**
 * The address alone cannot tell: the last page may have written a newer one after the reload had begun. A page that went
 * because the user entered another address leaves none.
 */
function wasReloaded() {
  if (!lastPage?.address) return false;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "reload" || lastPage.address === location.hash;
}

function newTabName() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** The settings that the page opens with, and what can be undone and redone. @returns {Steps} */
export function firstSteps() {
  /** @type {Handover | null} */
  const handover = keptInTab(`${game.name}/steps`);
  const steps = handover && unpacked(handover.steps);
  const isForThisAddress = handover?.address === location.hash;
  if (steps && (isReload || isForThisAddress || opened.resumes)) return steps;
  const settings = fromAddress() ?? newScenario() ?? versions.lastSettings ?? asWritten(game.name);
  return followedBy(steps, withWholeLists(game, settings));
}

/**
 * @param {Steps | null} steps
 * @param {Settings} settings
 * @returns {Steps}
 */
function followedBy(steps, settings) {
  if (!steps) return { settings, earlier: [], undone: [] };
  if (isSame(steps.settings, settings)) return steps;
  return { settings, earlier: [...steps.earlier, steps.settings], undone: [] };
}

function fromAddress() {
  if (opened.game !== game.name || opened.resumes) return null;
  if (!opened.keptFiles) return opened.settings;
  const last = versions.lastSettings;
  const known = [...(last ? [last] : []), ...versions.all.map(({ settings }) => settings)];
  const { files, isSure } = filesOfAddress(opened, known);
  if (!isSure) openingNotices.push(files ? FILES_GUESSED : FILES_LOST);
  return { ...opened.settings, files: files ?? {} };
}

/** The command's scenario opens once. After a restart with the same one, or with just a game, the work goes on. */
function newScenario() {
  /** @type {Kept<Settings>} */
  const lastScenario = new Kept("scenario");
  if (opened.game || !isScenario || isSame(commandSettings, lastScenario.value)) return null;
  lastScenario.value = commandSettings;
  return commandSettings;
}

/** The address that this page last wrote. */
let written = "";
/** The one that it will write after its pause. @type {string | null} */
let unwritten = null;
let isPausing = false;

/** @param {string} address */
export function showInAddress(address) {
  unwritten = address === written ? null : address;
  if (!isPausing) writeAddress();
}

function writeAddress() {
  isPausing = unwritten !== null;
  if (unwritten === null) return;
  history.replaceState(null, "", unwritten);
  written = unwritten;
  unwritten = null;
  setTimeout(writeAddress, PAUSE_MS);
}

/**
 * Keeps the steps for the next page in this tab, whenever this one may be about to go.
 * @param {Steps} steps
 */
export function handOverWhenLeaving(steps) {
  let isLeavingForAddress = false;
  const handOverSteps = () => handOver(game.name, written, steps);
  // A browser may drop a hidden tab's page without another event.
  document.addEventListener("visibilitychange", handOverSteps);
  addEventListener("pagehide", () => {
    keepInTab("tab", { name: tabName, address: isLeavingForAddress ? "" : written });
    handOverSteps();
  });
  addEventListener("hashchange", () => {
    unwritten = null;
    isLeavingForAddress = true;
    location.reload();
  });
}

/**
 * If there is no room for every step, the furthest are left out.
 * @param {string} gameName
 * @param {string} address
 * @param {Steps} steps
 */
function handOver(gameName, address, { settings, earlier, undone }) {
  const name = `${gameName}/steps`;
  for (let most = earlier.length + undone.length; ; most = Math.floor(most / 2)) {
    const nearest = (/** @type {Settings[]} */ list) => list.slice(Math.max(0, list.length - most));
    const steps = packed({ settings, earlier: nearest(earlier), undone: nearest(undone) });
    if (keepInTab(name, { address, steps })) return;
    // An older handover must not pass for this one.
    if (most === 0) return void keepInTab(name, null);
  }
}

/**
 * A page serves one game, so another game is another load.
 * @param {string} gameName
 * @param {Settings} [settings] Without them, the work on that game goes on.
 */
export function goToGame(gameName, settings) {
  if (hasStartedJobs() && !confirm(LOSES_RESULTS)) return;
  unwritten = null;
  if (!settings) {
    location.hash = `#${new URLSearchParams({ game: gameName, resume: "yes" })}`;
    return;
  }
  /** @type {Handover | null} */
  const handover = keptInTab(`${gameName}/steps`);
  const { address } = addressOf("", settings);
  handOver(gameName, address, followedBy(handover && unpacked(handover.steps), settings));
  location.hash = address;
}
