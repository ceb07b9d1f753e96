// Draw: paint a map or drop one in, and see who wins from where.

import { fill, html, prose, rendered } from "../../../web/page/core/dom.js";
import { game, keyNamed } from "../../../web/page/core/game.js";
import { problemSlot } from "../../../web/page/core/problems.js";
import { asTyped, freeName, work } from "../../../web/page/core/work.js";
import { button, hint, labelled, menu, offer, panel, row } from "../../../web/page/parts/controls.js";
import { downloadButton, dropZone } from "../../../web/page/parts/files.js";
import { liveRun, tiles } from "../../../web/page/parts/live.js";
import { ruleControl } from "../../../web/page/parts/rule-control.js";
import { saveChart } from "../../../web/page/parts/task.js";
import { mapCanvas } from "./canvas.js";

const KEY = "map.files";
const SIDES = Array.from({ length: 63 }, (_, index) => String(index + 2));

/** The maps in play: those of the settings that the work's files hold. */
function mapNames() {
  const typed = work.settings.set[KEY] ?? "";
  const place = (/** @type {string} */ name) => (typed === name ? 0 : typed.indexOf(JSON.stringify(name)));
  const named = Object.keys(work.settings.files).filter((name) => place(name) >= 0);
  return named.length
    ? named.sort((one, other) => place(one) - place(other))
    : Object.keys(work.outline?.rule_files ?? {}).filter((name) => typed.includes(name));
}

/** @param {string[]} rows */
function textOf(rows) {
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
  const add = (/** @type {Record<string, string>} */ texts) => {
    const names = Object.keys(texts);
    chosen = names[0];
    use([...new Set([...mapNames(), ...names])], texts);
  };
  const paint = (/** @type {string[]} */ rows) => {
    const [old, text] = [chosen, textOf(rows)];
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
    menu(SIDES, "", () => paint(resized(known.rows, Number(width.value), Number(height.value)))),
  );
  const starts = ["start.x", "start.y"].map(keyNamed).map(ruleControl);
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
    if (work.isChecked && reading)
      known = {
        text,
        rows: reading.plain_text
          .trim()
          .split("\n")
          .map((line) => line.replaceAll(" ", "")),
      };
    offer(maps, names, chosen);
    [scattered.hidden, tools.hidden, figures.hidden] = [names.length > 0, !names.length, !names.length];
    if (known.text !== text) return void (drawing.hidden ||= !names.length || Boolean(work.problem));
    drawing.hidden = false;
    canvas.show(
      known.rows,
      ["start.x", "start.y"].map((key) => Number(work.outline?.values[key] ?? 0)),
    );
    [width.value, height.value] = [String(known.rows[0].length), String(known.rows.length)];
    fill(save, downloadButton(chosen, text));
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
  const alone = () =>
    chosen ? { ...work.settings, set: { ...work.settings.set, [KEY]: asTyped([chosen]) }, goals: [] } : null;
  const live = liveRun(screen, [headlines, heat], showHeat, { settingsToPlay: alone, wide: true });
  const figures = html("div", {}, live.element);

  const blank = () =>
    textOf(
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
