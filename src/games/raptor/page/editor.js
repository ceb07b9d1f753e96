// Draw: paint a map or drop one in, and see who wins from where.

import { fill, html, prose, rendered } from "../../../web/page/core/dom.js";
import { game, keyNamed } from "../../../web/page/core/game.js";
import { problemSlot } from "../../../web/page/core/problems.js";
import { answerTo } from "../../../web/page/core/server.js";
import { asTyped } from "../../../web/page/core/settings.js";
import { freeName, work } from "../../../web/page/core/work.js";
import { button, hint, labelled, menu, offer, panel, row } from "../../../web/page/parts/controls.js";
import { downloadButton, dropZone } from "../../../web/page/parts/files.js";
import { liveRun, tiles } from "../../../web/page/parts/live.js";
import { ruleControl, valueOf } from "../../../web/page/parts/rule-control.js";
import { saveChart } from "../../../web/page/parts/task.js";
import { mapCanvas } from "./canvas.js";

const KEY = "map.files";
const START_KEYS = ["start.x", "start.y"];
const SIDES = Array.from({ length: 63 }, (_, index) => String(index + 2));

/**
 * The maps in play, in their order.
 * @param {Settings} settings
 */
function mapNames({ set, files } = work.settings) {
  const typed = set[KEY] ?? "";
  const place = (/** @type {string} */ name) => (typed === name ? 0 : typed.indexOf(JSON.stringify(name)));
  const named = Object.keys(files).filter((name) => place(name) >= 0);
  return named.length
    ? named.sort((one, other) => place(one) - place(other))
    : Object.keys(work.outline?.rule_files ?? {}).filter((name) => typed.includes(name));
}

/** @param {string} plainText */
function rowsOf(plainText) {
  return plainText.trim().replaceAll(" ", "").split("\n");
}

/** Shrinks the starting area to fit every map. The server reads their sizes. */
async function fitStartArea() {
  const { settings } = work;
  const corner = { ...settings, set: { ...settings.set, ...Object.fromEntries(START_KEYS.map((key) => [key, "1"])) } };
  /** @type {Outline | null} */
  const outline = await answerTo(corner, "outline").catch(() => null);
  if (!outline || settings !== work.settings) return;
  const maps = Object.values(outline.rule_files).map(({ plain_text }) => rowsOf(plain_text));
  const room = [maps.map((rows) => rows[0].length), maps.map((rows) => rows.length)].map((sides) => Math.min(...sides));
  const shrunk = START_KEYS.flatMap((key, axis) =>
    Number(valueOf(keyNamed(key))) > room[axis] ? [[key, String(room[axis])]] : [],
  );
  work.change({ set: { ...settings.set, ...Object.fromEntries(shrunk) } }, `set ${KEY}`);
}

/** @param {string[]} rows */
function mapText(rows) {
  return rows.map((symbols) => `${[...symbols].join(" ")}\n`).join("");
}

/**
 * The south-west corner stays, since players start there.
 * @param {string[]} rows
 * @param {number} width
 * @param {number} height
 */
function resized(rows, width, height) {
  return [...Array(height).fill(""), ...rows]
    .slice(-height)
    .map((symbols) => symbols.padEnd(width, ".").slice(0, width));
}

