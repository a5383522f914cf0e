//! Gives the submission the largest inputs, one at a time so that the timing is fair.

use super::generator::Draw;
use super::tester::{is_blank, Confirmation, Counterexample, Tester};
use super::{OnProgress, Progress, Tally};
use crate::judge::{Arbiter, Case, Debugger, Finding, HelperFailure, Judgement, Overflow};
use crate::problem::samples::Samples;
use crate::process::Runner;
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};
use xtask_text::hash;

/// The generator's words for the values in a largest input, and what they mean.
const VALUES: [(&str, &str); 5] = [
    ("largest", "random values"),
    ("largest-equal", "all values equal"),
    ("largest-lowest", "all values at their lower bound"),
    ("largest-highest", "all values at their upper bound"),
    ("largest-ends", "each value at one of its bounds"),
];
/// Each round has every kind of values, and pairs them anew with the shapes of tree.
const ROUNDS: usize = VALUES.len();
const MOST_SIZES_HELD: usize = 6;

/// A kind of largest input.
#[derive(Clone, Default)]
pub struct Large {
    /// The generator's second argument.
    extent: String,
    pub description: String,
}

/// The most that any run took, and the kind of input on which it did.
#[derive(Default)]
pub struct Worst<T> {
    pub amount: T,
    pub kind: Large,
}

impl<T: PartialOrd> Worst<T> {
    fn note(&mut self, amount: T, kind: &Large) {
        if amount > self.amount {
            *self = Self {
                amount,
                kind: kind.clone(),
            };
        }
    }
}

#[derive(Default)]
pub struct Largest {
    pub inputs: usize,
    /// Those that a checker or an interactor accepted.
    pub verified: usize,
    /// Those in which the generator drew so often that the later draws were left to chance.
    pub set_free: usize,
    pub longest_input: usize,
    pub time: Worst<Duration>,
    pub memory: Worst<u64>,
    /// The generator's calls to `size`. With none, nothing says that these inputs are the largest.
    pub size_places: BTreeSet<u64>,
    /// An overflow that also happens where the answer is right, and so is taken to be meant.
    pub harmless_overflow: Option<Overflow>,
}

pub enum LargestFailure {
    Run(Large, Box<Counterexample>, Confirmation),
    Overflow(Large, Case, Overflow),
    BrokenHelper(HelperFailure),
}

impl Tester<'_> {
    /// Only the rounds after the first heed the deadline.
    pub fn try_largest(
        &self,
        runner: &mut Runner,
        debugger: &Debugger,
        tally: &Tally,
        deadline: Instant,
        on_progress: OnProgress,
    ) -> Result<Result<Largest, LargestFailure>> {
        let mut trial = Trial {
            tester: self,
            runner,
            debugger,
            tally,
            on_progress,
            next_seed: self.seed,
            seen: HashSet::new(),
            is_checker_too_slow: false,
            largest: Largest::default(),
        };
        let mut failure = trial.first_failure(round(0))?;
        if failure.is_none() {
            failure = trial.first_failure(with_one_size_held(&trial.largest.size_places))?;
        }
        if failure.is_none() {
            let later_rounds = (1..ROUNDS).flat_map(round);
            failure =
                trial.first_failure(later_rounds.take_while(|_| Instant::now() < deadline))?;
        }
        Ok(failure.map_or(Ok(trial.largest), Err))
    }
}

fn round(number: usize) -> impl Iterator<Item = Large> {
    let tree_shapes = number..;
    tree_shapes
        .zip(VALUES)
        .map(|(tree_shape, (word, description))| Large {
            extent: format!("{word},{tree_shape}"),
            description: description.to_owned(),
        })
}

/// Where sizes bound each other, the worst input does not have them all at the top: a window of
/// `k` in `n` is slowest at half, and one case is longest when it is the only one.
fn with_one_size_held(size_places: &BTreeSet<u64>) -> Vec<Large> {
    let mut kinds = Vec::new();
    if size_places.len() > 1 {
        for &place in size_places.iter().take(MOST_SIZES_HELD) {
            for (percent, position) in [(0, "at its lowest"), (50, "halfway")] {
                kinds.push(Large {
                    extent: format!("largest,0,{place},{percent}"),
                    description: format!("random values and one size {position}"),
                });
            }
        }
    }
    kinds
}

struct Trial<'a> {
    tester: &'a Tester<'a>,
    runner: &'a mut Runner,
    debugger: &'a Debugger<'a>,
    tally: &'a Tally,
    on_progress: OnProgress<'a>,
    next_seed: u64,
    /// Hashes of the inputs so far.
    seen: HashSet<u64>,
    /// It ran out of time or memory. That is no error, since it may be meant for small inputs only.
    is_checker_too_slow: bool,
    largest: Largest,
}

