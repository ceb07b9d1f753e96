// Draw: paint a map or drop one in, and see who wins from where.

import { html } from "../../../web/page/core/dom.js";
import { game, keyNamed } from "../../../web/page/core/game.js";
import { Inquiry } from "../../../web/page/core/inquiry.js";
import { answerTo, plainProblem, textOf } from "../../../web/page/core/server.js";
import { store, valueOf } from "../../../web/page/core/work.js";
import { fittedChart } from "../../../web/page/parts/charts.js";
import { button, hint, labelled, menu, panel, row } from "../../../web/page/parts/controls.js";
import { singleClick, textField, warning } from "../../../web/page/parts/controls.js";
import { FileIntake, downloadButton } from "../../../web/page/parts/files.js";
import { liveRun, tiles } from "../../../web/page/parts/live.js";
import { problemInPlace, problemOf } from "../../../web/page/parts/problems.js";
import { ruleControl } from "../../../web/page/parts/rule-control.js";
import { freeName } from "../../../web/page/settings/files.js";
import { asTyped, asWritten, numberOf } from "../../../web/page/settings/values.js";
import { mapCanvas } from "./canvas.js";
import { LARGEST_SIDE, SMALLEST_SIDE, mapText, resized } from "./grid.js";
import { KEY, START_KEYS, mapNames, noteReading, rowsOfMap } from "./map-list.js";
import { withDropped, withMapAdded, withMapReplaced, withRows, withSize } from "./map-list.js";

const SCATTERED = "Each game now scatters its own map. Start one of yours, and every game is played on it.";
const BAD_SIDE = `A side has ${SMALLEST_SIDE} to ${LARGEST_SIDE} squares.`;
const READ = { read: { key: KEY } };

/** Each map is read on its own, so that no other error hides it. @type {Inquiry<Record<string, FileReading>>} */
const readings = new Inquiry();
/** @type {Inquiry<Stage>} */
const run = new Inquiry();
const intake = new FileIntake(addDropped);

/** The map on show. */
let chosen = "";
/** Its place in the list, which stays if an undo takes its name away. */
let place = 0;
/** The files as they were last drawn. */
let lastFiles = store.settings.files;
/** A remark on the last thing that the user did. It is shown while the settings are these. */
let remark = { text: "", settings: store.settings };

/** @type {NonNullable<GamePage["editor"]>} */
export const mapEditor = {
  view() {
    const names = mapNames(store.settings);
    if (!names.includes(chosen)) chosen = names[Math.min(place, names.length - 1)] ?? "";
    place = Math.max(0, names.indexOf(chosen));
    noteUnseenChange(names);
    readings.follow(onlyMaps(names, store.settings.files), READ);
    for (const [name, read] of Object.entries(readings.answer ?? {})) noteReading(store.settings.files[name], read);

    const editor = panel(
      "The map",
      chosen ? [tools(names), drawing()] : hint(SCATTERED),
      problemOf(`set ${KEY}`),
      remark.settings === store.settings && remark.text && warning(remark.text),
      sources(),
      START_KEYS.map((name) => ruleControl(keyNamed(name), "draw")),
    );
    return html("div", { class: "halves" }, editor, html("div", {}, chosen && figures()));
  },
  takeFiles: (files) => intake.take(files),
};

/**
 * @param {string[]} names
 * @param {Record<string, string>} files
 */
function onlyMaps(names, files) {
  return { ...asWritten(game.name), set: { [KEY]: asTyped(names) }, files };
}

/**
 * Undo may change a map that is not on show. The view stays where it is, and says so.
 * @param {string[]} names
 */
function noteUnseenChange(names) {
  const { files } = store.settings;
  const changed = names.filter((name) => name in lastFiles && lastFiles[name] !== files[name]);
  lastFiles = files;
  const isUnseen = changed.length > 0 && !changed.includes(chosen);
  if (isUnseen && remark.settings !== store.settings) say(`That changed ${changed.join(", ")}, which is not on show.`);
}

/** @param {string} text */
function say(text) {
  remark = { text, settings: store.settings };
}

/** @param {string[]} names */
function tools(names) {
  const text = store.settings.files[chosen];
  /** @type {[string, string][]} */
  const choices = names.map((name) => [name, readingOf(name)?.problem ? `${name} (has an error)` : name]);
  const remove = () => store.change(withMapReplaced(store.settings, chosen, {}), { control: `set ${KEY}` });
  const maps = menu(choices, chosen, (name) => (chosen = name));
  return row(
    labelled("Map", maps),
    text !== undefined && downloadButton(chosen, text),
    button("Remove this map", singleClick(remove)),
  );
}

/**
 * What the server made of a map's present text, if it has read that.
 * @param {string} name
 */
