// Who plays, with which habits, and how many games.

import { fill, html } from "../core/dom.js";
import { game } from "../core/game.js";
import { problemSlot } from "../core/problems.js";
import { ownStrategies, work } from "../core/work.js";
import { button, fold, hint, labelled, menu, offer, panel, row, showText } from "../parts/controls.js";
import { signButton, textField, toggle } from "../parts/controls.js";
import { keyOfParam, ruleControl } from "../parts/rule-control.js";
import { seatMark } from "../parts/seats.js";

/** @typedef {import("../core/screen.js").Screen} Screen */

/**
 * @param {string[]} players
 * @param {number} [removed]
 */
function seat(players, removed) {
  work.change(work.seating(players, removed), "players");
}

/** @param {Screen} screen */
export function playerControls(screen) {
  const [seats, about] = [html("div", { class: "seats" }), html("div")];
  const add = button("Add a seat", () => seat([...work.players, ...work.players.slice(-1)]));
  const everyone = menu([], "", (name) => seat(work.players.map(() => name)), { "aria-label": "Everyone plays" });
  const rotate = toggle((rotate) => work.change({ rotate }));

  screen.follow(["change"], () => {
    const { players } = work;
    const names = [...new Set([...game.strategies.map(({ name }) => name), ...ownStrategies(), ...players])];
    const seatRow = (/** @type {string} */ player, /** @type {number} */ index) =>
      row(
        seatMark(index),
        menu(names, player, (name) => seat(players.with(index, name)), { "aria-label": `Seat ${index + 1}` }),
        players.length > 1 &&
          signButton("×", `Remove seat ${index + 1}`, () => seat(players.toSpliced(index, 1), index)),
      );
    fill(seats, players.map(seatRow));
    const seated = game.strategies.filter(({ name }) => players.includes(name));
    fill(about, ...seated.map((strategy) => hint(html("b", {}, strategy.name), ` ${strategy.about}`)));
    offer(everyone, [["", "Everyone plays…"], ...names], "");
    [add.disabled, rotate.checked] = [players.length >= game.most_players, Boolean(work.settings.rotate)];
  });
  const rotation = labelled("Play each deal with everyone in every seat", rotate);
  return panel("Players", seats, row(add, everyone), problemSlot("players"), about, rotation, paramControls(screen));
}

/** @param {Screen} screen */
function paramControls(screen) {
  const list = html("div");
  const element = fold("Their parameters", list);
  /** @type {ReturnType<typeof ruleControl>[]} */
  let controls = [];
  let shown = "";
  screen.follow(["change", "checked"], () => {
    const params = work.outline?.params ?? [];
    if (JSON.stringify(params) !== shown) {
      [shown, controls] = [JSON.stringify(params), params.map(keyOfParam).map(ruleControl)];
      fill(list, ...controls.map(({ element }) => element));
    }
    element.hidden = !params.length;
    for (const { update } of controls) update();
  });
  return element;
}

/** @param {Screen} screen */
export function gameControls(screen) {
  const games = textField((games) => work.change({ games }, "games"));
  const seed = textField((seed) => work.change({ seed }, "seed"), { placeholder: "1" });
  screen.follow(["change", "checked"], () => {
    showText(games, work.settings.games);
    showText(seed, work.settings.seed);
    games.placeholder = work.outline?.games.toLocaleString("en") ?? "";
  });
  return panel(
    "Games",
    row(labelled("Games to play", games), labelled("Seed", seed)),
    problemSlot("games"),
    problemSlot("seed"),
    hint("Such as 250k or 5M. The same seed deals the same games."),
  );
}
