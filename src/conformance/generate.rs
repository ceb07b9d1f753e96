//! Random legal scenarios. Strategies and most rules come from the schema, so a new key or feature
//! is tried at once.

use std::fmt::Write;
use std::fs;

use crate::model::{Domain, Key, ListBy, RuleValue, Schema};
use crate::random::{GameId, Purpose, Stream};
use crate::scenario::Scenario;
use crate::script::{DecisionKind, NameScope, Type};

/// Numbers that need no feature of the game.
const ATOMS: &[&str] = &[
    "0", "1", "2", "3", "10%", "0.5", "260", "weight", "seat", "players", "round", "random",
    "temper",
];
/// What numbers are compared with. The last is too large for a byte.
const BOUNDS: &[&str] = &["0", "0.1", "0.5", "1", "2", "4", "257"];

/// For the terms of a long sum. The small ones decide only what sixteen bits cannot tell apart.
const WEIGHTS: &[&str] = &[
    "1",
    "-1",
    "0.5",
    "0.9598",
    "-0.1463",
    "0.0068",
    "-7.3",
    "0.00001",
    "-0.0000003",
];

pub(super) struct Generator {
    stream: Stream,
    schema: &'static Schema,
    folder: tempfile::TempDir,
    players: usize,
}

impl Generator {
    pub fn new(schema: &'static Schema, seed: u64) -> Self {
        let mut stream = GameId {
            seed,
            deal: 0,
            game: 0,
        }
        .luck(Purpose::Story)
        .stream();
        Self {
            players: 1 + stream.below(8),
            stream,
            schema,
            folder: tempfile::tempdir().unwrap(),
        }
    }

