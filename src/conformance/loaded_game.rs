//! A small game whose schema is built at run time, played through the library's commands.
//!
//! In each round every player takes one of some lots. It scores the lot's value, plus 1 if a coin
//! comes up heads. The lots are worth -6, -5 and so on, and the highest scores share the win.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;
use serde_json::Value as Json;

use crate::api::{Document, Job, Scenario};
use crate::engine::Registered;
use crate::error::Result;
use crate::model::*;
use crate::present::list_document;
use crate::random::{GameId, Purpose};
use crate::render::{Format, write_text};
use crate::script::{
    DecisionKind, FeatureKind, Input, NameScope, OptionSet, Program, Type, Vocabulary,
};
use crate::stats::{Rows, Signal, Wide};
use crate::vector::Engine;

const NAME: &str = "lots";
const LOWEST_VALUE: i32 = -6;
const ROUNDS_PLAYED: u32 = 2;

/// What stands in for the compiled file of a loaded game.
struct Lots {
    count: usize,
    games_on_kernel: AtomicUsize,
}

struct LotRules {
    lots: Arc<Lots>,
    players: usize,
    /// The house rule, which the kernel does not know: every score counts twice.
    is_doubled: bool,
}

#[derive(Clone)]
struct LotState<'a> {
    rules: &'a LotRules,
    id: GameId,
    turns: usize,
    scores: Vec<i32>,
}

fn schema(lots: usize) -> Schema {
    let options: Vec<String> = (1..=lots).map(|lot| format!("lot{lot}")).collect();
    let decision = DecisionKind {
        options,
        ..DecisionKind::new("take", &[], "lot1", "which lot to take")
    };
    let meaning = format!("what the lot is worth, from {LOWEST_VALUE}");
    let value = FeatureKind {
        name: "value".into(),
        kind: Type::Number,
        scope: NameScope::Option,
        only_in: Vec::new(),
        meaning,
    };
    let strategies = [
        (
            "steady",
            "take = 'any with lowest abs(value - target)'\n[params]\ntarget = -3\n[train]\ntarget \
             = '-6..5'"
                .into(),
        ),
        ("careless", "take = 'any with highest random'".into()),
        ("last", format!("take = 'lot{lots}'")),
    ];
    let doubled = Key::flag(
        "doubled",
        DefaultOrigin::House,
        false,
        "every score counts twice",
        |it| it.text_for_flag("Every score counts twice.", "Every score counts once."),
    );
    Schema {
        name: NAME.into(),
        about: format!("take one of {lots} lots"),
        keys: vec![doubled, Key::max_rounds()],
        most_used: Vec::new(),
        map_maker: None,
        rule_goals: Vec::new(),
        rulebook: Box::new(move |book| {
            book.heading("Your turn");
            book.paragraph(&format!("Take one of the {lots} lots. {{doubled}}"));
        }),
        vocabulary: Arc::new(Vocabulary::new(vec![decision], vec![value])),
        aftermath: None,
        metrics: MetricKind::wrap_each_in_arc(
            ["score", "score.seatN", "score.STRATEGY"].map(|name| MetricKind::new(name, "points")),
        ),
        strategies: strategies
            .map(|(name, rule)| (name.into(), format!("game = '{NAME}'\n[decide]\n{rule}")))
            .into(),
        default_strategy: "steady".into(),
        default_players: 2,
        player_counts: 1..=MAX_PLAYERS,
        samples: Vec::new(),
    }
}

/// The first of a seat's three columns, which say whether it won and hold its signed score.
fn won_column(seat: usize) -> usize {
    UNFINISHED + 1 + 3 * seat
}

impl Game for LotRules {
    type Definition = Arc<Lots>;
    type Event = ();
    type State<'a> = LotState<'a>;

    fn new(
        lots: &Arc<Lots>,
        rules: &RuleValues,
        players: usize,
        _: &mut Vec<String>,
    ) -> Result<Self> {
        Ok(Self {
            lots: lots.clone(),
            players,
            is_doubled: rules.flag("doubled"),
        })
    }

    fn deal(&self, id: GameId) -> LotState<'_> {
        LotState {
            rules: self,
            id,
            turns: 0,
            scores: vec![0; self.players],
        }
    }

    fn row_schema(&self, seating: Seating) -> RowSchema {
        let [low, high] = RowColumn::wide_pair("score", Wide::Whole);
        let per_seat = [RowColumn::number("won"), low, high];
        let mut row_schema = RowSchema::new(seating, &[], &per_seat, |seat| {
            Signal::column(won_column(seat))
        });
        row_schema.add_score("score");
        row_schema
    }

    fn write_row(state: &LotState<'_>, rows: &mut Rows, row: usize) {
        write_ending(rows, row, ROUNDS_PLAYED, state.winners(), false);
        for (seat, &score) in state.scores.iter().enumerate() {
            rows.set(
                won_column(seat),
                row,
                u32::from(state.winners() >> seat & 1),
            );
            rows.set_wide(won_column(seat) + 1, row, i64::from(score).cast_unsigned());
        }
    }

    fn facts(&self, row_schema: &RowSchema) -> Vec<Fact> {
        vec![row_schema.fact("score", "its points at the end")]
    }

    fn tell(_: &LotState<'_>, _: &[()], _: &mut Story) {}

    fn kernel(&self, seats: &[Vec<Program>]) -> Result<Box<dyn Kernel<Self>>, NoKernelReason> {
        if self.is_doubled {
            return Err(NoKernelReason(
                "its kernel does not know the rule `doubled`".into(),
            ));
        }
        Ok(Box::new(LotKernel(seats.into())))
    }
}

