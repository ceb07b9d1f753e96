//! What a game file's calls, features and fields do in play.

use evenodds::{Decision, Job, Result, Scenario, Strategy};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value as Json;

use super::fair::assert_metric;
use crate::sandbox::{Sandbox, number};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/examples");

/// The first five lines of a small game file.
pub const IMPORTS: &str = "\
from dataclasses import dataclass, field, replace
from enum import Enum
from evenodds import Deck, ask, chance, choose, game, happens, pick
from evenodds import roll, rounds, rule, sheet, shuffled

";

/// A folder with `g.py`, which is `IMPORTS` and then `code`.
pub fn game(code: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("g.py", format!("{IMPORTS}{}", code.trim_start()));
    sandbox
}

pub fn write_strategy(sandbox: &Sandbox, name: &str, decisions: &str) {
    sandbox.write(
        &format!("{name}.toml"),
        format!("game = 'g'\n[decide]\n{decisions}"),
    );
}

fn examples() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["pig.py", "farkle.py", "market.py", "market.csv"] {
        sandbox.write(name, std::fs::read(format!("{EXAMPLES}/{name}")).unwrap());
    }
    sandbox
}

fn value(result: &Json, metric: &str) -> f64 {
    number(&result["metrics"][metric]["value"])
}

#[test]
fn the_examples_agree_with_cpython() {
    let cases: Vec<Json> =
        serde_json::from_str(include_str!("../../cases/game-files.json")).unwrap();
    assert_eq!(cases.len(), 4);
    let sandbox = examples();
    for case in cases {
        let mut line = format!("run {} --games 50k", case["file"].as_str().unwrap());
        for (key, value) in case["set"].as_object().unwrap() {
            line += &format!(" --set {key}={}", value.as_str().unwrap());
        }
        let result = sandbox.json(&line);
        for (metric, expected) in case["metrics"].as_object().unwrap() {
            let found = &result["metrics"][metric];
            let own_error = (number(&found["high"]) - number(&found["low"])) / (2.0 * 1.96);
            let error = own_error.hypot(number(&expected[1]));
            let difference = (number(&found["value"]) - number(&expected[0])).abs();
            assert!(
                difference <= 4.5 * error,
                "{line}: {metric} is {found}, not {expected}"
            );
        }
    }
}

#[test]
fn pig_has_its_exact_value() {
    let sandbox = examples();
    sandbox.write(
        "hold20.toml",
        "game = 'pig'\n[decide]\nhold = 'turn_total >= min(20, needed)'",
    );
    // The tests of the built-in pig work this figure out.
    let result = sandbox.json("run pig.py --players hold20.toml*2 --games 500k");
    assert_metric(&result, "win_rate.seat1", 0.534_698_326_2);
}

#[test]
fn each_kind_of_draw_has_its_odds() {
    let sandbox = game(
        "
@dataclass
class Player:
    seven: bool = False
    d20: int = 0
    dozen: int = 0
    many: int = 0
    high: bool = False
    rare: bool = False
    picked: int = 0
    is_sorted: bool = False
    first_is_last: bool = False
    pair: bool = False
    same_site: bool = False
    same_round: bool = False
    eleven_dice: float = 0.0
    two_dice: float = 0.0

def play(players):
    for me in players:
        me.seven = roll(2) == 7
        me.d20 = roll(3, sides=20) + roll(0)
        me.dozen = roll(12)
        me.many = roll(13)
        me.high = roll(9) >= 40
        me.rare = happens(0.03)
        me.picked = pick(range(1, 5)) + pick((10, 30))
        order = shuffled([1, 2, 3])
        me.is_sorted = order == [1, 2, 3]
        me.first_is_last = order[2] == 1
        deck = Deck([1, 1, 2, 2])
        deck.add(3)
        me.pair = deck.draw() == deck.draw() and len(deck) == 3
        me.same_site = len({roll() for _ in range(2)}) == 1
        me.eleven_dice = chance(11, 65) * 6**11
        me.two_dice = chance(2, 10) + chance(1, 0) + chance(2, 99) + chance(1, 16, sides=20)
    faces = [roll() for _ in rounds(2)]
    for me in players:
        me.same_round = faces[0] == faces[1]
",
    );
    let result = sandbox.json("run g.py --games 100k");
    for (metric, expected) in [
        ("seven", 1.0 / 6.0),
        ("d20", 31.5),
        ("dozen", 42.0),
        ("many", 45.5),
        ("high", 600_380.0 / 6f64.powi(9)),
        ("rare", 0.03),
        ("picked", 22.5),
        ("is_sorted", 1.0 / 6.0),
        ("first_is_last", 1.0 / 3.0),
        ("pair", 0.2),
        ("same_site", 1.0 / 6.0),
        ("same_round", 1.0 / 6.0),
        ("eleven_dice", 12.0),
        ("two_dice", 1.0 / 6.0 + 1.25),
    ] {
        assert_metric(&result, metric, expected);
    }
}

