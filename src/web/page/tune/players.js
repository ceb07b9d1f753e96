// Who plays, with which habits, and how many games.

import { html } from "../core/dom.js";
import { game } from "../core/game.js";
import { change, lastOutline, players, store } from "../core/work.js";
import { button, fold, hint, labelled, menu, panel, row } from "../parts/controls.js";
import { signButton, singleClick, textField, toggle } from "../parts/controls.js";
import { problemOf } from "../parts/problems.js";
import { ruleControl } from "../parts/rule-control.js";
import { seatMark } from "../parts/seats.js";
import { ownStrategies } from "../settings/files.js";
import { withPlayers, withoutSeat } from "../settings/seating.js";
import { keyOfParam } from "../settings/sliders.js";
import { typedCount } from "../settings/typed.js";

/** @param {string[]} table */
function seat(table) {
  store.change(withPlayers(game, store.settings, table), { control: "players" });
}

export function playerControls() {
  const bundled = game.strategies.map(({ name }) => name);
  const names = [...new Set([...bundled, ...ownStrategies(store.settings), ...players()])];
  const seated = game.strategies.filter(({ name }) => players().includes(name));
  const add = button("Add a seat", () => seat([...players(), ...players().slice(-1)]), {
    disabled: players().length >= game.most_players,
  });
  const seatEveryone = (/** @type {string} */ name) => seat(players().map(() => name));
  const rotation = toggle(Boolean(store.settings.rotate), (rotate) => change({ rotate }));
  return panel(
    "Players",
    html(
      "div",
      { class: "seats" },
      players().map((player, index) => seatRow(names, player, index)),
    ),
    row(add, menu([["", "Everyone plays…"], ...names], "", seatEveryone, { "aria-label": "Everyone plays" })),
    problemOf("players"),
    seated.map((strategy) => hint(html("b", {}, strategy.name), ` ${strategy.about}`)),
    labelled("Play each deal with everyone in every seat", rotation),
    paramControls(),
  );
}

/**
 * @param {string[]} names
 * @param {string} player
 * @param {number} index
 */
function seatRow(names, player, index) {
  const remove = () => store.change(withoutSeat(game, store.settings, index), { control: "players" });
  return row(
    seatMark(index),
    menu(names, player, (name) => seat(players().with(index, name)), { "aria-label": `Seat ${index + 1}` }),
    players().length > 1 && signButton("×", `Remove seat ${index + 1}`, singleClick(remove)),
  );
}

function paramControls() {
  const controls = (lastOutline()?.params ?? []).map((param) => ruleControl(keyOfParam(param), "tune"));
  return fold("Their parameters", { hidden: controls.length === 0 }, controls);
}

export function gameControls() {
  const { games, seed } = store.settings;
  const setGames = (/** @type {string} */ text) => change({ games: typedCount(text) }, { control: "games" });
  const setSeed = (/** @type {string} */ text) => change({ seed: typedCount(text) }, { control: "seed" });
  const placeholder = lastOutline()?.games.toLocaleString("en");
  return panel(
    "Games",
    row(
      labelled("Games to play", textField(games, setGames, { placeholder })),
      labelled("Seed", textField(seed, setSeed, { placeholder: "1" })),
    ),
    problemOf("games"),
    problemOf("seed"),
    hint("Such as 250k or 5M. The same seed deals the same games."),
  );
}
