//! Writes the results of trying fixes: the advice under each reported fault, and the section that
//! lists all the fixes tried.

use crate::document::Card;
use crate::present::SET_FLAG;
use crate::report::faults::FaultGroup;
use crate::report::prelude::*;
use crate::report::trial::{FixTrial, MAX_FIXES_SHOWN_PER_FAULT};

const QUESTION: &str = "Fixes tried";

/// Writes the note "What to try" for a group of faults. It names the best fix, or says that none
/// helps, and then any remedy that is no change of the rules.
pub(super) fn advice(survey: &Survey, group: &FaultGroup) -> String {
    let remedy = group
        .lead
        .check
        .remedy
        .map(|remedy| remedy(&survey.scenario));
    match remedy {
        Some(remedy) if group.best().is_some() => {
            format!("{remedy} Or: {}", advice_on_rules(group))
        }
        Some(remedy) => remedy,
        None => advice_on_rules(group),
    }
}

fn advice_on_rules(group: &FaultGroup) -> String {
    let changes = counted(group.trials.len() as u64, "rule change");
    let Some(best) = group.best() else {
        return match group.trials.first() {
            _ if !group.lead.role().faults_count_against_rules() => {
                "Change who plays, or what each seat is given.".into()
            }
            None => "No rule change was tried against this.".into(),
            Some(first) if first.verdict == Verdict::Unclear => {
                format!("Too few games were played to tell what helps, of the {changes} tried.")
            }
            Some(_) => format!("Nothing clearly helps, of the {changes} tried."),
        };
    };
    let result = match &best.after {
        None => "The question then no longer arises.",
        Some(_) if best.clears => "That clears it.",
        Some(_) => "That helps, but does not clear it.",
    };
    let harm = if group.harm.is_empty() {
        ""
    } else {
        " On its own, it makes another fault worse."
    };
    let loss = best
        .fix
        .loss
        .map(|loss| format!(" {loss}"))
        .unwrap_or_default();
    format!("{}. {result}{harm}{loss}", capitalised(&best.fix.says))
}

/// The figures without the group's best fix and with it: the fault's for each kind of player that
/// tried the fix, and those of the faults that it makes worse.
pub(super) fn before_and_after(survey: &Survey, group: &FaultGroup) -> Option<Table> {
    let columns = ["figure", "among", "now", "then", "a fault"].map(Column::named);
    let mut table = Table::new("", "", columns.into());
    for after in group
        .best()?
        .after
        .iter()
        .chain(&group.for_strong)
        .chain(&group.harm)
    {
        let at_same_table = Answer {
            venue: group.lead.venue.clone(),
            ..after.clone()
        };
        let before = survey
            .answers_beside(&at_same_table)
            .find(|it| it.role() == after.role());
        let quantity = after.check.quantity;
        table.rows.push(vec![
            quantity.name.into(),
            after.source.name.into(),
            before.map_or(Cell::Empty, |before| {
                quantity.in_brief(before.figure).into()
            }),
            quantity.in_brief(after.figure).into(),
            after.fault_range().into(),
        ]);
    }
    (!table.rows.is_empty()).then_some(table)
}

/// `groups` has each group of faults with the number of its finding.
pub(super) fn section(survey: &Survey, groups: &[(usize, &FaultGroup)]) -> Section {
    let mut numbered = groups.to_vec();
    numbered.retain(|(_, group)| group.lead.role().faults_count_against_rules());
    let groups = Vec::from_iter(numbered.iter().map(|&(_, group)| group));
    let helped = groups.iter().filter(|group| group.best().is_some()).count();
    let heading = match groups.len() {
        0 => {
            return Section::answer(
                QUESTION,
                "No finding calls for one, so none was tried.",
                vec![],
            );
        }
        _ if helped == 0 => "No single change was shown to help.",
        1 => "A single change helps with the finding.",
        all if helped == all => "For each finding there is a single change that helps.",
        all => &format!("Single changes help with {helped} of the {all} findings."),
    };
    let mut blocks = vec![Block::Text(format!(
        "Each change was played alone, on the same deals as the rules that it changes. To keep \
         one, add its `{SET_FLAG}` words to any command, such as `evenodds report`."
    ))];
    for (number, group) in numbered {
        blocks.push(Block::Heading(format!(
            "Finding {number}: {}",
            group.lead.check.quantity.label()
        )));
        let mut also_tried = Vec::new();
        for (index, trial) in group.trials.iter().enumerate() {
            if index < MAX_FIXES_SHOWN_PER_FAULT {
                blocks.push(Block::Card(card(survey, group, trial, index == 0)));
            } else {
                also_tried.push(in_brief(trial));
            }
        }
        if !also_tried.is_empty() {
            blocks.push(Block::Text(format!(
                "Also tried: {}.",
                listed(&also_tried, "and")
            )));
        }
    }
    blocks.push(Block::Data(table(&groups)));
    Section::answer(QUESTION, heading, blocks)
}

