//! The tables that a game must work at, apart from who sits there.

use std::rc::Rc;

use super::fix::with_player_count;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::study::overrides_text;

/// Our checks are asked at no more than this many tables, to bound the time. The author's goals are
/// judged at all of them.
const MOST_VENUES: usize = 8;

/// One set of rules with one number of players.
#[derive(Clone)]
pub(crate) struct Venue {
    pub rules: Rc<Scenario>,
    /// Its name after "at", such as `a table of 5`.
    pub label: Rc<str>,
    /// Whether it is the scenario's own table, which most of the page is about.
    pub is_main: bool,
}

impl Venue {
    pub fn main(rules: &Scenario) -> Self {
        Self {
            is_main: true,
            ..Self::of_size(rules.clone())
        }
    }

    fn of_size(rules: Scenario) -> Self {
        Self {
            label: format!("a table of {}", rules.player_names().len()).into(),
            rules: Rc::new(rules),
            is_main: false,
        }
    }

    /// The tables of the scenario's `across` that differ in more than who sits there, with the main
    /// one first. That is the scenario's own table or, if `across` leaves it out, the first.
    pub fn all_of(scenario: &Scenario) -> Result<Vec<Self>> {
        let own = scenario.without_across();
        let mut known = Vec::new();
        let mut venues = Vec::new();
        for table in scenario.tables()? {
            let rules = without_players(&table.scenario)?;
            if known.contains(&rules) {
                continue;
            }
            let mut set = table.set;
            set.retain(|change| change.key() != "strategy");
            let venue = Self {
                label: format!("`{}`", overrides_text(&set)).into(),
                ..Self::of_size(table.scenario)
            };
            if rules == without_players(&own)? {
                let main = Self::main(&own);
                let label = if set.is_empty() {
                    main.label
                } else {
                    venue.label
                };
                venues.insert(0, Self { label, ..main });
            } else {
                venues.push(venue);
            }
            known.push(rules);
        }
        venues[0].is_main = true;
        venues.truncate(MOST_VENUES);
        Ok(venues)
    }

    /// This table with one player fewer and with one more, as far as the rules allow.
    pub fn neighbours(&self) -> Vec<Self> {
        let sizes = [self.players() - 1, self.players() + 1].into_iter();
        let tables = sizes.filter_map(|size| with_player_count(&self.rules, size));
        tables.map(Self::of_size).collect()
    }

    pub fn players(&self) -> usize {
        self.rules.player_names().len()
    }

    /// The same table under other `rules`.
    pub fn with_rules(&self, rules: Scenario) -> Self {
        Self {
            rules: Rc::new(rules),
            ..self.clone()
        }
    }
}

/// `table` with the game's usual players, so that two tables are equal if their rules and sizes
/// are.
fn without_players(table: &Scenario) -> Result<Scenario> {
    table.all_playing(&table.schema().default_strategy)
}
