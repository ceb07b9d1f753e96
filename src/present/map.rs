//! What `map` did to each map, as findings, tables, pictures and files.

use serde::Serialize;

use super::command_line::{BUDGET_FLAG, CommandLine, GAMES_FLAG};
use super::parts::{findings, rotation_and_seed, start_document, to_json};
use super::side_by_side::Row;
use super::tables::{describe_version, tables_side_by_side, tables_text};
use crate::document::{
    AnswerFile, Block, Chart, Column, Document, Kind, MainTable, Section, Table,
};
use crate::error::Result;
use crate::experiment::map::{FairMap, FairMaps};
use crate::model::{MapSpot, RuleFile};
use crate::stats::{Figures, JudgedGoal, Unit, Verdict};
use crate::text::counted;

#[derive(Serialize)]
struct MapsJson<'a> {
    by_map: Vec<MapJson<'a>>,
    budget: u64,
}

#[derive(Serialize)]
struct MapJson<'a> {
    name: &'a str,
    text: &'a str,
    moves: usize,
    verdict: &'static str,
    games: u64,
    goals: Vec<JudgedGoal>,
    metrics: Figures,
    /// The metrics of the map as it was, at the same table.
    before: Option<Figures>,
}

pub(crate) fn map_document(maps: &FairMaps) -> Result<Document> {
    let scenario = &maps.plan.scenario;
    let study = &maps.maps[0].check.study;
    let remarks = maps.maps.iter().map(|map| ("map", maps.headline(map)));
    let mut sections = Vec::new();
    for (index, map) in maps.maps.iter().enumerate() {
        sections.push(maps.section(index, map)?);
    }
    sections[0].blocks.push(Block::Data(maps.table_of_moves()));
    let mut attachments = Vec::new();
    if !maps.summary.is_partial {
        attachments = maps.scenario().to_flat_toml(AnswerFile::FAIR.stem);
    }
    let mut table = describe_version(study, scenario);
    if study.has_several_tables() {
        table += &format!("; {}", tables_text(study));
    }
    let games = counted(maps.summary.games, "game");
    Ok(Document {
        subtitle: format!("{table}; {games}{}", rotation_and_seed(scenario)),
        findings: findings(remarks, CommandLine::map(scenario, &maps.plan.request)),
        sections,
        attachments,
        fields: to_json(&maps.json()),
        main_table: MainTable::Named("moves"),
        ..start_document("map", scenario, &maps.summary)
    })
}

impl FairMaps {
    fn headline(&self, map: &FairMap) -> String {
        let name = map.after.source.file_name();
        let metric = &self.plan.metric;
        let moves = counted(map.moves.len() as u64, "move");
        let after = map.at_worst_table();
        if after.games == 0 {
            return format!(
                "The search of `{name}` was stopped after {moves}, not yet checked on fresh games."
            );
        }
        let gap = Unit::Gap.format_value(&after.get(metric));
        let mut text = match after.change(metric) {
            Some(change) => {
                let was = Unit::Gap.format_value(&change.before);
                format!("With {moves}, the `{metric}` of `{name}` goes from {was} to {gap}")
            }
            None if self.plan.files.is_empty() => {
                format!("The new map `{name}` has a `{metric}` of {gap}")
            }
            None => format!("`{name}` is left as it is, with a `{metric}` of {gap}"),
        };
        let study = &map.check.study;
        if study.has_several_tables() {
            text += &format!(
                " at the worst table, `{}`",
                study.table_label(after.key.table)
            );
        }
        let fresh = counted(after.games, "fresh game");
        text += &match map.verdict() {
            Verdict::Met => format!(". It meets every goal on {fresh}."),
            Verdict::Unclear => {
                format!(". {fresh} cannot tell if it meets the goals: try more `{GAMES_FLAG}`.")
            }
            Verdict::Missed => format!(
                ". It still misses a goal: try a larger `{BUDGET_FLAG}`, or let `tune` change the rules."
            ),
        };
        text
    }

