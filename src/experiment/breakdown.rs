//! `breakdown`: how players fare, grouped by one or two facts about them.
//!
//! A fact with many values is cut into bins, which must be the same on every thread, in every shard
//! and at every table. A job with few players keeps them all in its tally, and fits the bins at the
//! end. A larger job first plays a *pilot*, a small share of its deals, and fits the bins to that.

use super::query::{DEFAULT_QUERY_GAMES, PlayerExpression, Query};
use crate::engine::{Design, Runner};
use crate::error::{Error, Phrase, Result};
use crate::model::unless_cancelled;
use crate::request::BreakdownRequest;
use crate::scenario::Scenario;
use crate::script::{Values, split_list};
use crate::stats::{
    Estimate, FITTED_PLAYERS, Figure, Figures, Group, GroupTally, MIN_DEALS_TO_JUDGE_GROUP,
};
use crate::stats::{KeyBins, MAX_GROUP_KEYS, Summary, Tally, Unit};
use crate::study::{Axes, CellKey, Cells, PlayedGroup, Probe, Study, at_table};

/// The name under which a breakdown's grouping is tracked in a design and stored in a shard.
const GROUPING_NAME: &str = "breakdown";
/// If a breakdown counts at most about this many players, it keeps every player's values in memory
/// (a few megabytes) and chooses bins at the end. A larger one chooses its bins first, from a pilot
/// run of [`FITTED_PLAYERS`] players. Keeping a player is slower than adding it to a bin.
const MAX_PLAYERS_KEPT_UNBINNED: u64 = 2 * FITTED_PLAYERS;
/// Replaces `MAX_PLAYERS_KEPT_UNBINNED` if a filter leaves out most players. The games then cost
/// more than keeping their players does, so a pilot run may add only a twelfth to those games.
const MAX_FILTERED_PLAYERS_KEPT_UNBINNED: u64 = 12 * FITTED_PLAYERS;
/// Replaces `MAX_PLAYERS_KEPT_UNBINNED` if the players' strategies are trained before they play
/// (`adapt`). The pilot run that would otherwise choose the bins has untrained players, so we
/// judged that better bins are worth about 100 megabytes.
const MAX_ADAPTED_PLAYERS_KEPT_UNBINNED: u64 = 32 * FITTED_PLAYERS;
/// The pilot run that chooses the bins plays at least the job's deals divided by this, before it
/// may conclude that the job has few enough players to keep them all. We chose the value by
/// judgement, so that a needless pilot run costs about 2%.
const SHORTEST_PILOT_DEALS_DIVISOR: u64 = 48;

/// A breakdown whose input has all been checked.
pub(crate) struct Breakdown {
    scenario: Scenario,
    request: BreakdownRequest,
    study: Study,
    /// For each table, what to group its players by and what to measure, parsed against that
    /// table's facts.
    questions: Vec<GroupingSpec>,
}

/// What to group the players of one table by, and what to measure in each group.
#[derive(Clone)]
struct GroupingSpec {
    query: Query,
    by: Vec<PlayerExpression>,
    measures: Vec<PlayerExpression>,
    /// The bins for the quantities in `by`. It is `None` if the bins will be chosen after play, in
    /// which case the tallies keep every player's values until then.
    bins: Option<KeyBins>,
}

/// What a breakdown found.
pub(crate) struct BrokenDown {
    /// The scenario to run in order to reproduce this result.
    pub scenario: Scenario,
    pub request: BreakdownRequest,
    /// The study's cells, one for each table. A cell's metrics are the measured quantities over all
    /// of that table's groups together.
    pub cells: Cells,
    pub summary: Summary,
    pub bins: KeyBins,
    pub tables: Vec<TableGroups>,
}

/// The groups of one table.
pub(crate) struct TableGroups {
    /// The facts or expressions that the players are grouped by. They are kept for each table,
    /// since the possible values of a word fact, such as the strategy's name, differ between
    /// tables.
    pub by: Vec<PlayerExpression>,
    pub groups: Vec<PlayerGroup>,
}