/** @param {import("../../../web/page/core/screen.js").Screen} screen */
export function mapEditor(screen) {
  let chosen = "";
  /** By a file's text, for the map on show. A stroke cannot wait for the server's reading. */
  let known = { text: "", rows: [""] };

  /** @type {(names: string[], texts: Record<string, string>, leaving?: string) => void} */
  const use = (names, texts, leaving = "") => {
    const { [leaving]: _, ...files } = work.settings.files;
    work.set(KEY, names.length ? asTyped(names) : null, { files: { ...files, ...texts } });
  };
  const add = (/** @type {Record<string, string>} */ given) => {
    /** @type {(name: string, text: string) => string} */
    const ownName = (name, text) => {
      const [, stem, extension = "txt"] = name.match(/^(.*?)(?:\.([^.]*))?$/) ?? [];
      return work.settings.files[name] === text ? name : freeName(stem, extension);
    };
    const texts = Object.fromEntries(Object.entries(given).map(([name, text]) => [ownName(name, text), text]));
    const names = Object.keys(texts);
    chosen = names[0];
    use([...new Set([...mapNames(), ...names])], texts);
    fitStartArea();
  };
  const paint = (/** @type {string[]} */ rows) => {
    const [old, text] = [chosen, mapText(rows)];
    known = { text, rows };
    // A painted map is plain text, whatever it was.
    if (!old.endsWith(".txt")) chosen = freeName(old.replace(/\.[^.]*$/, ""), "txt");
    use(
      mapNames().map((name) => (name === old ? chosen : name)),
      { [chosen]: text },
      old,
    );
  };

  const canvas = mapCanvas(paint);
  const maps = menu([], "", (name) => {
    chosen = name;
    update();
    live.update();
  });
  const [width, height] = [0, 1].map(() =>
    menu(SIDES, "", () => {
      paint(resized(known.rows, Number(width.value), Number(height.value)));
      fitStartArea();
    }),
  );
  const starts = START_KEYS.map(keyNamed).map(ruleControl);
  const [about, save] = [html("div"), html("span")];
  const drawing = html("div", {}, canvas.element, about, row(labelled("Width", width), labelled("Height", height)));
  const remove = () =>
    use(
      mapNames().filter((name) => name !== chosen),
      {},
      chosen,
    );
  const tools = row(labelled("Map", maps), save, button("Remove this map", remove));
  const scattered = hint("Each game now scatters its own map. Start one of yours, and every game is played on it.");

  const update = () => {
    const names = mapNames();
    if (!names.includes(chosen)) chosen = names[0] ?? "";
    const [text, reading] = [work.settings.files[chosen], work.outline?.rule_files[chosen]];
    if (work.isChecked && reading) known = { text, rows: rowsOf(reading.plain_text) };
    offer(maps, names, chosen);
    fill(save, chosen && downloadButton(chosen, text));
    [scattered.hidden, tools.hidden, figures.hidden] = [names.length > 0, !names.length, !names.length];
    if (known.text !== text) return void (drawing.hidden ||= !names.length || Boolean(work.problem));
    drawing.hidden = false;
    canvas.show(
      known.rows,
      START_KEYS.map((key) => Number(work.outline?.values[key] ?? 0)),
    );
    [width.value, height.value] = [String(known.rows[0].length), String(known.rows.length)];
    const warnings = (reading?.warnings ?? []).map((warning) => html("p", { class: "warning" }, prose(warning)));
    fill(about, hint(`${reading?.description ?? ""}. Players start inside the dashed line.`), warnings);
  };
  screen.follow(["change", "checked"], update);
  screen.follow(["change", "checked"], () => starts.forEach((control) => control.update()));

  const [headlines, heat] = [html("ul", { class: "tiles" }), html("figure", { "data-chart": "start_squares" })];
  const showHeat = (/** @type {Stage} */ stage) => {
    const chart = stage.run.charts.find(({ name }) => name === "start_squares");
    fill(headlines, tiles(stage, ["start_gap", "rounds", "death_rate"]));
    fill(heat, chart && [saveChart(chart.name, chart.title, () => chart.full ?? ""), rendered(chart.full ?? "")]);
  };
  /** The map on show, without the others. A pinned version that lacks it is played as it is. */
  const alone = (/** @type {Settings} */ settings) => {
    if (!chosen) return null;
    const set = mapNames(settings).includes(chosen) ? { ...settings.set, [KEY]: asTyped([chosen]) } : settings.set;
    return { ...settings, set, goals: [] };
  };
  const live = liveRun(screen, [heat, headlines, hint("These figures are of this map alone.")], showHeat, {
    toPlay: alone,
    wide: true,
  });
  const figures = html("div", {}, live.element);

  const blank = () =>
    mapText(
      resized([], Number(work.outline?.values["map.width"] ?? 20), Number(work.outline?.values["map.height"] ?? 20)),
    );
  const sources = [
    row(
      button("Start from the sample map", () => add({ [freeName("map", "txt")]: game.samples["map.txt"] })),
      button("Start from an empty map", () => add({ [freeName("map", "txt")]: blank() })),
    ),
    dropZone("Drop a map here, as text or CSV, or choose one", add),
  ];
  const editor = panel(
    "The map",
    scattered,
    tools,
    problemSlot(`set ${KEY}`),
    drawing,
    sources,
    ...starts.map(({ element }) => element),
  );
  return html("div", { class: "halves" }, editor, figures);
}
