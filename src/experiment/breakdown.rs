//! `breakdown`: how players fare, grouped by one or two facts about them.
//!
//! A key with many values is cut into bins, which must be the same on every thread, in every shard
//! and at every table. A job with few players keeps them all in its tally, and fits the bins at the
//! end. A larger job first plays a *pilot*, a small share of its deals, and fits the bins to that.

use super::query::{Quantity, Query, USUAL_QUERY_GAMES};
use crate::engine::{Design, Runner};
use crate::error::{Error, Phrase, Result};
use crate::model::unless_cancelled;
use crate::request::BreakdownRequest;
use crate::scenario::Scenario;
use crate::script::{Values, split_list};
use crate::stats::{Estimate, FEWEST_DEALS, FITTED_PLAYERS, Figure, Figures, Group, GroupTally};
use crate::stats::{KEYS, KeyBins, Summary, Tally, Unit};
use crate::study::{Axes, CellKey, Cells, PlayedGroup, Probe, Study, at_table};

/// The name of the groups in a design and in a shard.
const GROUPING: &str = "breakdown";
/// A job with up to about this many players needs no pilot. They take a few megabytes.
const MOST_KEPT_PLAYERS: u64 = 2 * FITTED_PLAYERS;
/// The same limit if the players adapt. It is a judgement: a pilot's players have not adapted, so
/// bins that suit the final players are worth about 100 megabytes.
const MOST_KEPT_ADAPTED_PLAYERS: u64 = 32 * FITTED_PLAYERS;
/// A pilot plays 1 in so many of the job's deals before it judges that the job has few players. It
/// is a judgement, which makes a pilot that turns out to be needless cost about 2%.
const SHORTEST_PILOT: u64 = 48;
/// A pilot plays at most 1 in so many of the job's deals. With the usual number of games and four
/// seats, that is just enough for [`FITTED_PLAYERS`].
const LONGEST_PILOT: u64 = 12;

/// A breakdown whose input has all been checked.
pub(crate) struct Breakdown {
    scenario: Scenario,
    request: BreakdownRequest,
    study: Study,
    /// The question, as each table reads it.
    questions: Vec<GroupQuestion>,
}

/// What to group the players of one table by, and what to measure in each group.
#[derive(Clone)]
struct GroupQuestion {
    query: Query,
    by: Vec<Quantity>,
    measures: Vec<Quantity>,
    /// `None` if the tallies are to keep their players until the bins are fitted.
    bins: Option<KeyBins>,
}

/// What a breakdown found.
pub(crate) struct BrokenDown {
    /// A scenario that gives this result again.
    pub scenario: Scenario,
    pub request: BreakdownRequest,
    /// There is one cell for each table. A table's metrics are its measures over all its groups.
    pub cells: Cells,
    pub summary: Summary,
    pub bins: KeyBins,
    pub tables: Vec<TableGroups>,
}

/// The groups of one table.
pub(crate) struct TableGroups {
    /// What the players are grouped by. The words that a key can have differ from table to table.
    pub by: Vec<Quantity>,
    pub groups: Vec<PlayerGroup>,
}