pub(crate) struct PlayerGroup {
    /// For each quantity that players are grouped by: this group's value, or the number of its bin
    /// if the quantity is cut into bins.
    pub keys: [f64; MAX_GROUP_KEYS],
    pub players: u64,
    pub is_too_small: bool,
    /// The group's rate or mean of each quantity that the breakdown measures, in the order asked
    /// for.
    pub estimates: Vec<Estimate>,
}

impl Breakdown {
    pub fn prepare(
        scenario: &Scenario,
        request: &BreakdownRequest,
        runner: &Runner,
    ) -> Result<Self> {
        let mut played = scenario.clone();
        played.goals.clear();
        played.precision = None;
        let study = Study::new(Axes::of(&played), DEFAULT_QUERY_GAMES, runner)?;
        let mut questions = Vec::new();
        for table in &study.tables {
            let question = GroupingSpec::new(&table.versions[0], request, runner);
            questions.push(question.map_err(|error| at_table(error, &table.set))?);
        }
        Ok(Self {
            scenario: scenario.clone(),
            request: request.clone(),
            study,
            questions,
        })
    }

    /// Plays the games and estimates each group's figures. If the job is cancelled, the outcome
    /// covers the games that were finished.
    pub fn measure(self, runner: &Runner) -> Result<BrokenDown> {
        runner.announce_games(self.study.likely_games());
        let bins = unless_cancelled(self.bins_from_pilot(runner))?.flatten();
        let Self {
            mut scenario,
            request,
            study,
            mut questions,
        } = self;
        for question in &mut questions {
            question.bins = bins;
        }
        let (mut cells, played) = study.play(&questions, runner)?;

        let bins = common_bins(&played, &questions[0]);
        let mut tables = Vec::new();
        for ((question, played), summary) in
            questions.into_iter().zip(&played).zip(&mut cells.summaries)
        {
            let list = played.designs[0]
                .sample(&played.tally, 0)
                .binned_groups(GROUPING_NAME, bins)?;
            summary.metrics = question.figures(&list.overall);
            if summary.games > 0 {
                summary.warnings.extend(question.warnings(&list.overall));
            }
            let mut groups = Vec::new();
            for group in list.groups {
                groups.push(PlayerGroup {
                    keys: group.keys,
                    players: group.players,
                    is_too_small: group.deals < MIN_DEALS_TO_JUDGE_GROUP,
                    estimates: question
                        .figures(&group)
                        .iter()
                        .map(|figure| figure.estimate)
                        .collect(),
                });
            }
            tables.push(TableGroups {
                by: question.by,
                groups,
            });
        }
        // Record the number of games played in the scenario, so that running it reproduces this
        // result. That fails with several tables, which may have played different numbers, and with
        // `adapt`, where the length of the training depends on the number of games asked for.
        if !cells.study.has_several_tables() && scenario.seated_adapt().is_none() {
            scenario = scenario.with_games(cells.all()[0].games.max(1));
        }
        Ok(BrokenDown {
            scenario,
            request,
            summary: cells.summary(),
            cells,
            bins,
            tables,
        })
    }

    /// Chooses the bins from a pilot run: a small share of the job's deals, played in advance.
    /// Returns `None` if the job has so few players that its tallies can keep them all. A merge of
    /// shards also returns `None`, since the shards' tallies record their bins.
    fn bins_from_pilot(&self, runner: &Runner) -> Result<Option<KeyBins>> {
        if self.questions[0].may_bin() == [false; MAX_GROUP_KEYS] {
            return Ok(Some(KeyBins::default()));
        }
        if runner.is_merging() {
            return Ok(None);
        }
        let mut pilots = Vec::new();
        let mut has_many_players = false;
        for table in 0..self.questions.len() {
            let (pilot, is_large) = self.play_pilot(table, runner)?;
            pilots.push(pilot);
            has_many_players |= is_large;
        }
        Ok(has_many_players.then(|| common_bins(&pilots, &self.questions[0])))
    }

