// Strategies: edit a file, see which of its rules fire, compare it and train it.

import { fill, html, prose } from "../core/dom.js";
import { game } from "../core/game.js";
import { problemBox, problemSlot } from "../core/problems.js";
import { Latest } from "../core/server.js";
import { strategyName } from "../core/settings.js";
import { freeName, ownStrategies, work } from "../core/work.js";
import { codeEditor } from "../parts/code-editor.js";
import { button, fold, hint, labelled, panel, row, textField } from "../parts/controls.js";
import { download, dropZone } from "../parts/files.js";
import { keyOfParam } from "../parts/rule-control.js";
import { Task } from "../parts/task.js";

/** Rules are counted in no more games than this. */
const MOST_EXPLAINED = 10_000;

/** @param {import("../core/screen.js").Screen} screen */
export function strategiesScreen(screen) {
  const [check, task] = [new Latest(), new Task()];
  const [list, heading] = [html("div", { class: "choices" }), html("div", { class: "row" })];
  const [verdict, slot] = [html("div", { class: "checked", role: "status" }), html("div", { hidden: true })];
  let [chosen, explainedGames] = [work.players[0], MOST_EXPLAINED];
  const bundled = () => game.strategies.find(({ name }) => name === chosen);
  const editor = codeEditor("Strategy file", (text) => {
    work.change({ files: { ...work.settings.files, [chosen]: text } }, `file ${chosen}`);
  });

  /** @type {(stem: string, text: string) => void} */
  const add = (stem, text) => {
    chosen = freeName(stem, "toml");
    work.change({ files: { ...work.settings.files, [chosen]: text } });
  };
  const rename = (/** @type {string} */ wanted) => {
    if (!wanted || strategyName(wanted) === strategyName(chosen)) return;
    const [old, { [chosen]: text, ...files }] = [chosen, work.settings.files];
    chosen = freeName(strategyName(wanted), "toml");
    const players = work.players.map((player) => (player === old ? chosen : player));
    // Later, since replacing a field while it reports its change would make it report again.
    queueMicrotask(() => work.change({ ...work.seating(players), files: { ...files, [chosen]: text } }));
  };
  const remove = () => {
    const { [chosen]: _, ...files } = work.settings.files;
    work.change({
      ...work.seating(work.players.map((player) => (player === chosen ? game.players[0] : player))),
      files,
    });
  };
  /** The table with the chosen strategy at it. */
  const seated = () => ({
    ...work.seating(work.players.includes(chosen) ? work.players : work.players.with(0, chosen)),
    goals: [],
    across: [],
  });

  const update = () => {
    const names = [...ownStrategies(), ...game.strategies.map(({ name }) => name)];
    if (!names.includes(chosen)) chosen = names[0];
    const text = bundled()?.text ?? work.settings.files[chosen];
    const choice = (/** @type {string} */ name) =>
      button([name, work.players.includes(name) && html("small", {}, " plays")], () => pick(name), {
        "aria-current": String(name === chosen),
      });
    fill(list, names.map(choice));
    fill(
      heading,
      bundled() ? html("h2", {}, chosen) : textField(rename, { value: strategyName(chosen), "aria-label": "Its name" }),
      button(bundled() ? "Edit a copy" : "Copy", () => add(`my-${strategyName(chosen).replace(/^my-/, "")}`, text), {
        class: bundled() && "primary",
      }),
      button("Put it in seat 1", () => work.change(work.seating(work.players.with(0, chosen))), {
        disabled: work.players[0] === chosen,
      }),
      !bundled() && [button("Download", () => download(chosen, text)), button("Delete", remove)],
    );
    editor.show(text, Boolean(bundled()));
    // The editor shows this file's problem itself, so the page must not show it a second time.
    fill(slot, problemSlot(`file ${chosen}`));
    check.ask({
      settings: seated(),
      ask: "outline",
      onAnswer: (/** @type {Outline} */ { params, games }) => {
        explainedGames = Math.min(games, MOST_EXPLAINED);
        fill(verdict, hint(bundled() ? "A bundled strategy. Edit a copy to make it yours." : "No errors."));
        suggestRanges(params.filter(({ key }) => key.startsWith(`${strategyName(chosen)}.`)));
      },
      onProblem: (problem) => {
        editor.mark(problem.place?.file === chosen ? problem.place.span : undefined);
        fill(verdict, problemBox(problem));
      },
    });
  };
  const pick = (/** @type {string} */ name) => {
    if (name !== chosen) task.clear();
    chosen = name;
    update();
  };
  screen.follow(["change"], update);

  const ranges = textField();
  /** For a file without a `[train]` section, unless others are typed. */
  let suggested = "";
  const suggestRanges = (/** @type {Param[]} */ params) => {
    const hasOwn = params.some(({ range }) => range);
    const keys = params.map(keyOfParam).filter(({ range }) => range && !hasOwn);
    suggested = keys.map(({ name, range }) => `${name.split(".").at(-1)}=${range?.[0]}..${range?.[1]}`).join(" ");
    ranges.placeholder = hasOwn ? "those under [train]" : suggested || "it has no numbers under [params]";
  };
  const rivals = () =>
    game.strategies.filter(({ name, searches }) => !searches && name !== chosen).map(({ name }) => name);
  const train = () => {
    const stem = `${strategyName(chosen)}-trained`;
    const keepIt = (/** @type {View} */ { files }) =>
      button("Keep it as a strategy", () => add(stem, files["trained.toml"]), { class: "primary" });
    const vary = (ranges.value.trim() || suggested).split(" ").filter(Boolean);
    task.start({ train: { strategy: chosen, vary } }, { actions: keepIt, settings: seated() });
  };
  const explain = () => {
    const name = strategyName(chosen);
    const settings = { ...seated(), games: String(explainedGames) };
    task.start({ run: { explain: true, adapt: null } }, { settings, draw: (view) => ruleUse(view, name) });
  };
  const actions = row(
    button("Which rules fire?", explain),
    button("Compare it", () => task.start({ compare: { strategies: [chosen, ...rivals()] } }, { settings: seated() })),
    button("Train it", train),
    labelled("Ranges", ranges),
  );
  const drop = dropZone("Drop a strategy file here, or choose one", (texts) => {
    // A text area keeps only line feeds, and an error's place counts characters.
    for (const [name, text] of Object.entries(texts)) add(name.replace(/\.[^.]*$/, ""), text.replace(/\r\n?/g, "\n"));
  });
  return html(
    "div",
    { class: "three" },
    html("div", {}, panel("Strategies", list, drop)),
    html("div", {}, html("div", { class: "panel" }, heading, editor.element, verdict, slot, actions), task.element),
    html("aside", { "aria-label": "Reference" }, reference(editor.insert)),
  );
}

