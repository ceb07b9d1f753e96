//! A program compiled to decide for 64 games at once.
//!
//! Numbers are columns of 64-bit floats and truths are bit sets, so every result is exactly that of
//! the plain evaluator.

mod compile;
mod compute;
mod steps;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use self::compile::Compiler;
use self::compute::{compute, keep_best};
pub(crate) use self::steps::{ByteScale, MAX_OPTIONS, Numbers};
use self::steps::{Candidate, Step};
use super::{Input, Program, Scope, Vocabulary};
use crate::vector::Bytes;

/// Fills in what a program reads.
pub(crate) trait Reader<S: Simd> {
    fn read(&self, input: Input, option: usize, numbers: &mut Numbers);

    /// A feature that has a [`ByteScale`].
    fn bytes(&self, feature: usize, option: usize) -> Bytes<S>;

    /// A feature that is a truth, as a bit set of games.
    fn truth(&self, input: Input) -> u64;
}

pub(crate) struct ColumnProgram {
    rules: Vec<ColumnRule>,
    /// The first columns hold these, each read once for a decision. Then come a score for each
    /// option, and then the working stack.
    inputs: Vec<(Input, usize)>,
    /// By input: its feature and scale, if the game keeps it in a byte.
    in_bytes: Vec<Option<(usize, f64)>>,
    columns: usize,
}

struct ColumnRule {
    options: Vec<Candidate>,
    is_ranked: bool,
}

/// Working memory, shared by all programs of one thread.
#[derive(Default)]
pub(crate) struct Scratch {
    columns: Vec<Numbers>,
    truths: Vec<u64>,
    /// A bit set of inputs.
    already_read: u128,
}

impl ColumnProgram {
    pub fn new(program: &Program, vocabulary: &Vocabulary, decision: usize, byte_scale: ByteScale) -> Self {
        let options = vocabulary.decisions[decision].options.len();
        let describes_option =
            |input| matches!(input, Input::Feature(feature) if vocabulary.features[feature].scope == Scope::Option);
        let mut inputs = Vec::new();
        for (input, _) in program.inputs().into_iter().filter(|(input, _)| !matches!(input, Input::Random(_))) {
            inputs.extend((0..if describes_option(input) { options } else { 1 }).map(|option| (input, option)));
        }
        let stack = inputs.len() + MAX_OPTIONS;
        let mut compiler =
            Compiler { vocabulary, byte_scale, inputs: &inputs, option: 0, steps: Vec::new(), columns: stack + 1 };
        let mut rules = Vec::new();
        for rule in &program.rules {
            let candidate = |option: usize| {
                compiler.option = option;
                if let Some(condition) = &rule.condition {
                    compiler.truth(condition, stack);
                    compiler.steps.push(Step::Require(stack));
                }
                let ranked_by = rule.score.as_ref().map_or((0, false), |score| compiler.score(score, stack));
                Candidate { option, steps: std::mem::take(&mut compiler.steps), ranked_by }
            };
            let options = (0..options).filter(|option| rule.options >> option & 1 == 1).map(candidate).collect();
            rules.push(ColumnRule { options, is_ranked: rule.score.is_some() });
        }
        let in_bytes = inputs.iter().map(|(input, _)| match *input {
            Input::Feature(feature) => Some((feature, byte_scale(feature)?)),
            _ => None,
        });
        Self { rules, columns: compiler.columns, in_bytes: in_bytes.collect(), inputs }
    }

    /// For each option, the bit set of games that choose it. A game in none is left to the default.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &self,
        simd: S,
        offered: &[u64; MAX_OPTIONS],
        reader: &impl Reader<S>,
        scratch: &mut Scratch,
    ) -> [u64; MAX_OPTIONS] {
        if scratch.columns.len() < self.columns {
            scratch.columns.resize(self.columns, Numbers::ZERO);
            scratch.truths.resize(self.columns, 0);
        }
        scratch.already_read = 0;
        let (mut chosen, mut undecided) = ([0; MAX_OPTIONS], u64::MAX);
        let mut eligible = [0; MAX_OPTIONS];
        for rule in &self.rules {
            for candidate in &rule.options {
                let mut games = offered[candidate.option] & undecided;
                if games != 0 && !candidate.steps.is_empty() {
                    games = self.run(simd, &candidate.steps, games, reader, scratch);
                }
                eligible[candidate.option] = games;
            }
            if rule.is_ranked && self.needs_ranking(rule, &eligible) {
                keep_best(simd, &rule.options, &scratch.columns, &mut eligible);
            }
            for candidate in &rule.options {
                chosen[candidate.option] |= eligible[candidate.option] & undecided;
                undecided &= !eligible[candidate.option];
            }
        }
        chosen
    }

    /// A lone option wins unless its score is NaN, which an input never is.
    #[inline(always)]
    fn needs_ranking(&self, rule: &ColumnRule, eligible: &[u64; MAX_OPTIONS]) -> bool {
        let (mut seen, mut in_doubt) = (0, 0);
        for &Candidate { option, ranked_by: (column, _), .. } in &rule.options {
            in_doubt |= eligible[option] & if column < self.inputs.len() { seen } else { u64::MAX };
            seen |= eligible[option];
        }
        in_doubt != 0
    }

    /// Returns those of `games` that meet the candidate's condition.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        steps: &[Step],
        mut games: u64,
        reader: &impl Reader<S>,
        scratch: &mut Scratch,
    ) -> u64 {
        let Scratch { columns, truths, already_read } = scratch;
        for step in steps {
            let (to, input, option) = match *step {
                Step::Input(to) if *already_read >> to & 1 == 1 => continue,
                Step::Input(to) => {
                    *already_read |= 1 << to;
                    let (input, option) = self.inputs[to];
                    if let Some((feature, scale)) = self.in_bytes[to] {
                        columns[to].set_bytes(reader.bytes(feature, option), scale);
                        continue;
                    }
                    (to, input, option)
                }
                Step::Read(to, input, option) => (to, input, option),
                Step::ReadTruth(to, input) => {
                    truths[to] = reader.truth(input);
                    continue;
                }
                Step::Within { to, feature, option, low, span } => {
                    truths[to] = (reader.bytes(feature, option) - low).simd_le(span).to_bitmask();
                    continue;
                }
                Step::Require(truth) if games & truths[truth] == 0 => return 0,
                Step::Require(truth) => {
                    games &= truths[truth];
                    continue;
                }
                _ => {
                    compute(simd, step, columns, truths);
                    continue;
                }
            };
            reader.read(input, option, &mut columns[to]);
        }
        games
    }
}