    /// Plays a table's first deals as a pilot run for choosing bins, with untrained players. Also
    /// returns whether the table's full run would count too many players to keep each one's values
    /// in memory.
    fn play_pilot(&self, table: usize, runner: &Runner) -> Result<(PlayedGroup, bool)> {
        let plan = &self.study.tables[table];
        let mut design = Design::of(&plan.versions[0], runner.engine)?;
        self.questions[table].track(&mut design);
        let all_deals = design.deals_for(plan.effort.likely_games());
        let seats_per_deal = design.games_per_deal() * design.row_schema(0).seats.len() as u64;
        // The number of players to choose bins from, and the number that may be kept in memory, are
        // both divided equally among the tables.
        let tables = self.questions.len() as u64;
        let wanted_players = FITTED_PLAYERS / tables;
        let mut limit = if self.scenario.adapt.is_some() {
            MAX_ADAPTED_PLAYERS_KEPT_UNBINNED
        } else {
            MAX_PLAYERS_KEPT_UNBINNED
        };
        let step = all_deals
            .div_ceil(SHORTEST_PILOT_DEALS_DIVISOR)
            .min(wanted_players.div_ceil(seats_per_deal));

        let mut tally = design.empty_tally();
        let mut is_large = all_deals * seats_per_deal > limit / tables;
        let mut players = 0;
        while is_large && players < wanted_players {
            tally = runner.tally(&design, design.games_in(tally.deals + step), Some(tally))?;
            players = design
                .sample(&tally, 0)
                .group_tally(GROUPING_NAME)
                .map_or(0, GroupTally::players);
            if tally.deals * SHORTEST_PILOT_DEALS_DIVISOR >= all_deals {
                if 2 * players < tally.deals * seats_per_deal {
                    limit = limit.max(MAX_FILTERED_PLAYERS_KEPT_UNBINNED);
                }
                is_large = players * all_deals / tally.deals > limit / tables;
            }
        }
        Ok((
            PlayedGroup {
                key: CellKey::at_table(table),
                designs: vec![design],
                tally,
            },
            is_large,
        ))
    }
}

/// One set of bins for all the tables in `played`, so that their groups can be compared.
fn common_bins(played: &[PlayedGroup], question: &GroupingSpec) -> KeyBins {
    let samples = played
        .iter()
        .map(|table| table.designs[0].sample(&table.tally, 0));
    let tallies: Vec<&GroupTally> = samples
        .filter_map(|sample| sample.group_tally(GROUPING_NAME))
        .collect();
    GroupTally::common_bins(&tallies, question.may_bin())
}

/// A breakdown's probe is one `GroupingSpec` for each table, which tells the study how to group
/// that table's players.
impl Probe for Vec<GroupingSpec> {
    type Reading = PlayedGroup;

    fn track(&self, key: CellKey, design: &mut Design) -> Result<()> {
        self[key.table].track(design);
        Ok(())
    }

    fn read(&self, played: PlayedGroup) -> PlayedGroup {
        played
    }

    /// Returns no figures while the games are played. A breakdown computes its figures at the end,
    /// once the bins are known.
    fn figures(&self, _: CellKey, _: &Design, _: &Tally) -> Figures {
        Figures::default()
    }
}

impl GroupingSpec {
    fn new(scenario: &Scenario, request: &BreakdownRequest, runner: &Runner) -> Result<Self> {
        let design = Design::of(scenario, runner.engine)?;
        let query = Query::new(scenario.resolve()?.table, &design, &request.players)?;
        let mut question = Self {
            query,
            by: Vec::new(),
            measures: Vec::new(),
            bins: None,
        };

        let keys = split_option_lists("by", &request.by);
        for phrase in &keys {
            push_unique_column(
                &mut question.by,
                question.query.parse_expression(phrase)?,
                phrase,
            )?;
        }
        if !(1..=MAX_GROUP_KEYS).contains(&keys.len()) {
            let error = Error::input(format!(
                "a breakdown is by one or two facts, not {}",
                keys.len()
            ));
            let error = error.at(keys.last().map(|phrase| &phrase.place));
            return Err(error
                .help("hold another fixed")
                .example("where", "seat == 1"));
        }
        let usual = ["win_rate".to_owned()];
        for phrase in &split_option_lists(
            "show",
            if request.show.is_empty() {
                &usual
            } else {
                &request.show
            },
        ) {
            let measure = question.query.measure(phrase)?;
            if let Values::Words(words) = &measure.values {
                let share = format!("{} == '{}'", measure.text, words[0]);
                let error =
                    Error::input(format!("`{}` is a word, so it has no mean", measure.text))
                        .at(&phrase.place);
                return Err(error
                    .help("measure the share of one word")
                    .example("show", share));
            }
            push_unique_column(&mut question.measures, measure, phrase)?;
        }
        Ok(question)
    }

