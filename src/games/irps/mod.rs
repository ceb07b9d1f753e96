//! irps: a race over a deck of cards.

mod board;
mod cards;
mod dice;
mod duel;
mod exact;
mod facts;
mod features;
mod kernel;
mod keys;
mod notation;
mod odds;
#[cfg(feature = "report")]
mod report;
mod retry_table;
mod rounded;
mod row;
mod rulebook;
mod rules;
mod schema;
mod solve;
mod state;
mod story;
mod tables;
#[cfg(test)]
mod tests;

use self::kernel::IrpsKernel;
use self::rules::Rules;
use self::state::IrpsState;
use self::tables::Tables;
use super::entry::{GameEntry, page};
use crate::games::prelude::*;

pub(super) fn entry() -> GameEntry {
    GameEntry {
        #[cfg(feature = "report")]
        report: Some(&report::REPORT),
        page: page!(
            "best-play.js",
            "characters.js",
            "editor.js",
            "index.js",
            "layout.js",
            "pieces.js",
            "style.css"
        ),
        ..GameEntry::of::<Tables>(&schema::SCHEMA)
    }
}

impl Game for Tables {
    const SOLVER: Option<SolveFn<Self>> =
        Some(|tables, id, _| Ok(solve::exact_odds(&tables.deal(id))));
    type Definition = ();
    type Event = state::Event;
    type State<'a> = IrpsState<'a>;

    fn new(
        (): &(),
        rules: &RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        Rules::new(rules, players, warnings).map(Self::new)
    }

    fn deal(&self, id: GameId) -> IrpsState<'_> {
        IrpsState::new(self, id)
    }

    fn row_schema(&self, seating: Seating) -> RowSchema {
        row::row_schema(&self.rules, seating)
    }

    fn write_row(state: &IrpsState<'_>, rows: &mut Rows, row: usize) {
        row::write(state, rows, row);
    }

    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact> {
        facts::all(&self.rules, row_schema)
    }

    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        facts::board(&self.rules)
    }

    fn tell(dealt: &IrpsState<'_>, events: &[state::Event], story: &mut Story) {
        story::tell(dealt, events, story);
    }

    fn check(
        (): &(),
        values: &mut RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let rules = Rules::new(values, players, warnings)?;
        let ranks = keys::DIFFICULTY_KEYS
            .into_iter()
            .zip(rules.difficulty.map(i64::from));
        for (key, value) in ranks.chain(rules.board.map(|_| ("path_length", rules.ace as i64))) {
            values.set(key, value);
        }
        Ok(())
    }

    fn overrider(rules: &RuleValues, key: &str) -> Option<String> {
        (rules.user_value("board").is_some() && key == "path_length").then(|| "board".into())
    }

    /// Fixed characters move round the table with their players.
    fn rotate(&mut self, seats: usize) {
        self.rules.characters.rotate_right(seats);
    }

    fn scene(state: &IrpsState<'_>, _viewer: Option<usize>) -> serde_json::Value {
        story::scene(state)
    }

    fn option_details(state: &IrpsState<'_>, option: usize) -> serde_json::Value {
        serde_json::json!({"chance": state.true_chance(option)})
    }

    fn kernel(&self, seats: &[Vec<Program>]) -> Result<Box<dyn Kernel<Self>>, NoKernelReason> {
        Ok(Box::new(IrpsKernel::new(self, seats)))
    }

    fn sections(&self, row_schema: &RowSchema, estimates: &dyn Estimates) -> Vec<Section> {
        row::sections(row_schema, estimates)
    }

    fn remarks(estimates: &dyn Estimates) -> Vec<SizedRemark> {
        row::remarks(estimates)
    }
}
