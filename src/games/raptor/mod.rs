//! raptor: explore for safety, or roll and risk being eaten.

mod deaths;
mod exact;
mod explorer;
mod facts;
mod features;
mod kernel;
mod keys;
mod map;
mod map_file;
mod map_maker;
#[cfg(feature = "report")]
mod report;
mod row;
mod rulebook;
mod rules;
mod scene;
mod schema;
mod solve;
mod start_squares;
mod state;
mod story;
mod track;

use self::kernel::RaptorKernel;
use self::rules::Rules;
use self::state::RaptorState;
use super::entry::{GameEntry, page};
use crate::games::prelude::*;

pub(super) fn entry() -> GameEntry {
    GameEntry {
        #[cfg(feature = "report")]
        report: Some(&report::REPORT),
        page: page!(
            "canvas.js",
            "editor.js",
            "grid.js",
            "index.js",
            "map-list.js",
            "map.js",
            "style.css",
            "zoom.js"
        ),
        ..GameEntry::of::<Rules>(&schema::SCHEMA)
    }
}

impl Game for Rules {
    const SOLVER: Option<SolveFn<Self>> = Some(|rules, _, cancel| solve::exact_odds(rules, cancel));
    type Definition = ();
    type Event = state::Event;
    type State<'a> = RaptorState<'a>;

    fn new(
        (): &(),
        rules: &RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        Rules::new(rules, players, warnings)
    }

    fn deal(&self, id: GameId) -> RaptorState<'_> {
        RaptorState::new(self, id)
    }

    fn row_schema(&self, seating: Seating) -> RowSchema {
        row::row_schema(self, seating)
    }

    fn write_row(state: &RaptorState<'_>, rows: &mut Rows, row: usize) {
        row::write(&state.explorers, state.counts, state.round, rows, row);
    }

    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact> {
        facts::all(self, row_schema)
    }

    fn set_up_columns(&self) -> Vec<SetUpColumn> {
        vec![SetUpColumn {
            column: RowColumn::words("map", &self.map_names),
            source: None,
        }]
    }

    fn tell(dealt: &RaptorState<'_>, events: &[state::Event], story: &mut Story) {
        story::tell(dealt, events, story);
    }

    /// Strategies read the largest size and counts among the map files.
    fn check(
        (): &(),
        values: &mut RuleValues,
        players: usize,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if let maps @ rules::Maps::Files(_) = Rules::new(values, players, warnings)?.maps {
            for (index, key) in rules::SCATTER_KEYS.into_iter().enumerate() {
                let most = maps
                    .most(|width, height, counts| [&[width, height][..], &counts].concat()[index]);
                values.set(key, most);
            }
        }
        Ok(())
    }

    fn overrider(rules: &RuleValues, key: &str) -> Option<String> {
        (rules.user_value("map.files").is_some() && rules::SCATTER_KEYS.contains(&key))
            .then(|| "map.files".into())
    }

    fn scene(state: &RaptorState<'_>, viewer: Option<usize>) -> serde_json::Value {
        scene::scene(state, viewer)
    }

    fn kernel(&self, seats: &[Vec<Program>]) -> Result<Box<dyn Kernel<Self>>, NoKernelReason> {
        Ok(Box::new(RaptorKernel::new(self, seats)))
    }

    fn sections(&self, _: &RowSchema, estimates: &dyn Estimates) -> Vec<Section> {
        [deaths::section(self, estimates)]
            .into_iter()
            .chain(start_squares::section(self, estimates))
            .collect()
    }

    fn remarks(estimates: &dyn Estimates) -> Vec<SizedRemark> {
        let mut remarks = Vec::from_iter(start_squares::remark(estimates));
        remarks.extend(deaths::remarks(estimates));
        remarks
    }
}