impl State for LotState<'_> {
    type Event = ();

    fn decision_point(&self) -> Option<DecisionPoint> {
        let players = self.rules.players;
        let round = (self.turns / players) as u32 + 1;
        let offered = OptionSet::from_iter(0..self.rules.lots.count);
        let point = DecisionPoint {
            decision: 0,
            seat: self.turns % players,
            round,
            moment: self.turns as u32,
            offered,
        };
        (round <= ROUNDS_PLAYED).then_some(point)
    }

    fn default_option(&self) -> usize {
        0
    }

    fn apply(&mut self, option: usize, _: &mut impl FnMut(())) {
        let coin = self.id.luck(Purpose::Play).below(self.turns as u32, 2);
        let points = LOWEST_VALUE + (option + coin) as i32;
        self.scores[self.turns % self.rules.players] += if self.rules.is_doubled {
            2 * points
        } else {
            points
        };
        self.turns += 1;
    }

    fn determinize(&self, id: GameId) -> Self {
        Self { id, ..self.clone() }
    }

    fn winners(&self) -> u8 {
        let best = self
            .scores
            .iter()
            .max()
            .filter(|_| self.decision_point().is_none());
        (0..self.rules.players)
            .map(|seat| u8::from(Some(&self.scores[seat]) == best) << seat)
            .sum()
    }

    fn playing(&self) -> u8 {
        u8::MAX >> (MAX_PLAYERS - self.rules.players)
    }

    fn set_observing_seat_and_round(&mut self, _: usize, _: u32) {}
}

impl Observation for LotState<'_> {
    fn feature(&self, _: usize, option: usize) -> f64 {
        f64::from(LOWEST_VALUE) + option as f64
    }

    fn facts(&self, _: usize) -> Vec<(&str, u32)> {
        Vec::new()
    }
}

/// It plays one game at a time, which is enough to show which engine was chosen.
struct LotKernel(Vec<Vec<Program>>);

impl Kernel<LotRules> for LotKernel {
    fn play(
        &self,
        rules: &LotRules,
        _: Level,
        work: KernelWork<'_, LotState<'_>>,
        _: &CancelToken,
    ) -> Result<()> {
        let KernelWork::Run { games, rows } = work else {
            unreachable!("no strategy here searches")
        };
        rules
            .lots
            .games_on_kernel
            .fetch_add(games.len(), Ordering::Relaxed);
        for row in 0..games.len() {
            let mut state = rules.deal(games.id(row));
            while let Some(point) = state.decision_point() {
                let choice = self.0[point.seat][0].choose(
                    &point.offered,
                    |option| option,
                    &mut |input, option| match input {
                        Input::Random(usage) => state.id.random(point.moment, usage, option),
                        _ => state.feature(0, option),
                    },
                );
                state.apply(choice.unwrap().option, &mut |()| {});
            }
            LotRules::write_row(&state, rows, row);
        }
        Ok(())
    }
}

/// A registry of only this game, with `count` lots.
fn load(count: usize) -> (Registry, Arc<Lots>) {
    let lots = Arc::new(Lots {
        count,
        games_on_kernel: AtomicUsize::new(0),
    });
    let game = Registered::<LotRules> {
        schema: Arc::new(schema(count)),
        definition: lots.clone(),
    };
    (
        Registry::new(vec![Arc::new(game) as Arc<dyn AnyGame>], None),
        lots,
    )
}

fn table(games: &Registry, players: [&str; 2]) -> Result<Scenario> {
    Scenario::of_game(NAME, games)?
        .players(players)?
        .games(4000)
}

/// A table at a game of its own, with `count` lots.
fn new_table(count: usize, players: [&str; 2]) -> Result<Scenario> {
    table(&load(count).0, players)
}

fn run(scenario: &Scenario) -> Result<Document> {
    Job::run(scenario).execute()
}

/// Asserts that `exact` is within twice the margin of the metric's interval, and that this is
/// narrow.
#[track_caller]
fn assert_near(result: &Document, metric: &str, exact: f64) {
    let estimate = result.metric(metric).unwrap();
    assert!(
        estimate.low < estimate.value && estimate.value < estimate.high,
        "{metric}: {estimate:?}"
    );
    assert!(
        (estimate.value - exact).abs() < 2.0 * estimate.margin(),
        "{metric}: {estimate:?}"
    );
    assert!(estimate.margin() < 0.2, "{metric}: {estimate:?}");
}