fn card(survey: &Survey, group: &FaultGroup, trial: &FixTrial, is_best: bool) -> Card {
    let mut text = format!(
        "With `{}`, {}.",
        trial.fix.flags(),
        effect_clause(group, trial)
    );
    let side_effects = survey.describe_changes(&trial.before, &trial.played, |movement| {
        movement.is_noticeable() && movement.quantity.metric != group.lead.goal.metric
    });
    if let Some(side_effects) = side_effects {
        text += &format!(" Besides, {side_effects}.");
    }
    if is_best {
        text += &strong_players_sentence(group);
    }
    if let Some(loss) = trial.fix.loss {
        text += &format!(" {loss}");
    }
    Card {
        title: capitalised(&trial.fix.says),
        verdict: verdict_words(trial),
        is_good: (trial.helps() || trial.is_worse || trial.leaves_too_many_undecided())
            .then_some(trial.helps()),
        text,
        command: run_command(&trial.played, &survey.scenario).to_string(),
    }
}

fn in_brief(trial: &FixTrial) -> String {
    let title = capitalised(&trial.fix.says);
    match &trial.after {
        Some(after) if after.is_judged() => format!(
            "“{title}” ({}: {})",
            verdict_words(trial),
            after.figure_in_full()
        ),
        _ => format!("“{title}” ({})", verdict_words(trial)),
    }
}

fn verdict_words(trial: &FixTrial) -> &'static str {
    match trial.verdict {
        Verdict::Met if trial.clears => "clears it",
        Verdict::Met => "helps",
        Verdict::Unclear => "too few games",
        Verdict::Missed if trial.leaves_too_many_undecided() => "stalls the game",
        Verdict::Missed if trial.is_worse => "worse",
        Verdict::Missed => "no clear effect",
    }
}

/// Writes a clause on how the fix in `trial` changes the figure of the group's main fault.
fn effect_clause(group: &FaultGroup, trial: &FixTrial) -> String {
    let Some(after) = &trial.after else {
        return "the question no longer arises".into();
    };
    if let Some(why) = &after.obstacle {
        return why.clone();
    }
    let quantity = after.check.quantity;
    let before = quantity.format_without_noun(group.lead.figure);
    format!(
        "among {}, {} goes from {before} to {}",
        after.source.name,
        quantity.label(),
        after.against_bar()
    )
}

/// Writes a sentence, with a leading space, on how the group's best fix works for strong players.
/// Returns an empty string if that was not measured.
fn strong_players_sentence(group: &FaultGroup) -> String {
    match &group.for_strong {
        Some(strong) => format!(
            " Among strong players, retrained for it, it is {}.",
            strong.against_bar()
        ),
        None => String::new(),
    }
}

/// Makes a machine-readable grid with a line for each fix that was tried against each fault.
fn table(groups: &[&FaultGroup]) -> Table {
    let mut columns = Vec::from(["topic", "fix", "set", "metric", "helps"].map(Column::named));
    columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
    columns.push(Column::named("clears"));
    let mut table = Table::new("fixes", "", columns);
    for FaultGroup { lead, trials, .. } in groups {
        for trial in trials {
            let after = trial.after.as_ref().filter(|after| after.is_judged());
            table.rows.push(vec![
                lead.topic().into(),
                capitalised(&trial.fix.says).into(),
                trial.fix.flags().into(),
                lead.check.quantity.metric.into(),
                trial.helps().into(),
                trial.change.into(),
                lead.figure.into(),
                after
                    .map_or(Estimate::UNDEFINED, |after| after.figure)
                    .into(),
                trial.clears.into(),
            ]);
        }
    }
    table
}