    /// Says of each quantity in `by` whether it is a number, and so may be cut into bins.
    fn may_bin(&self) -> [bool; MAX_GROUP_KEYS] {
        std::array::from_fn(|key| {
            self.by
                .get(key)
                .is_some_and(|key| key.values == Values::Numbers)
        })
    }

    fn track(&self, design: &mut Design) {
        design.midgame = self.query.midgame.clone();
        let question = self.clone();
        design.track_binned_groups(
            GROUPING_NAME,
            self.measures.len(),
            self.bins,
            move |player, values| {
                let Self {
                    query,
                    by,
                    measures,
                    ..
                } = &question;
                if query.includes(player) {
                    for key in 0..MAX_GROUP_KEYS {
                        values.push(
                            by.get(key)
                                .map_or(0.0, |key| query.value(&key.expr, player)),
                        );
                    }
                    values.extend(
                        measures
                            .iter()
                            .map(|measure| query.value(&measure.expr, player)),
                    );
                }
            },
        );
    }

    /// A figure for each of `self.measures` in one group: a rate if the quantity is true or false,
    /// and a mean if it is a number.
    fn figures(&self, group: &Group) -> Figures {
        let mut figures = Vec::new();
        for (index, measure) in self.measures.iter().enumerate() {
            let (unit, estimate) = match measure.values {
                Values::Truths => (Unit::Rate, group.rate(index)),
                _ => (Unit::Number, group.mean(index)),
            };
            figures.push(Figure {
                name: measure.text.clone(),
                meaning: Default::default(),
                unit,
                estimate,
            });
        }
        Figures(figures)
    }

    fn warnings(&self, overall: &Group) -> Vec<String> {
        let mut warnings = Vec::new();
        if overall.players == 0 {
            warnings.push("these games have no such player, so there is no group".into());
        }
        for (index, PlayerExpression { text, .. }) in self.measures.iter().enumerate() {
            if !overall.total(index).is_finite() {
                warnings.push(format!(
                    "`{text}` is infinite or undefined for some players, so their groups have no \
                     mean"
                ));
            }
        }
        warnings
    }
}

/// Splits the lists that were given for the option `flag` into their items. Each item remembers
/// where it was typed, for error messages.
fn split_option_lists(flag: &str, lists: &[String]) -> Vec<Phrase> {
    lists
        .iter()
        .flat_map(|list| split_list(&Phrase::argument(flag, list)))
        .collect()
}

/// Appends `new` to `columns`. If a column already has the same text, returns an error that points
/// at `phrase`, where the user typed it.
fn push_unique_column(
    columns: &mut Vec<PlayerExpression>,
    new: PlayerExpression,
    phrase: &Phrase,
) -> Result<()> {
    if columns.iter().any(|column| column.text == new.text) {
        return Err(
            Error::input(format!("the table has a column `{}` already", new.text))
                .at(&phrase.place),
        );
    }
    columns.push(new);
    Ok(())
}

impl PlayerGroup {
    /// Whether a value that this group is grouped by is NaN, because its expression divided by
    /// zero.
    pub fn is_undefined(&self) -> bool {
        self.keys.iter().any(|key| key.is_nan())
    }

    /// The group's estimate of measured quantity number `measure`. Returns `None` if findings and
    /// charts must leave it out: the group is too small or undefined, or the estimate is not
    /// finite.
    pub fn estimate_if_reliable(&self, measure: usize) -> Option<Estimate> {
        let estimate = self.estimates[measure];
        (!self.is_too_small && !self.is_undefined() && estimate.value.is_finite())
            .then_some(estimate)
    }
}
