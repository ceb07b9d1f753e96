//! Each misuse of what `evenodds` offers a game file is an error at its line.

use super::play::{IMPORTS, game, write_strategy};
use crate::sandbox::Sandbox;

const PLAYER: &str = "@dataclass\nclass Player:\n    score: int = 0\n";
const PLAY: &str = "def play(players):\n    return None\n";

/// The place of the line of `code` that ends with `# here`, as an error shows it.
pub fn marked_line(code: &str) -> String {
    let file = format!("{IMPORTS}{}", code.trim_start());
    let line = file.lines().position(|line| line.ends_with("# here"));
    format!("g.py:{}:", line.expect(code) + 1)
}

/// A game in which seat 1, as `me`, does `body`, whose lines are not indented.
pub fn playing(body: &str) -> String {
    let body = body.replace('\n', "\n    ");
    format!("{PLAYER}def play(players):\n    me = players[0]\n    {body}\n")
}

#[track_caller]
fn assert_refused_on_loading(code: &str, expected: &str) {
    let sandbox = game(code);
    sandbox.write("cards.csv", "name,cost\nMill,1\n");
    write_strategy(&sandbox, "bold", "");
    sandbox.refuses("rules g.py", &[&marked_line(code), expected]);
}

#[test]
fn a_wrong_declaration_is_refused() {
    let card = "@dataclass\nclass Card:\n    name: str\n    cost: int\n";
    for (lines, expected) in [
        ("game()\ngame(seats=3)", "only once"),
        ("table = game()", "no value"),
        ("game(seets=3)", "did you mean `seats`"),
        ("game(seats=9)", "from 1 to 8"),
        ("game(seats=2, fewest=3)", "from 3 to 8"),
        ("game(fewest=4, most=3)", "only 3"),
        ("game(hidden=0)", "True or False"),
        ("game(strategies='bold.toml')", "a list of words"),
        ("game(strategies=['bold.toml', 'bold'])", "two strategies"),
        ("game(strategies=['random.toml'])", "already has"),
        ("game(strategies=['lost.toml'])", "lost.toml"),
        ("rule(1, 'a')", "has no name"),
        ("goal = rule(1)", "needs its `meaning`"),
        ("goal = rule(1, 2)", "text in quotes"),
        ("goal = rule(1, 'a', 0, 2, None, False, 3)", "too many"),
        ("goal = rule(1, 'a', default=2)", "given twice"),
        ("goal = rule(5, 'a', low=6)", "at least 6"),
        ("goal = rule(0.5, 'a', high=0.25)", "at most 0.25"),
        ("goal = rule(1, 'a', high=1.5)", "`1.0`"),
        ("goal = rule([1, 2], 'a')", "by_seat=True"),
        ("goal = rule(True, 'a', low=0)", "does not go with"),
        ("goal = rule('a', 'a')", "needs `choices`"),
        ("goal = rule('a', 'a', choices=['b', 'c'])", "`b` or `c`"),
        ("goal = rule('a', 'a', choices=['a', 'a'])", "twice"),
        ("max_rounds = rule(1, 'a')", "every game has a key"),
        ("players = rule(1, 'a')", "would hide"),
        ("seat_gap = rule(1, 'a')", "every game has a metric"),
        ("cards = sheet('cards.csv', 3)", "a dataclass"),
        ("cards = sheet('lost.csv', Card)", "lost.csv"),
        (
            "cards = sheet('cards.csv', Card)\nCARDS = sheet('cards.csv', Card)",
            "two keys",
        ),
        ("first = roll()", "draw or roll"),
    ] {
        assert_refused_on_loading(&format!("{card}{lines}  # here\n{PLAYER}{PLAY}"), expected);
    }
}

#[test]
fn a_wrong_player_class_is_refused() {
    let side = "class Side(Enum):\n    RED = 1\n";
    for (fields, expected) in [
        ("score: int", "needs a default"),
        ("seat: str = 'north'", "whole number"),
        ("won: bool = False", "every game has a fact `won`"),
        ("rounds: int = 0", "every game has a metric `rounds`"),
        ("random: int = 0", "`random` players"),
        (
            "side: Side = Side.RED\n    side_gap: int = 0",
            "hide the metric `side_gap`",
        ),
    ] {
        let code = format!("{side}@dataclass\nclass Player:\n    {fields}  # here\n{PLAY}");
        assert_refused_on_loading(&code, expected);
    }
    let code = format!("game(hidden=False)  # here\n{PLAYER}    _hand: int = 0\n{PLAY}");
    assert_refused_on_loading(&code, "`_hand` is private");
}

#[test]
fn a_file_needs_its_players_and_its_play() {
    game(PLAY).refuses("run g.py", &["no dataclass `Player`"]);
    game(PLAYER).refuses("run g.py", &["no function `play`"]);
    assert_refused_on_loading(
        &format!("{PLAYER}def play():  # here\n    pass\n"),
        "one parameter",
    );
    let code = format!("{PLAYER}def play(players):\n    return 1  # here\n");
    assert_refused_on_loading(&code, "must return who won");
    let code = format!("{PLAYER}def play(players):\n    return [1]  # here\n");
    assert_refused_on_loading(&code, "player");
}