    /// With `searching`, the first seat uses play-outs in every decision.
    pub fn scenario(&mut self, searching: bool) -> Scenario {
        let kinds: Vec<String> = (0..1 + self.below(3))
            .map(|index| self.player(&format!("own{index}")))
            .collect();
        let mut players: Vec<String> = (0..self.players)
            .map(|_| self.pick(&kinds).clone())
            .collect();
        if searching {
            players[0] = self.searcher(&kinds[0]);
        }
        let mut scenario = crate::games::load(&self.schema.name)
            .unwrap()
            .with_players(&players)
            .unwrap();
        let rounds = *self.pick(if searching {
            &[3, 12, 25]
        } else {
            &[1, 9, 60, 60, 60, 300]
        });
        scenario = scenario.with_set("max_rounds", rounds).unwrap();
        // Twice over, since one key can make room for another.
        let one_in = *self.pick(&[2, 5, 15]);
        for key in self
            .schema
            .keys
            .iter()
            .chain(&self.schema.keys)
            .filter(|key| key.name != "max_rounds")
        {
            if self.below(one_in) == 0
                && let Some(value) = self.value(&scenario, key)
                && let Ok(changed) = scenario.with_set(&key.name, &value)
                && changed.resolve().is_ok()
            {
                scenario = changed;
            }
        }
        scenario.seed = self.stream.draw().into();
        scenario
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.stream.below(count)
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    fn value(&mut self, scenario: &Scenario, key: &Key) -> Option<String> {
        let chance = |generator: &mut Self| {
            generator
                .pick(&["0", "0.1", "0.35", "0.5", "1"])
                .to_string()
        };
        if key.list.is_some() && !matches!(key.domain, Domain::Texts(_)) && self.below(3) > 0 {
            let mut one = key.clone();
            one.list = None;
            let spare = self.below(2);
            let entries = if key.list == Some(ListBy::Square) {
                scenario.integer("squares") as usize
            } else {
                self.players + spare
            };
            // Odds far from their usual value would be out of order on some square.
            let entry = |generator: &mut Self| match key.default {
                RuleValue::Integer(usual @ 1..) => {
                    (usual + 2 - generator.below(7) as i128).to_string()
                }
                RuleValue::Integer(_)
                    if matches!(key.domain, Domain::Integer(..)) && generator.below(20) > 0 =>
                {
                    generator.below(5).to_string()
                }
                _ => generator.value(scenario, &one).unwrap(),
            };
            return Some(format!("[{}]", self.list(entries, entry)));
        }
        Some(match (&key.domain, key.name.as_str()) {
            (Domain::IntegerOrNone(..), _) => self
                .pick(&["none", "0", "1", "2", "5", "30", "126", "127", "300"])
                .to_string(),
            (_, "lives" | "escape_cost" | "knock_back" | "tier4.from") if self.below(4) > 0 => {
                (1 + self.below(9)).to_string()
            }
            (Domain::Bool, _) => self.pick(&["true", "false"]).to_string(),
            (&Domain::Integer(low, high), _) => {
                let usual = key.default.as_i64().unwrap_or(8);
                let (near, anywhere) = (
                    self.below(2 * usual as usize + 3) as i64,
                    low + self.below((high - low + 1) as usize) as i64,
                );
                self.pick(&[
                    near,
                    near,
                    near,
                    near,
                    near,
                    near,
                    near,
                    usual + 1,
                    low,
                    high,
                    anywhere,
                ])
                .to_string()
            }
            (Domain::Chance, _) => chance(self),
            (Domain::Word(words) | Domain::WordOrTexts(words), _) => self.pick(words).to_string(),
            (_, "board") => {
                let length = 1 + self.below(12);
                format!("[{}]", self.list(4, |generator| generator.lane(length)))
            }
            (_, "characters") => format!("[{}]", self.list(self.players, Self::character)),
            (_, "map.files") => format!("[{}]", self.list(2, Self::map_file)),
            _ => return None,
        })
    }

    fn list(&mut self, count: usize, item: impl Fn(&mut Self) -> String) -> String {
        (0..count)
            .map(|_| item(self))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn letter(&mut self, letters: &str) -> char {
        char::from(*self.pick(letters.as_bytes()))
    }

    fn lane(&mut self, length: usize) -> String {
        let cards = self.list(length, |generator| {
            format!(
                "{}{}",
                generator.letter("23456789TJQK"),
                generator.letter("SCHD")
            )
        });
        format!("'{cards} A{}'", self.letter("SCHD"))
    }

    fn character(&mut self) -> String {
        let pieces = format!(
            "'3{} 2{} 1{}'",
            self.letter("BGRY"),
            self.letter("BGRY"),
            self.letter("BGRY")
        );
        if self.below(2) == 0 {
            pieces
        } else {
            "'random'".into()
        }
    }

    fn map_file(&mut self) -> String {
        let (width, height) = (*self.pick(&[10, 13, 33, 64]), *self.pick(&[6, 7, 20, 64]));
        let symbols = *self.pick(&[
            "*+VM",
            "*+VM....................................",
            "*...........",
        ]);
        let text: String = (0..height * (width + 1))
            .map(|index| {
                if index % (width + 1) == width {
                    '\n'
                } else {
                    self.letter(symbols)
                }
            })
            .collect();
        let name = format!("map{}.txt", self.stream.draw());
        format!("'{}'", self.save(&name, &text))
    }

    fn save(&self, name: &str, text: &str) -> String {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    /// A bundled name, or the path of a new file.
    fn player(&mut self, name: &str) -> String {
        let (bundled, text) = self.pick(&self.schema.strategies);
        if self.below(2) == 0 && !text.contains("[search]") {
            return bundled.into();
        }
        let mut text = format!(
            "game = '{}'\n[params]\nweight = 0.25\n[decide]\n",
            self.schema.name
        );
        for decision in &self.schema.vocabulary.decisions {
            let answer = match self.below(5) {
                0 => continue,
                _ if decision.is_yes_no() => format!("'{}'", self.truth(3, false)),
                _ => {
                    let count = 1 + self.below(3);
                    format!(
                        "[{}]",
                        self.list(count, |generator| generator.rule(decision))
                    )
                }
            };
            writeln!(text, "{} = {answer}", decision.name).unwrap();
        }
        self.save(&format!("{name}.toml"), &text)
    }

    fn searcher(&mut self, base: &str) -> String {
        let playouts = self.pick(&[1, 7, 70]);
        let mut text = format!(
            "game = '{}'\n[search]\nplayouts = {playouts}\nbase = '{base}'\n[decide]\n",
            self.schema.name
        );
        for decision in &self.schema.vocabulary.decisions {
            let rule = if decision.is_yes_no() {
                "win_chance_yes >= win_chance_no"
            } else {
                "any with highest win_chance"
            };
            writeln!(text, "{} = '{rule}'", decision.name).unwrap();
        }
        self.save("thinker.toml", &text)
    }

    fn rule(&mut self, decision: &DecisionKind) -> String {
        let groups = decision.groups.iter().map(|(name, _)| name.as_str());
        let options: Vec<&str> = decision
            .options
            .iter()
            .map(String::as_str)
            .chain(groups)
            .chain(["any", "any"])
            .collect();
        let mut rule = self.pick(&options).to_string();
        if self.below(3) > 0 {
            write!(
                rule,
                " with {} {}",
                self.pick(&["highest", "lowest"]),
                self.number(2, true)
            )
            .unwrap();
        }
        if self.below(2) == 0 {
            write!(rule, " if {}", self.truth(2, true)).unwrap();
        }
        format!("'{rule}'")
    }

    fn feature(&mut self, kind: Type, has_options: bool) -> Option<&'static str> {
        let features = self.schema.vocabulary.features.iter();
        let usable = features.filter(|feature| {
            feature.kind == kind && (has_options || feature.scope == NameScope::Player)
        });
        let names: Vec<&str> = usable.map(|feature| feature.name.as_str()).collect();
        (!names.is_empty()).then(|| *self.pick(&names))
    }

    fn number(&mut self, depth: usize, has_options: bool) -> String {
        let part = |generator: &mut Self| generator.number(depth - 1, has_options);
        match self.below([5, 11, 15][depth.min(2)]) {
            0 if self.below(8) == 0 => self.key(),
            0 => self.pick(ATOMS).to_string(),
            1..=5 => self.feature(Type::Number, has_options).unwrap().into(),
            6 | 7 => format!("({} {} {})", part(self), self.letter("+-*/"), part(self)),
            8 => format!(
                "{}({}, {})",
                self.pick(&["min", "max"]),
                part(self),
                part(self)
            ),
            9 => format!("{}({})", self.pick(&["abs", "-"]), part(self)),
            10 => format!(
                "if({}, {}, {})",
                self.truth(depth - 1, has_options),
                part(self),
                part(self)
            ),
            _ => self.weighted_sum(has_options),
        }
    }

    /// Any key that a strategy can always read as a number.
    fn key(&mut self) -> String {
        let kinds = self.schema.keys.iter().zip(self.schema.key_kinds());
        let numbers = kinds.filter(|(key, (_, kind))| {
            *kind == Some(Type::Number) && key.list != Some(ListBy::Square)
        });
        format!(
            "rules.{}",
            self.pick(&numbers.map(|(key, _)| &key.name).collect::<Vec<_>>())
        )
    }

    fn weighted_sum(&mut self, has_options: bool) -> String {
        let terms = (0..2 + self.below(7)).map(|_| {
            let depth = self.below(4) / 3;
            format!(
                "{} * {}",
                self.pick(WEIGHTS),
                self.number(depth, has_options)
            )
        });
        format!("({})", terms.collect::<Vec<_>>().join(" + "))
    }

    fn truth(&mut self, depth: usize, has_options: bool) -> String {
        let part = |generator: &mut Self| generator.truth(depth - 1, has_options);
        let comparison = *self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.below([5, 10, 13][depth.min(2)]) {
            0 => self
                .feature(Type::Truth, has_options)
                .unwrap_or(*self.pick(&["true", "false"]))
                .into(),
            1 | 2 => format!(
                "{} {comparison} {}",
                self.number(0, has_options),
                self.pick(BOUNDS)
            ),
            3..=5 => format!(
                "{} {comparison} {}",
                self.number(depth.min(1), has_options),
                self.number(0, has_options)
            ),
            6 | 7 => format!(
                "({} {} {})",
                part(self),
                self.pick(&["and", "or"]),
                part(self)
            ),
            8 => format!("(not {})", part(self)),
            9 => format!("if({}, {}, {})", part(self), part(self), part(self)),
            _ => format!(
                "{} {comparison} {}",
                self.weighted_sum(has_options),
                self.pick(BOUNDS)
            ),
        }
    }
}