#[test]
fn a_new_draw_leaves_the_other_draws_as_they_were() {
    let code = "
extra = rule(0, 'dice that change nothing')

@dataclass
class Player:
    dealt: int = 0
    score: int = 0

def play(players):
    for me in players:
        me.dealt = roll(sides=1000)
    for _ in rounds(5):
        for me in players:
            for _ in range(extra):
                roll()
            me.score += roll(sides=1000)
";
    let sandbox = game(code);
    sandbox.output("run g.py --games 40 --log plain.csv");
    sandbox.output("run g.py --games 40 --set extra=3 --log extra.csv");
    assert_eq!(sandbox.read("plain.csv"), sandbox.read("extra.csv"));

    // The seatings of one deal share their set-up, and not their play.
    sandbox.output("run g.py --games 2 --rotate --log rotated.csv");
    let [dealt, scores] =
        ["seat1_dealt", "seat1_score"].map(|name| column(&sandbox.read("rotated.csv"), name));
    assert!(
        dealt[0] == dealt[1] && scores[0] != scores[1],
        "{dealt:?} {scores:?}"
    );
}

fn column(log: &str, name: &str) -> Vec<String> {
    let mut lines = log.lines().map(|line| line.split(','));
    let index = lines
        .next()
        .unwrap()
        .position(|heading| heading == name)
        .expect(log);
    lines
        .map(|mut cells| cells.nth(index).unwrap().into())
        .collect()
}

#[test]
fn rounds_count_on_and_stop_at_the_limit() {
    let sandbox = game(
        "
@dataclass
class Player:
    seat: int = 0
    last: int = 0

def play(players):
    for number in rounds(3):
        pass
    for number in rounds():
        for me in players:
            me.last = number * me.seat
        if number == 7:
            players.reverse()
            return players[0]
",
    );
    let figures = |flags: &str| {
        let result = sandbox
            .status_and_json(&format!("run g.py --games 10 {flags}"))
            .1;
        ["rounds", "unfinished_rate", "last.seat2", "win_rate.seat2"]
            .map(|name| value(&result, name))
    };
    assert_eq!(figures(""), [7.0, 0.0, 14.0, 1.0]);
    assert_eq!(figures("--set max_rounds=7"), [7.0, 0.0, 14.0, 1.0]);
    assert_eq!(figures("--set max_rounds=6"), [6.0, 1.0, 12.0, 0.0]);
}

#[test]
fn play_may_name_its_winners_in_several_ways() {
    let player = "@dataclass\nclass Player:\n    score: int = 0\n";
    let mixed = "
def play(players):
    first, second = players
    match roll():
        case 1:
            return []
        case 2:
            return first
        case 3:
            return first, second
        case 4:
            return None
        case 5:
            return players if happens(0.5) else first
";
    let result = game(&format!("{player}{mixed}")).json("run g.py --games 20k");
    assert_metric(&result, "win_rate.seat1", 0.5);
    assert_metric(&result, "win_rate.seat2", 0.25);

    // Where the file calls `play` itself, it gets what was returned.
    let replayed = "
def play(players):
    if len(players) == 1:
        return players[0]
    winner = play(players[1:])
    winner.score += 1
    return winner
";
    let result = game(&format!("{player}{replayed}")).json("run g.py --games 10");
    assert_eq!(value(&result, "score.seat2"), 1.0);
    assert_eq!(value(&result, "win_rate.seat2"), 1.0);
}