impl Trial<'_> {
    fn first_failure(
        &mut self,
        kinds: impl IntoIterator<Item = Large>,
    ) -> Result<Option<LargestFailure>> {
        for kind in kinds {
            (self.on_progress)(Progress::Largest {
                tried: self.largest.inputs,
            });
            let failure = match self.generate(&kind)? {
                Ok(Some(case)) => self.try_case(kind, case)?,
                Ok(None) => None,
                Err(failure) => Some(LargestFailure::BrokenHelper(failure)),
            };
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// `None` if the input is nothing new.
    fn generate(&mut self, kind: &Large) -> Result<Result<Option<Case>, HelperFailure>> {
        self.next_seed = self.next_seed.wrapping_add(1);
        let draw = Draw::largest(self.next_seed, &kind.extent);
        let generated = match self.tester.generator.record(self.runner, &draw, None)? {
            Ok(generated) => generated,
            Err(failure) => return Ok(Err(failure)),
        };
        // The record of a largest input lists the calls to `size`, and nothing else.
        self.largest
            .size_places
            .extend(generated.choices.iter().map(|choice| choice.place));
        self.largest.set_free += usize::from(generated.was_set_free);
        let id = hash(generated.input.as_bytes());
        if is_blank(&generated.input) || self.seen.contains(&id) {
            return Ok(Ok(None));
        }
        self.seen.insert(id);
        Ok(Ok(Some(Case {
            input: generated.input,
            answer: None,
        })))
    }

    fn judge(&mut self, case: &Case, slack: f64) -> Result<Judgement> {
        let judge = &self.tester.judge;
        if !self.is_checker_too_slow {
            let judgement = judge.judge_with_slack(self.runner, case, slack)?;
            let is_over_a_limit = matches!(&judgement.finding, Finding::HelperFailed(failure) if failure.is_over_a_limit());
            if judge.has_interactor() || !is_over_a_limit {
                return Ok(judgement);
            }
            self.is_checker_too_slow = true;
        }
        judge.judge_by(&Arbiter::Answer, self.runner, case, slack)
    }

    fn try_case(&mut self, kind: Large, case: Case) -> Result<Option<LargestFailure>> {
        let judgement = self.judge(&case, 1.0)?;
        if let Finding::HelperFailed(failure) = judgement.finding {
            return Ok(Some(LargestFailure::BrokenHelper(failure)));
        }
        if judgement.finding.is_failure() {
            let confirmation = Confirmation::by(|slack| self.judge(&case, slack))?;
            let counterexample = Box::new(Counterexample { case, judgement });
            return Ok(Some(LargestFailure::Run(
                kind,
                counterexample,
                confirmation,
            )));
        }
        let is_verified = judgement.finding.is_accepted();
        let largest = &mut self.largest;
        largest.inputs += 1;
        largest.verified += usize::from(is_verified);
        largest.longest_input = largest.longest_input.max(case.input.len());
        largest.time.note(judgement.outcome.measured.cpu, &kind);
        largest
            .memory
            .note(judgement.outcome.measured.peak_bytes, &kind);

        let Some(overflow) = self.debugger.overflow(self.runner, &case.input)? else {
            return Ok(None);
        };
        if is_verified || self.is_harmless(&overflow)? {
            self.largest.harmless_overflow = Some(overflow);
            return Ok(None);
        }
        Ok(Some(LargestFailure::Overflow(kind, case, overflow)))
    }

    /// Whether the same overflow happens on an input that the submission gets right.
    fn is_harmless(&mut self, overflow: &Overflow) -> Result<bool> {
        if self.largest.harmless_overflow.as_ref() == Some(overflow) {
            return Ok(true);
        }
        let mut witnesses = self.tally.witnesses.clone();
        witnesses.extend(self.passing_samples()?);
        for input in witnesses {
            if self.debugger.overflow(self.runner, &input)?.as_ref() == Some(overflow) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn passing_samples(&mut self) -> Result<Vec<String>> {
        let judge = &self.tester.judge;
        let mut inputs = Vec::new();
        for sample in Samples::of(judge.problem.workspace, &judge.problem.id)?.samples {
            let Ok(case) = judge.case_of(&sample) else {
                continue;
            };
            if judge.judge(self.runner, &case)?.finding.is_accepted() {
                inputs.push(case.input);
            }
        }
        Ok(inputs)
    }
}
