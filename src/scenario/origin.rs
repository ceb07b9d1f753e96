//! Leads back from a table that was played to a scenario that plays the same games.

use super::definition::Scenario;
use super::strategy::StrategyFile;
use crate::model::{Player, Policy, RuleValue, TableConfig};
use crate::script::{Param, Type};

impl Scenario {
    /// A scenario with the rules and players of `table`, each player moved `rotation` seats on. It
    /// is `None` if the table keeps no origin, or has a player that no command could name.
    pub fn of_table(table: &TableConfig, rotation: usize) -> Option<Self> {
        let origin: &Self = table.origin.as_ref()?.downcast_ref()?;
        let mut players = table.players.clone();
        players.rotate_right(rotation);

        // Training seats its candidates at the table directly, and under other names.
        let mut names = Vec::new();
        for (seat, player) in players.iter().enumerate() {
            let usual_name = &origin.seats[(seat + players.len() - rotation) % players.len()];
            names.push(origin.strategy_file_of(player, usual_name)?.name.clone());
        }
        let mut scenario = origin.clone();
        if names != origin.seats {
            scenario.set_seats(names);
        }
        for (seat, player) in (1..).zip(&players) {
            for param in params_of(player) {
                scenario = scenario.with_seat_param(seat, param)?;
            }
        }
        Some(scenario)
    }

    /// The loaded strategy whose rules `player` follows. Of several that have the same rules, the
    /// one called `usual_name` is preferred.
    fn strategy_file_of(&self, player: &Player, usual_name: &str) -> Option<&StrategyFile> {
        let Policy::Script { script, .. } = &player.policy else {
            return None;
        };
        let usual = self.strategies.get(usual_name);
        let candidates = usual.into_iter().chain(self.strategies.values());
        let mut files = candidates.filter_map(|named| named.file());
        files.find(|file| file.script.programs == script.programs)
    }

    /// The scenario with `param` set for the player in `seat`, counted from 1, unless that player
    /// has this value already.
    fn with_seat_param(self, seat: usize, param: &Param) -> Option<Self> {
        let key = format!("seat{seat}.{}", param.name);
        let value: RuleValue = match param.kind {
            Type::Number => param.value.into(),
            Type::Truth => (param.value != 0.0).into(),
        };
        if self.param_value(&key)? == value {
            Some(self)
        } else {
            self.with_set(&key, value).ok()
        }
    }
}

fn params_of(player: &Player) -> &[Param] {
    match &player.policy {
        Policy::Script { script, .. } | Policy::Coached { script, .. } => &script.params,
        Policy::Rust(_) => &[],
    }
}