#[test]
fn a_long_sheet_with_gaps_gives_each_row_its_own_cells() {
    let sandbox = game(
        "
@dataclass
class Card:
    name: str
    bonus: int | None
    odds: float
    colour: str | None = None

@dataclass
class Player:
    bonus: int = 0
    odds: float = 0.0
    red: int = 0

cards = sheet('cards.csv', Card)

def play(players):
    for number, card in enumerate(cards):
        players[0].bonus += number * (card.bonus or 0)
        players[0].odds += number * card.odds
        players[0].red += number * (card.colour == 'red')
",
    );
    let mut sheet = String::from("name,bonus,odds,colour\n");
    let mut expected = [0.0; 3];
    for number in 0..900 {
        let bonus = if number % 2 == 0 { "" } else { "3" };
        let colour = if number % 3 == 0 { "red" } else { "" };
        sheet += &format!("card {number},{bonus},{number}.5,{colour}\n");
        let number = f64::from(number);
        expected[0] += number * bonus.parse().unwrap_or(0.0);
        expected[1] += number * (number + 0.5);
        expected[2] += number * f64::from(colour == "red");
    }
    sandbox.write("cards.csv", sheet);
    expected[0] += 801.0;
    let result = sandbox.json("run g.py --games 2 --set cards.card_801.bonus=4");
    let found = ["bonus", "odds", "red"].map(|name| value(&result, &format!("{name}.seat1")));
    assert_eq!(found, expected);
}

#[test]
fn nothing_carries_over_from_one_game_to_the_next() {
    let sandbox = game(
        "
played = 0
seen = [0]

@dataclass
class Player:
    count: int = 0

def play(players):
    global played
    played += 1
    seen.append(played)
    players[0].count = played + len(seen)
",
    );
    assert_eq!(
        value(&sandbox.json("run g.py --games 3000"), "count.seat1"),
        3.0
    );
}

const FIELDS: &str = "
class Side(Enum):
    RED = 1
    DARK_BLUE = 2
    UNUSED = 3

@dataclass
class Player:
    debt: int = 0  # what it owes
    huge: int = 0
    share: float = 0.0
    lucky: bool = False
    mood: str = 'calm'
    side: Side | None = None
    lane: int | None = None
    hand: list[int] = field(default_factory=list)
    _secret: int = 0

def play(players):
    for _ in rounds(1):
        for me in players:
            face = roll()
            me.debt = -face
            me.huge = 2**60 + face * 2**40 + 1
            me.share = face / 8 - 1
            me.lucky = face == 6
            me.mood = 'very glad' if face > 4 else 'calm'
            me.side = Side.RED if face > 3 else Side.DARK_BLUE if face > 1 else None
    return [me for me in players if me.debt <= -5]
";

#[test]
fn fields_of_every_kind_are_metrics_and_facts() {
    let sandbox = game(FIELDS);
    let result = sandbox.json("run g.py --games 30k --set players=3");
    for (metric, expected) in [
        ("debt", -3.5),
        ("debt.seat3", -3.5),
        ("huge.random", 2f64.powi(60) + 3.5 * 2f64.powi(40)),
        ("share", -0.5625),
        ("lucky", 1.0 / 6.0),
        ("lucky.seat1", 1.0 / 6.0),
        ("win_rate.seat2", 1.0 / 3.0),
        ("win_rate.side.red", 2.0 / 3.0),
        ("win_rate.side.dark_blue", 0.0),
        ("side_gap", 2.0 / 3.0),
    ] {
        assert_metric(&result, metric, expected);
    }
    // A die's variance is 35/12, and each of the 90,000 players rolls one.
    let margin = number(&result["metrics"]["share"]["high"]) - value(&result, "share");
    assert!((margin / (1.96 / 8.0 * (35.0 / 12.0 / 90_000.0_f64).sqrt()) - 1.0).abs() < 0.02);
    for name in ["lane", "hand", "_secret", "mood"] {
        assert!(result["metrics"].get(name).is_none(), "{name}");
    }

    let groups = sandbox.output("breakdown g.py --by side --show debt --games 2000 --format csv");
    assert!(
        groups
            .lines()
            .any(|line| line.starts_with("none,") && line.contains(",-1")),
        "{groups}"
    );
    sandbox.output("replay g.py --game first --where \"mood == 'very glad' and share < -0.3\"");
}