pub(crate) struct PlayerGroup {
    /// For each of `by`, the group's value or the number of its bin.
    pub keys: [f64; KEYS],
    pub players: u64,
    pub is_too_small: bool,
    /// One for each measure.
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
        let study = Study::new(Axes::of(&played), USUAL_QUERY_GAMES, runner)?;
        let mut questions = Vec::new();
        for table in &study.tables {
            let question = GroupQuestion::new(&table.versions[0], request, runner);
            questions.push(question.map_err(|error| at_table(error, &table.set))?);
        }
        Ok(Self {
            scenario: scenario.clone(),
            request: request.clone(),
            study,
            questions,
        })
    }

    /// If the job is cancelled, the outcome holds the games that were finished.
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
                .binned_groups(GROUPING, bins)?;
            summary.metrics = question.figures(&list.overall);
            summary.warnings.extend(question.warnings(&list.overall));
            let mut groups = Vec::new();
            for group in list.groups {
                groups.push(PlayerGroup {
                    keys: group.keys,
                    players: group.players,
                    is_too_small: group.deals < FEWEST_DEALS,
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
        // The games that were played give this result again, unless the tables played different
        // numbers, or the players adapt: the length of a training follows from the number that was
        // asked for.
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

    /// Returns `None` if the job has so few players that its tallies can keep them all. A merge
    /// plays no pilot, since its shards' tallies say which bins they were counted in.
    fn bins_from_pilot(&self, runner: &Runner) -> Result<Option<KeyBins>> {
        if self.questions[0].may_bin() == [false; KEYS] {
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

    /// Plays a table's first deals, with players who have not adapted. Also returns whether all the
    /// table's deals would give more players than its tally may keep.
    fn play_pilot(&self, table: usize, runner: &Runner) -> Result<(PlayedGroup, bool)> {
        let plan = &self.study.tables[table];
        let mut design = Design::of(&plan.versions[0], runner.engine)?;
        self.questions[table].track(&mut design);
        let all_deals = design.deals_for(plan.effort.likely_games());
        let seats_per_deal = design.games_per_deal() * design.row_schema(0).seats.len() as u64;
        let limit = if self.scenario.adapt.is_some() {
            MOST_KEPT_ADAPTED_PLAYERS
        } else {
            MOST_KEPT_PLAYERS
        };
        // The tables share the limits equally.
        let wanted_players = FITTED_PLAYERS / self.questions.len() as u64;
        let most_kept = limit / self.questions.len() as u64;
        let step = all_deals
            .div_ceil(SHORTEST_PILOT)
            .min(wanted_players.div_ceil(seats_per_deal));

        let mut tally = design.empty_tally();
        let mut is_large = all_deals * seats_per_deal > most_kept;
        let mut players = 0;
        while is_large && players < wanted_players && tally.deals * LONGEST_PILOT < all_deals {
            tally = runner.tally(&design, design.games_in(tally.deals + step), Some(tally))?;
            players = design
                .sample(&tally, 0)
                .group_tally(GROUPING)
                .map_or(0, GroupTally::players);
            if tally.deals * SHORTEST_PILOT >= all_deals {
                is_large = players * all_deals / tally.deals > most_kept;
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

/// The bins for all the tables that were `played`.
fn common_bins(played: &[PlayedGroup], question: &GroupQuestion) -> KeyBins {
    let samples = played
        .iter()
        .map(|table| table.designs[0].sample(&table.tally, 0));
    let tallies: Vec<&GroupTally> = samples
        .filter_map(|sample| sample.group_tally(GROUPING))
        .collect();
    GroupTally::common_bins(&tallies, question.may_bin())
}

/// The question of each table tells the study what to count there.
impl Probe for Vec<GroupQuestion> {
    type Reading = PlayedGroup;

    fn track(&self, key: CellKey, design: &mut Design) -> Result<()> {
        self[key.table].track(design);
        Ok(())
    }

    fn read(&self, played: PlayedGroup) -> PlayedGroup {
        played
    }

    /// The figures are worked out only at the end, when the bins are known.
    fn figures(&self, _: CellKey, _: &Design, _: &Tally) -> Figures {
        Figures::default()
    }
}

impl GroupQuestion {
    fn new(scenario: &Scenario, request: &BreakdownRequest, runner: &Runner) -> Result<Self> {
        let design = Design::of(scenario, runner.engine)?;
        let query = Query::new(scenario.resolve()?.table, &design, &request.players)?;
        let mut question = Self {
            query,
            by: Vec::new(),
            measures: Vec::new(),
            bins: None,
        };

        let keys = phrases("by", &request.by);
        for phrase in &keys {
            push_column(&mut question.by, question.query.quantity(phrase)?, phrase)?;
        }
        if !(1..=KEYS).contains(&keys.len()) {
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
        for phrase in &phrases(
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
            push_column(&mut question.measures, measure, phrase)?;
        }
        Ok(question)
    }

    /// Says of each key whether it is a number, and so may be cut into bins.
    fn may_bin(&self) -> [bool; KEYS] {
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
            GROUPING,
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
                    for key in 0..KEYS {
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

    /// Each measure in one group: a rate for a truth, and a mean for a number.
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
        for (index, Quantity { text, .. }) in self.measures.iter().enumerate() {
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

/// The items of the lists that were given for one flag.
fn phrases(flag: &str, lists: &[String]) -> Vec<Phrase> {
    lists
        .iter()
        .flat_map(|list| split_list(&Phrase::argument(flag, list)))
        .collect()
}

/// Adds a quantity that was read from `phrase`. It is an error if `columns` has it already.
fn push_column(columns: &mut Vec<Quantity>, new: Quantity, phrase: &Phrase) -> Result<()> {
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
    /// Whether one of the group's keys divides by zero.
    pub fn is_undefined(&self) -> bool {
        self.keys.iter().any(|key| key.is_nan())
    }

    /// A measure's estimate, if findings and charts may use it.
    pub fn judged(&self, measure: usize) -> Option<Estimate> {
        let estimate = self.estimates[measure];
        (!self.is_too_small && !self.is_undefined() && estimate.value.is_finite())
            .then_some(estimate)
    }
}