#[test]
fn wins_can_be_shared_and_scores_can_be_negative() -> Result<()> {
    let result = run(&new_table(12, ["steady"; 2])?)?;
    // Both take the lot worth -3 twice, and toss two coins. They tie in 6 cases of 16.
    assert_near(&result, "win_rate.seat1", 11.0 / 16.0);
    assert_near(&result, "win_rate.seat2", 11.0 / 16.0);
    assert_near(&result, "score", -5.0);
    assert_near(&result, "score.seat2", -5.0);
    Ok(())
}

#[test]
fn a_strategy_can_take_any_of_many_options() -> Result<()> {
    let result = run(&new_table(12, ["careless", "last"])?.rotate(true))?;
    // The twelve lots are worth -0.5 on average, and the last is worth 5. A coin adds 0.5.
    assert_near(&result, "score.careless", 0.0);
    assert_near(&result, "score.last", 11.0);

    assert_near(
        &run(&new_table(100, ["steady", "last"])?)?,
        "score.last",
        187.0,
    );

    let error = run(&new_table(3000, ["steady"; 2])?).err().unwrap();
    assert_eq!(
        error.message(),
        "`take` has 3000 options, and the limit is 2048"
    );
    Ok(())
}

#[test]
fn compare_ranks_strategies_by_their_own_scores() -> Result<()> {
    let scenario = new_table(12, ["steady"; 2])?;
    let result = Job::compare(&scenario, &["steady", "last", "careless"])
        .by("score")
        .execute()?;
    assert_near(&result, "score.last", 11.0);
    assert_near(&result, "score.careless", 0.0);
    assert_near(&result, "score.steady", -5.0);
    let ranking: Vec<&str> = result.metrics().map(|(name, _)| name).collect();
    assert_eq!(ranking, ["score.last", "score.careless", "score.steady"]);
    Ok(())
}

#[test]
fn train_raises_a_negative_score() -> Result<()> {
    let result = Job::train(&new_table(12, ["steady"; 2])?, "steady", &[])
        .by("score")
        .budget(200_000)
        .execute()?;
    let (key, target) = result.best_change().next().unwrap();
    assert_eq!(key, "steady.target");
    // Any target above 4.5 takes the best lot.
    assert!(target.parse::<f64>().unwrap() > 4.5, "{target}");
    Ok(())
}

#[test]
fn a_kernel_may_decline_a_table() -> Result<()> {
    let (games, lots) = load(12);
    let plain = table(&games, ["steady", "careless"])?;
    let on_reference = Job::run(&plain).engine(Engine::Reference).execute()?;
    assert_eq!(lots.games_on_kernel.load(Ordering::Relaxed), 0);
    assert_eq!(
        run(&plain)?.render(Format::Json)?,
        on_reference.render(Format::Json)?
    );
    assert_eq!(lots.games_on_kernel.swap(0, Ordering::Relaxed), 4000);

    let doubled = plain.set("doubled", true)?;
    assert_near(&run(&doubled)?, "score.steady", -10.0);
    assert_eq!(lots.games_on_kernel.load(Ordering::Relaxed), 0);
    let error = Job::run(&doubled)
        .engine(Engine::Portable)
        .execute()
        .err()
        .unwrap();
    assert_eq!(
        error.message(),
        "the `portable` engine cannot play this table of lots, because its kernel does not know \
         the rule `doubled`"
    );
    Ok(())
}

#[test]
fn list_shows_the_names_of_a_loaded_game() -> Result<()> {
    let (games, _) = load(12);
    let as_written =
        crate::scenario::Scenario::load(NAME, crate::scenario::Loader::in_memory(&games, []))?;
    let list = list_document(&games, Some(&as_written))?;
    let mut text = Vec::new();
    write_text(&list, Format::Json, Default::default(), &mut text).unwrap();
    let tables = &serde_json::from_slice::<Json>(&text).unwrap()["tables"];
    assert_eq!(tables["keys"][0]["name"], "doubled");
    assert_eq!(tables["strategies"][0]["parameters"], "target=-3");
    assert!(
        tables["decisions"][0]["options"]
            .as_str()
            .unwrap()
            .ends_with("lot11, lot12")
    );
    assert_eq!(
        tables["features"][0]["meaning"],
        "what the lot is worth, from -6"
    );
    Ok(())
}

#[test]
fn a_schema_is_freed_with_the_last_scenario_that_uses_it() -> Result<()> {
    let (games, _) = load(12);
    let schema = Arc::downgrade(games.find(NAME)?.schema());
    let scenario = table(&games, ["steady", "careless"])?;
    drop(games);
    let results = [
        run(&scenario)?,
        Job::compare(&scenario, &[]).execute()?,
        Job::rules(&scenario).execute()?,
    ];
    assert!(schema.upgrade().is_some());
    drop(scenario);
    assert!(schema.upgrade().is_none());
    // A result holds its own copy of all that it says.
    assert!(
        results[2]
            .render(Format::Markdown)?
            .contains("Take one of the 12 lots. Every score counts once.")
    );
    Ok(())
}

#[test]
fn two_loaded_games_with_one_name_make_different_scenarios() -> Result<()> {
    let first = new_table(12, ["steady"; 2])?;
    assert_eq!(first, first.clone().set("doubled", false)?);
    assert_ne!(first, new_table(12, ["steady"; 2])?);
    Ok(())
}