#[test]
fn the_log_holds_each_number_exactly() {
    let sandbox = game(FIELDS);
    sandbox.output("run g.py --games 200 --log log.csv");
    let log = sandbox.read("log.csv");
    let [debts, huge, shares] =
        ["debt", "huge", "share"].map(|name| column(&log, &format!("seat2_{name}")));
    assert_eq!(debts.len(), 200);
    for row in 0..debts.len() {
        let face = -debts[row].parse::<i64>().unwrap();
        assert!((1..=6).contains(&face));
        assert_eq!(huge[row], ((1 << 60) + (face << 40) + 1).to_string());
        assert_eq!(shares[row].parse(), Ok(face as f64 / 8.0 - 1.0));
    }
}

#[test]
fn sums_of_fractions_are_the_same_bytes_however_they_are_split() {
    let sandbox = game(&FIELDS.replace("face / 8", "face / 7"));
    let job = "diff g.py --with players=3 --games 20k --format json";
    let whole = sandbox.output(&format!("{job} --threads 1"));
    assert_eq!(sandbox.output(&format!("{job} --threads 7")), whole);
    for shard in 1..=3 {
        sandbox.output(&format!("{job} --shard {shard}/3 --out shards"));
    }
    let shards: Vec<String> = sandbox
        .list("shards")
        .iter()
        .map(|name| format!("shards/{name}"))
        .collect();
    assert_eq!(
        sandbox.output(&format!("merge {} --format json", shards.join(" "))),
        whole
    );
}

/// It has every sort of option and feature, and its fields add up what was chosen.
const BAZAAR: &str = "
bonus = rule(2, 'a number for strategies to read', by_seat=True)

class Way(Enum):
    NORTH = 1
    SOUTH = 2

@dataclass
class Ware:
    name: str
    cost: int
    weight: float
    _luck: int = 0

    @property
    def is_cheap(self):
        return self.cost < 3

@dataclass
class Player:
    cost: int = 7
    bought: int = 0
    bid: int = 0
    went: int = 0
    said: int = 0
    dared: int = 0

    @property
    def half(self):
        return self.bought / 2

def play(players):
    for number in rounds(4):
        for me in players:
            wares = [Ware(pick(['Gold mine', 'Mill', 'any']), roll(), roll(sides=4) * 0.6e-9) for _ in range(roll(sides=9))]
            ware = choose(me, 'buy', wares + [None], late=number > 2, double=lambda ware: 2 * ware.cost,
                          safe=lambda ware: -1 if ware is None else ware.cost)
            me.bought = me.bought * 3 + (wares.index(ware) + 1 if ware else 0)
            me.bid = me.bid * 3 + choose(me, 'bid', [2, 0, 1], round=-number)
            me.went = me.went * 3 + choose(me, 'go', list(Way)).value
            me.said = me.said * 3 + len(choose(me, 'say it', ['yes', 'no']))
            me.dared = me.dared * 2 + ask(me, 'dare', late=number, face=roll_free(me))
    return max(players, key=lambda player: player.bought)

def roll_free(me):
    return me.bid % 5 - 2
";