    fn section(&self, index: usize, map: &FairMap) -> Result<Section> {
        let suffix = match index {
            0 => String::new(),
            _ => format!("_{}", index + 1),
        };
        let mut blocks = Vec::new();
        if map.before.is_some() {
            blocks.push(Block::Table(printed_moves(map, &suffix)));
            blocks.push(Block::Text(
                "A square is its column from the west and its row from the south, each from 1."
                    .into(),
            ));
        }
        if map.before.is_some() || self.plan.files.is_empty() {
            let lines = Vec::from_iter(map.after.text().lines().map(String::from));
            blocks.push(Block::Drawing(lines.into()));
        }
        let study = &map.check.study;
        if study.has_several_tables() {
            let mut rows = Vec::new();
            for table in 0..study.tables.len() {
                let after = map.check.at_table(table).last();
                rows.extend(after.map(|cell| Row::with_settings(study, cell)));
            }
            let stem = format!("across{suffix}");
            blocks.extend(tables_side_by_side(study, &rows, stem).blocks(&[]));
        }
        blocks.extend(self.pictures(map, &suffix)?.into_iter().map(Block::Chart));
        Ok(Section::new(map.after.source.file_name(), blocks))
    }

    /// The map before and after its moves, at the worst table and on one scale of colours.
    fn pictures(&self, map: &FairMap, suffix: &str) -> Result<Vec<Chart>> {
        let table = map.check.worst_table();
        let rules = map.check.study.tables[table].versions[0].rules_in_play()?;
        let by_version = &map.start_rates[table];
        let mut all_rates = Vec::from_iter(by_version.iter().flatten().map(|rate| rate.value));
        all_rates.retain(|rate| rate.is_finite());
        let sources = Vec::from_iter(map.moves.iter().map(|one| one.from));
        let targets = Vec::from_iter(map.moves.iter().map(|one| one.to));
        let versions: Vec<(&str, &RuleFile, &[MapSpot])> = match &map.before {
            Some(before) => vec![
                ("Before", before, &sources),
                ("After", &map.after, &targets),
            ],
            None => vec![("After", &map.after, &[])],
        };
        let mut charts = Vec::new();
        for ((when, file, moved), rates) in versions.into_iter().zip(by_version) {
            let mut chart = self.plan.maker.picture(file, &rules, rates)?;
            chart.name = format!("{}{suffix}", when.to_lowercase());
            if !moved.is_empty() {
                chart.title = format!("{when}: {}", chart.title);
                chart = chart
                    .outlining("moved", moved.iter().map(|spot| [spot.x, spot.y]))
                    .with_colours_covering(&all_rates);
            }
            charts.push(chart);
        }
        Ok(charts)
    }

    fn table_of_moves(&self) -> Table {
        let mut columns = Vec::from(["map", "thing"].map(|name| Column::of_kind(name, Kind::Text)));
        columns.extend(
            ["from_x", "from_y", "to_x", "to_y"].map(|name| Column::of_kind(name, Kind::Integer)),
        );
        let mut table = Table::new("moves", "", columns);
        for map in &self.maps {
            for one in &map.moves {
                let mut row = vec![map.after.source.file_name().into(), one.thing.into()];
                row.extend(
                    [one.from.x, one.from.y, one.to.x, one.to.y]
                        .map(|from_zero| (from_zero + 1).into()),
                );
                table.rows.push(row);
            }
        }
        table
    }

    fn json(&self) -> MapsJson<'_> {
        let mut by_map = Vec::new();
        for map in &self.maps {
            let after = map.at_worst_table();
            let first_version = &map.check.at_table(after.key.table)[0];
            by_map.push(MapJson {
                name: map.after.source.file_name(),
                text: map.after.text(),
                moves: map.moves.len(),
                verdict: map.verdict().word(),
                games: after.games,
                goals: map.check.summary().goals,
                metrics: after.metrics(),
                before: map.before.as_ref().map(|_| first_version.metrics()),
            });
        }
        MapsJson {
            by_map,
            budget: self.plan.budget,
        }
    }
}

fn printed_moves(map: &FairMap, suffix: &str) -> Table {
    let columns = ["thing", "from", "to"].map(Column::named);
    let mut table = Table::new(format!("listed_moves{suffix}"), "", columns.into());
    for one in &map.moves {
        let [from, to] = [one.from, one.to].map(|spot| format!("({}, {})", spot.x + 1, spot.y + 1));
        table
            .rows
            .push(vec![one.thing.into(), from.into(), to.into()]);
    }
    table
}
