//! How often each rule of each strategy decided.

use crate::document::{Block, Column, Section, Table};
use crate::experiment::RuleUse;
use crate::model::{Player, Policy, TableConfig};
use crate::stats::Unit;
use crate::text::counted;

pub(super) fn explain_section(
    config: &TableConfig,
    RuleUse { games, counts }: &RuleUse,
) -> Section {
    let mut columns = ["strategy", "decision", "rule"].map(Column::named).to_vec();
    columns.extend([
        Column::plain("count", "decided"),
        Column::exact("share", "share", Unit::Rate),
    ]);
    let title = format!(
        "In the first {}, wherever there was a choice",
        counted(*games, "game")
    );
    let mut table = Table::new("explain", title, columns);
    let mut idle_rules = Vec::new();
    for strategy in config.strategy_names() {
        let player = config.players.iter().find(|player| player.name == strategy);
        let Some(Player {
            policy: Policy::Script { script, .. },
            ..
        }) = player
        else {
            continue;
        };
        let decisions = config
            .game
            .schema()
            .vocabulary
            .decisions
            .iter()
            .zip(&script.programs);
        for ((decision, program), by_rule) in decisions.zip(&counts[strategy]) {
            let total: u64 = by_rule.iter().sum();
            for (index, &count) in by_rule.iter().enumerate() {
                let text = match program.rules.get(index) {
                    Some(rule) => rule.text.clone(),
                    None if count > 0 => format!("(default: {})", decision.default),
                    None => continue,
                };
                // A yes/no decision is one condition, followed by an implied rule that answers
                // `no`. The user did not write that rule, so it is never reported as unused.
                let is_implied = decision.is_yes_no() && index > 0;
                if count == 0 && !is_implied {
                    let note = format!(
                        "In `{strategy}`, this rule for `{}` never decided: `{text}`",
                        decision.name
                    );
                    idle_rules.push(Block::Text(note));
                }
                let share = count as f64 / total as f64;
                let name = decision.name.to_string();
                table.rows.push(vec![
                    strategy.into(),
                    name.into(),
                    text.into(),
                    count.into(),
                    share.into(),
                ]);
            }
        }
    }
    Section::new(
        "Which rules decided",
        [vec![Block::Table(table)], idle_rules].concat(),
    )
}