/// The decisions of `BAZAAR`, each with its options, its numbers and its truths.
const BAZAAR_NAMES: [(&str, &str, &str, &str); 5] = [
    (
        "buy",
        "any gold_mine mill any_ pass",
        "cost weight weight double safe",
        "late is_cheap",
    ),
    ("bid", "any", "value", "true"),
    ("go", "any north south", "cost", "false"),
    ("say_it", "any yes no", "said", "true"),
    ("dare", "", "late face", "flag"),
];

struct StrategyWriter {
    random: Xoshiro256PlusPlus,
    numbers: String,
    truths: &'static str,
}

impl StrategyWriter {
    fn word(&mut self, words: &str) -> String {
        words.split(' ').choose(&mut self.random).unwrap().into()
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.word(&self.numbers.clone());
        }
        let [a, b] = [0, 1].map(|_| {
            let depth = self.random.random_range(0..depth);
            self.number(depth)
        });
        match &*self.word("+ - * / / min max abs neg if") {
            "abs" => format!("abs({a})"),
            "neg" => format!("(-{a})"),
            "if" => format!("if({}, {a}, {b})", self.truth(depth - 1)),
            name @ ("min" | "max") => format!("{name}({a}, {b})"),
            sign => format!("({a} {sign} {b})"),
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        match &*self.word(if depth == 0 {
            "name < >"
        } else {
            "< <= > >= == != and or not same"
        }) {
            "name" => self.word(self.truths),
            "not" => format!("(not {})", self.truth(depth - 1)),
            "same" => format!("({} == {})", self.truth(depth - 1), self.truth(0)),
            sign @ ("and" | "or") => format!(
                "({} {sign} {})",
                self.truth(depth - 1),
                self.truth(depth - 1)
            ),
            sign => format!("({} {sign} {})", self.number(depth), self.number(0)),
        }
    }

    fn rule(&mut self, options: &str) -> String {
        let mut rule = self.word(options);
        if self.random.random_bool(0.7) {
            let depth = self.random.random_range(0..3);
            rule += &format!(
                " with {} {}",
                self.word("highest lowest"),
                self.number(depth)
            );
        }
        if self.random.random_bool(0.6) {
            rule += &format!(" if {}", self.truth(2));
        }
        rule
    }

    fn strategy(&mut self) -> String {
        let mut text = String::from("game = 'g'\n[params]\nsize = 1.5\nflag = true\n[decide]\n");
        for (decision, options, numbers, truths) in BAZAAR_NAMES {
            self.numbers = format!(
                "{numbers} {numbers} 0 1 size rules.bonus my_cost half bid seat round players random temper"
            );
            self.truths = truths;
            if options.is_empty() {
                text += &format!("{decision} = '{}'\n", self.truth(3));
            } else {
                let rules = [0, 1, 2].map(|_| self.rule(options));
                text += &format!("{decision} = {rules:?}\n");
            }
        }
        text
    }
}

#[test]
fn compiled_strategies_leave_the_rows_of_the_reference_engine() {
    let sandbox = game(BAZAAR);
    let mut writer = StrategyWriter {
        random: Xoshiro256PlusPlus::seed_from_u64(1),
        numbers: String::new(),
        truths: "",
    };
    // The weights are closer together than the tolerance, though the furthest apart are not.
    write_strategy(&sandbox, "close", "buy = 'any with highest weight'");
    for _ in 0..6 {
        let texts = ["a", "b", "c", "d", "e"].map(|name| {
            let text = writer.strategy();
            sandbox.write(&format!("{name}.toml"), &text);
            text
        });
        let job = "run g.py --players a.toml,b.toml,c.toml,d.toml,e.toml,a.toml,close.toml,random --set seat6.size=-2 --set bonus.seat2=5 --rotate --games 160";
        sandbox.output(&format!("{job} --log fast.csv"));
        sandbox.output(&format!("{job} --engine reference --log reference.csv"));
        assert!(
            sandbox.read("fast.csv") == sandbox.read("reference.csv"),
            "{}",
            texts.join("\n")
        );
    }
}