function readingOf(name) {
  const { held } = readings;
  return held?.question.settings.files[name] === store.settings.files[name] ? held?.answer[name] : undefined;
}

function drawing() {
  const { problem } = readingOf(chosen) ?? {};
  if (problem) return problemInPlace(problem);
  const rows = rowsOfMap(store.settings.files[chosen]);
  if (!rows) return null;
  const startArea = START_KEYS.map((name) => numberOf(valueOf(keyNamed(name))) ?? 0);
  // The words of the last reading fade until those of the newest stroke have come.
  const reading = readings.held?.answer[chosen]?.reading;
  const about = reading && [
    hint(`${reading.description}. Players start inside the dashed line.`),
    reading.warnings.map(warning),
  ];
  return [
    mapCanvas(
      rows,
      startArea.map((side) => Math.max(0, side)),
      paint,
    ),
    row(sideField("Width", 0), sideField("Height", 1)),
    html("div", { "data-state": readings.state }, about),
  ];
}

/** @param {{name: string, settings: Settings}} edited */
function take({ name, settings }, gesture = {}) {
  chosen = name;
  store.change(settings, { control: `set ${KEY}`, gesture });
}

/** @type {import("./canvas.js").Paint} */
function paint(edit, gesture) {
  const rows = rowsOfMap(store.settings.files[chosen]);
  const edited = rows && edit(rows);
  if (edited && String(edited) !== String(rows)) take(withRows(game, store.settings, chosen, edited), gesture);
}

function size() {
  const rows = rowsOfMap(store.settings.files[chosen]) ?? [""];
  return [rows[0].length, rows.length];
}

/**
 * @param {string} label
 * @param {number} axis
 */
function sideField(label, axis) {
  const resize = (/** @type {string} */ text) => {
    const side = Number(text);
    if (!Number.isInteger(side) || side < SMALLEST_SIDE || side > LARGEST_SIDE) say(BAD_SIDE);
    else if (side !== size()[axis]) take(withSize(game, store.settings, chosen, size().with(axis, side)));
  };
  return labelled(label, textField(String(size()[axis]), resize, { inputmode: "numeric", size: 3 }));
}

function sources() {
  const start = (/** @type {string} */ text) => {
    const name = freeName(game, store.settings.files, "map", "txt");
    take({ name, settings: withMapAdded(store.settings, name, text) });
  };
  return [
    row(
      button(
        "Start from the sample map",
        singleClick(() => start(game.samples["map.txt"])),
      ),
      button(
        "Start from an empty map",
        singleClick(() => start(emptyMap())),
      ),
    ),
    intake.zone("Drop a map here, as text or CSV, or choose one"),
    intake.problems(),
  ];
}

function emptyMap() {
  const [width, height] = ["map.width", "map.height"].map((name) => {
    const side = Math.round(numberOf(store.settings.set[name] ?? "") ?? Number(keyNamed(name).usual));
    return Math.max(SMALLEST_SIDE, Math.min(side, LARGEST_SIDE));
  });
  return mapText(resized([], width, height));
}

/**
 * A file that is no map is left out, and the maps in play stay as they are.
 * @param {GivenFile[]} given
 */
async function addDropped(given) {
  /** @type {[name: string, text: string][]} */
  const maps = [];
  /** @type {Problem[]} */
  const problems = [];
  for (const { file } of given) {
    await readMap(file).then(
      (text) => maps.push([file.name, text]),
      (problem) => problems.push(problem),
    );
  }
  if (maps.length === 0) return problems;
  const { settings, names, replaced } = withDropped(game, store.settings, maps);
  take({ name: names[0], settings });
  say(replaced.length > 0 ? `That replaced ${replaced.join(", ")}. Undo brings it back.` : "");
  return problems;
}

/** @param {File} file */
async function readMap(file) {
  if (/\.(toml|json)$/i.test(file.name)) throw plainProblem(`\`${file.name}\` is no map. Open it under Take it away`);
  const text = await textOf(file);
  /** @type {Record<string, FileReading>} */
  const { [file.name]: read } = await answerTo(onlyMaps([], { [file.name]: text }), READ);
  if (read.problem) throw read.problem;
  noteReading(text, read);
  return text;
}

function figures() {
  const content = (/** @type {Stage} */ stage) => [
    stage.run.charts.filter(({ name }) => name === "start_squares").map(fittedChart),
    tiles(stage, ["start_gap", "rounds", "death_rate"]),
    hint("These figures are of this map alone."),
  ];
  return liveRun(run, content, { toPlay: onChosenMap, wide: true });
}

/**
 * A pinned version that lacks the map on show is played as it is.
 * @param {Settings} settings
 */
function onChosenMap(settings) {
  const set = mapNames(settings).includes(chosen) ? { ...settings.set, [KEY]: asTyped([chosen]) } : settings.set;
  return { ...settings, set, goals: [] };
}