/**
 * How often each of a strategy's rules decided.
 * @param {View} view
 * @param {string} name
 */
function ruleUse({ result }, name) {
  const line = (/** @type {Record<string, Value>} */ { decision, rule, share }) =>
    html(
      "tr",
      {},
      html("td", {}, String(decision)),
      html("td", {}, html("code", {}, String(rule))),
      html("td", { class: "n" }, share ? `${(100 * Number(share)).toPrecision(3)}%` : "never"),
      html("td", {}, html("progress", { value: Number(share), "aria-hidden": "true" })),
    );
  const lines = result.tables.explain.filter(({ strategy }) => strategy === name).map(line);
  return html(
    "article",
    { class: "document" },
    panel(
      `Which rules of ${name} decided?`,
      hint(`The share of each decision, wherever there was a choice in ${result.games.toLocaleString("en")} games.`),
      html("div", { class: "scroll" }, html("table", {}, lines)),
    ),
  );
}

/** @param {(word: string) => void} insert */
function reference(insert) {
  /** @type {(name: string, notes: string[]) => Child} */
  const entry = (name, [meaning, ...details]) => [
    html(
      "dt",
      {},
      button(name, () => insert(name), { class: "word", "aria-label": `Insert ${name}` }),
    ),
    html("dd", {}, prose(meaning), html("small", {}, details.join("; "))),
  ];
  const { decisions, features } = game.reference;
  const language =
    "Under `[decide]`, a yes/no decision takes a condition. A choice takes a list of rules, and the first that " +
    "applies decides: `OPTION [with highest|lowest SCORE] [if CONDITION]`, where `any` is every option. Expressions have " +
    "`and or not`, comparisons, `+ - * /`, `min`, `max`, `abs` and `if(a, b, c)`. Numbers under `[params]` can be " +
    "tuned, and trained within ranges under `[train]`.";
  return [
    panel(
      "Decisions",
      html("dl", {}, ...decisions.map((one) => entry(one.name, [one.meaning, one.options]))),
      fold("The language", hint(prose(language))),
    ),
    panel(
      "Features",
      hint("Click one to insert it."),
      html("dl", {}, ...features.map((one) => entry(one.name, [one.meaning, one.values, one.where]))),
    ),
  ];
}