#[test]
fn a_name_means_the_keyword_then_the_option_then_the_player() {
    let sandbox = game(
        "
@dataclass
class Card:
    name: str
    cost: int
    size: int

@dataclass
class Player:
    cost: int = 100
    size: int = 200
    own: int = 300
    took: int = 0

def play(players):
    cards = [None, Card('Old Mill', 1, 10), Card('Barn', 2, 20), Card('Old Mill', 3, 30)]
    for me in players:
        card = choose(me, 'take', cards, size=5, round=9, twice=lambda card: card.cost * 2,
                      guarded=lambda card: 7 if card is None else 0)
        me.took = card.cost if card else -1
        ask(me, 'rest', tired=True)
",
    );
    for (rules, took) in [
        (
            "'any if cost == 2 and size == 5 and own == 300 and my_cost == 100 and my_size == 200 and round == 9'",
            2.0,
        ),
        ("'old_mill'", 1.0),
        ("'old_mill with highest twice'", 3.0),
        (
            "['barn if false', 'any if twice == 0 and cost == 0 and guarded == 7', 'barn']",
            -1.0,
        ),
        ("['pass if false', 'any with highest min(cost, 2)']", 2.0),
        ("'barn if false'", -1.0),
    ] {
        write_strategy(
            &sandbox,
            "s",
            &format!("take = {rules}\nrest = 'size == 200 and round == 0'"),
        );
        for engine in ["auto", "reference"] {
            let result = sandbox.json(&format!(
                "run g.py --players s.toml*2 --games 4 --engine {engine}"
            ));
            assert_eq!(value(&result, "took"), took, "{rules}");
        }
    }
    write_strategy(&sandbox, "s", "rest = 'twice > 1'");
    sandbox.refuses(
        "run g.py --players s.toml*2",
        &["`twice` is a feature of `take`, but not of `rest`"],
    );
}

#[test]
fn random_takes_each_option_equally_often() {
    let sandbox = game(
        "
@dataclass
class Player:
    yes: bool = False
    twice: bool = False
    large: int = 0
    mill: bool = False

def play(players):
    for me in players:
        answers = [ask(me, 'dare') for _ in range(2)]
        me.yes = answers[0]
        me.twice = all(answers)
        me.large = choose(me, 'number', range(1024))
        me.mill = choose(me, 'build', ['mill', 'mill', 'any', None]) == 'mill'
",
    );
    let result = sandbox.json("run g.py --games 20k");
    for (metric, expected) in [
        ("yes", 0.5),
        ("twice", 0.25),
        ("large", 511.5),
        ("mill", 0.5),
    ] {
        assert_metric(&result, metric, expected);
    }
}

