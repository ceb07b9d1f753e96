//! Files and overrides to a checked scenario.

mod across;
mod adapt;
mod changes;
mod definition;
mod describe;
mod file;
mod goal;
mod input;
mod load;
mod loader;
mod node;
mod overrides;
mod params;
mod players;
mod ranges;
mod result;
mod rules;
mod stored;
mod strategy;
mod syntax;
mod training;
mod values;
mod vary;

pub(crate) use across::AcrossTable;
pub(crate) use changes::SaidChange;
pub(crate) use definition::{Across, Adapt, Checked, Scenario};
pub(crate) use describe::Lineage;
pub(crate) use goal::Goal;
pub(crate) use input::{read_memory, read_scenario_or_result};
pub(crate) use loader::{Loader, bundled_strategies};
pub(crate) use overrides::Override;
pub(crate) use ranges::{ParamRange, magnitude};
pub(crate) use stored::StoredScenario;
pub(crate) use syntax::{MAX_GAMES, parse_games, parse_number, seat_number};
pub(crate) use vary::{MAX_POINTS, Vary};
