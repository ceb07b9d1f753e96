//! An outcome as a document: every sentence, table, chart and printed command.

mod adapted;
#[cfg(feature = "breakdown")]
mod breakdown;
mod changes;
mod command_line;
mod compare;
#[cfg(feature = "cli")]
mod controls;
mod diff;
mod effects;
mod explain;
mod habit;
mod init;
mod learn;
mod list;
mod map;
mod notes;
mod one_table;
mod parts;
mod played;
#[cfg(feature = "cli")]
mod playthrough;
mod rules;
mod run;
mod side_by_side;
mod single;
mod standings;
mod sweep;
mod sweep_charts;
mod tables;
mod trade_off;
mod train;
mod tune;
mod versions;

#[cfg(feature = "breakdown")]
pub(crate) use breakdown::breakdown_document;
pub(crate) use command_line::replay_command;
pub(crate) use command_line::{CommandLine, SET_FLAG, set_flags};
pub(crate) use compare::compare_document;
#[cfg(feature = "cli")]
pub(crate) use controls::{GameControls, outline_json};
pub(crate) use diff::diff_document;
pub(crate) use effects::effects_document;
pub(crate) use init::starter_files;
pub(crate) use learn::learn_document;
pub(crate) use list::list_document;
pub(crate) use map::map_document;
pub(crate) use notes::{add_warnings, input_warnings, with_notes};
pub(crate) use one_table::{examples_table, length_chart};
pub(crate) use parts::{overrides_json, start_document};
#[cfg(feature = "cli")]
pub(crate) use playthrough::{chances_document, playthrough_json};
pub(crate) use rules::{RULES_FILE, change_blocks, rules_document};
pub(crate) use run::run_document;
pub(crate) use single::{replay_document, solve_document};
pub(crate) use sweep::sweep_document;
pub(crate) use train::train_document;
pub(crate) use tune::tune_document;
#[cfg(feature = "report")]
pub(crate) use {learn::newcomers_table, tables::tables_section};