#[test]
fn the_rule_text_names_only_keys() {
    let sandbox = Sandbox::new();
    let code = format!(
        "\"\"\"A game.\n\nRoll {{1, 2}} up to\n{{gaol}}.\n\"\"\"\n{IMPORTS}goal = rule(7, 'a')\n{PLAYER}{PLAY}"
    );
    sandbox.write("g.py", &code);
    sandbox.refuses("rules g.py", &["g.py:4:1", "did you mean `goal`"]);
    sandbox.write("g.py", code.replace("gaol", "goal"));
    assert!(
        sandbox
            .output("rules g.py --set goal=9")
            .contains("Roll {1, 2} up to 9 (changed).")
    );
}

#[test]
fn a_wrong_call_is_refused() {
    for (body, expected) in [
        ("roll(1.5)", "whole number"),
        ("chance(2, 'seven')", "whole number"),
        ("ask('hold', me)", "a player is needed"),
        ("ask(me, 3)", "must be a word"),
        (
            "ask(me, 'a', size=lambda option: 1)",
            "`ask` has no options",
        ),
        ("ask(me, 'a', hand=[1])", "a number or a truth"),
        ("ask(me, 'a', face=roll())", "draw or roll"),
        ("ask(me, 'a', random=1)", "`random` players"),
        (
            "ask(me, 'a', size=1)\nask(me, 'a')",
            "`size` is missing here",
        ),
        (
            "ask(me, 'a')\nchoose(me, 'a', [1, 2])",
            "same type of option",
        ),
        (
            "choose(me, 'a', ['x'])\nchoose(me, 'a', [1, 2])",
            "here it offers words",
        ),
        ("print('x', file=3)", "must be a player"),
        ("print(ask(me, 'a'))", "decide"),
    ] {
        assert_refused_on_loading(&playing(&format!("{body}  # here")), expected);
    }
}

#[test]
fn a_call_that_cannot_be_answered_fails_in_play() {
    for (body, expected) in [
        ("roll(me.score - 1)  # here", "cannot roll -1 dice"),
        ("roll(sides=me.score)  # here", "0 sides"),
        ("chance(-1, 3)  # here", "cannot roll -1 dice"),
        ("chance(500, 2000)  # here", "at most 1,000"),
        ("happens(30)  # here", "from 0 to 1"),
        ("pick([1][1:])  # here", "nothing to pick"),
        (
            "deck = Deck([1])\ndeck.draw()\ndeck.draw()  # here",
            "the deck is empty",
        ),
        ("choose(me, 'a', [1][1:])  # here", "`a` has no options"),
        ("choose(me, 'a', range(1025))  # here", "1025 options"),
        ("ask(replace(me), 'a')  # here", "has no seat"),
        (
            "for _ in rounds(2):  # here\n    for _ in rounds(2):\n        pass",
            "inside this one",
        ),
    ] {
        let code = playing(body);
        game(&code).refuses(
            "run g.py",
            &[&marked_line(&code), expected, "evenodds replay"],
        );
    }
    let code = format!("{PLAYER}def play(players):\n    return Player()  # here\n");
    game(&code).refuses("run g.py", &[&marked_line(&code), "has no seat"]);
}

#[test]
fn a_feature_fails_only_for_a_strategy_that_reads_it() {
    let code = playing(
        "best = None if roll() else 1\nask(me, 'a', ratio=1 / me.score, best=best)  # here",
    );
    let sandbox = game(&code);
    sandbox.output("run g.py --games 10");
    sandbox.output("replay g.py --game 0");
    for (condition, expected) in [
        ("ratio > 0", "zero"),
        ("best > 0", "`best`, but it is None"),
    ] {
        write_strategy(&sandbox, "s", &format!("a = '{condition}'"));
        for engine in ["auto", "reference"] {
            let line = format!("run g.py --players s.toml*2 --engine {engine}");
            sandbox.refuses(&line, &[&marked_line(&code), expected]);
        }
    }
}

#[test]
fn a_number_that_is_none_at_the_end_has_no_mean() {
    let code = format!(
        "{PLAYER}    best: int = 0  # here\ndef play(players):\n    players[1].best = None if roll() == 6 else 1\n"
    );
    game(&code).refuses(
        "run g.py",
        &[&marked_line(&code), "is None at the end", "evenodds replay"],
    );
}

#[test]
fn what_needs_play_outs_or_a_solver_is_refused() {
    let sandbox = game(&playing("ask(me, 'a')"));
    write_strategy(
        &sandbox,
        "s",
        "a = 'win_chance_yes > 0.5'\n[search]\nplayouts = 9\nbase = 'random'",
    );
    sandbox.refuses("run g.py --players s.toml*2", &["`s` has a `[search]`"]);
    sandbox.refuses("solve g.py", &["exact odds"]);
}