#[test]
fn a_strategy_in_rust_tells_apart_options_of_one_name() -> Result<()> {
    struct Twin;
    impl Strategy for Twin {
        fn choose(&self, decision: &Decision<'_>) -> Result<&'static str> {
            let options = decision.options();
            let mut best = options[0];
            if decision.name() == "buy" {
                for &option in &options {
                    if decision.option_feature(option, "double")?
                        > decision.option_feature(best, "double")?
                    {
                        best = option;
                    }
                }
            } else if decision.name() == "bid" {
                assert_eq!(options, ["#1", "#2", "#3"]);
                assert!(decision.feature("round")? < 0.0 && decision.feature("late").is_err());
            }
            Ok(best)
        }
    }
    let files = [
        ("g.py", format!("{IMPORTS}{BAZAAR}")),
        (
            "dear.toml",
            "game = 'g'\n[decide]\nbuy = 'any with highest cost'".into(),
        ),
    ];
    let table = Scenario::from_memory("g.py", files)?.games(300)?;
    let twins = table.clone().strategy("twin", Twin)?.players(["twin*2"])?;
    assert_eq!(
        Job::run(&twins).execute()?.metric("bought")?,
        Job::run(&table.players(["dear.toml*2"])?)
            .execute()?
            .metric("bought")?
    );
    Ok(())
}

#[test]
fn a_breakdown_reads_the_players_as_they_stood_after_a_round() {
    let sandbox = game(
        "
@dataclass
class Player:
    score: int = 0

    @property
    def double(self):
        return 2 * self.score

def play(players):
    for number in rounds(roll(sides=4)):
        for me in players:
            me.score += number
",
    );
    // Half of the games go on after round 2, and those end with 6 or 10 points.
    let groups =
        sandbox.output("breakdown g.py --at 2 --by double,final_score --games 4000 --format csv");
    let keys: Vec<&str> = groups.lines().skip(1).map(|line| &line[..4]).collect();
    assert_eq!(keys, ["6,6,", "6,10"], "{groups}");
}

#[test]
fn a_replay_tells_the_printed_lines_and_the_decisions_in_order() {
    let sandbox = game(
        "
@dataclass
class Bet:
    size: int
    is_bluff: bool

@dataclass
class Player:
    score: int = 0

def play(players):
    print('The deal', end=' ')
    print('is done')
    for _ in rounds(1):
        me = players[1]
        print('a secret', file=me)
        me.score = choose(me, 'bet', [Bet(3, True), Bet(4, False)]).size
        choose(me, 'lone', ['only'])
        if ask(me, 'dare'):
            target = choose(me, 'target', players)
            print(me, 'beats', target)
    return me
",
    );
    write_strategy(&sandbox, "s", "");
    let replay = sandbox.output("replay g.py --game 0 --players s.toml*2");
    let expected = "\
Start
  The deal is done
Round 1
  seat 2 (s) alone sees: a secret
  seat 2 (s) decides bet: size 3, is_bluff True
  seat 2 (s) decides dare: yes
  seat 2 (s) decides target: seat 1
  seat 2 beats seat 1
  seat 1 (s) ends with score 0
  seat 2 (s) ends with score 3
";
    let lines: Vec<&str> = replay.lines().map(str::trim).collect();
    let expected: Vec<&str> = expected.lines().map(str::trim).collect();
    assert!(
        lines
            .windows(expected.len())
            .any(|window| window == expected),
        "{replay}"
    );
    assert!(replay.contains("Won in round 1 by seat 2 (s)."), "{replay}");
}

#[test]
fn a_strategy_chooses_among_tuples_by_a_keyword() {
    let sandbox = game(
        "
@dataclass
class Player:
    column: int = 0

def play(players):
    me = players[0]
    place = choose(me, 'move', [(0, 4), None, (2, 7), (1, 5)], row=lambda place: place[0])
    me.column = place[1] if place else -1
",
    );
    write_strategy(&sandbox, "high", "move = 'any with highest row'");
    let result = sandbox.json("run g.py --games 10 --players high.toml*2");
    assert_eq!(value(&result, "column.seat1"), 7.0);
    let story = sandbox.json("replay g.py --game 0 --players high.toml*2");
    assert_eq!(story["events"][0]["option"], "(2, 7)");
}

#[test]
fn players_who_win_together_or_play_alone_are_told_how_often() {
    let text = "
game(seats=3, fewest=1, most=4)
odds = rule(0.25, 'the chance to win', low=0, high=1)

@dataclass
class Player:
    score: int = 0

def play(players):
    return WINNERS if happens(odds) else None
";
    let together = game(&text.replace("WINNERS", "players"));
    let result = together.json("run g.py --games 20k");
    assert_metric(&result, "win_rate", 0.25);
    let finding = result["findings"][0]["text"].as_str().unwrap();
    assert!(finding.starts_with("Every seat wins 2"), "{finding}");
    let sweep = together.json("sweep g.py --vary odds=0,1 --games 100");
    assert!(sweep["findings"].to_string().contains("`win_rate`"));

    let rivals = game(&text.replace("WINNERS", "players[0]"));
    let alone = rivals.json("run g.py --games 20k --players 1");
    assert_metric(&alone, "win_rate", 0.25);
    let result = rivals.json("run g.py --games 100");
    assert!(result["metrics"].get("win_rate").is_none());
}
