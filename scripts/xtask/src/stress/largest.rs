//! Gives the submission alone the largest inputs, one at a time so that the timing is fair.

use super::generator::{Draw, Extent, Values};
use super::tester::{is_blank, Confirmation, Counterexample, Tester};
use super::{OnProgress, Progress, Tally};
use crate::judge::{Case, Debugger, Finding, HelperFailure, Overflow};
use crate::problem::samples::Samples;
use crate::process::Runner;
use anyhow::Result;
use std::collections::HashSet;
use std::time::{Duration, Instant};
use xtask_text::hash;

/// In a largest input, `Random::tree` takes its shape from the seed's remainder by this.
const TREE_SHAPES: u64 = 5;

/// The most that any run took, and the kind of input on which it did.
#[derive(Clone, Copy)]
pub struct Worst<T> {
    pub amount: T,
    pub values: Values,
}

pub struct Largest {
    pub inputs: usize,
    pub longest_input: usize,
    pub time: Worst<Duration>,
    pub memory: Worst<u64>,
    /// Without a call to `size`, nothing says that these inputs are the problem's largest.
    pub has_sizes: bool,
    /// An overflow that also happens where the answer is right, and so is taken to be meant.
    pub harmless_overflow: Option<Overflow>,
}

pub enum LargestFailure {
    Run(Values, Box<Counterexample>, Confirmation),
    Overflow(Values, Case, Overflow),
    BrokenHelper(HelperFailure),
}

impl Largest {
    fn new() -> Self {
        let values = Values::Random;
        Self {
            inputs: 0,
            longest_input: 0,
            time: Worst {
                amount: Duration::ZERO,
                values,
            },
            memory: Worst { amount: 0, values },
            has_sizes: false,
            harmless_overflow: None,
        }
    }
}

impl<T: PartialOrd> Worst<T> {
    fn note(&mut self, amount: T, values: Values) {
        if amount > self.amount {
            *self = Self { amount, values };
        }
    }
}

impl Tester<'_> {
    /// Each round has every kind of values and every shape of tree, paired anew. The first round
    /// is always finished.
    pub fn try_largest(
        &self,
        runner: &mut Runner,
        debugger: &mut Debugger,
        tally: &Tally,
        deadline: Instant,
        on_progress: OnProgress,
    ) -> Result<Result<Largest, LargestFailure>> {
        let mut trial = Trial {
            tester: self,
            debugger,
            tally,
            seen: HashSet::new(),
            largest: Largest::new(),
        };
        for round in 0..TREE_SHAPES {
            for (nth, values) in (0..).zip(Values::ALL) {
                if round > 0 && Instant::now() >= deadline {
                    break;
                }
                on_progress(Progress::Largest {
                    tried: trial.largest.inputs,
                });
                let seed = self.seed.wrapping_add(round) % (1 << 32) * TREE_SHAPES
                    + (round + nth) % TREE_SHAPES;
                if let Some(failure) = trial.try_input(runner, seed, values)? {
                    return Ok(Err(failure));
                }
            }
        }
        Ok(Ok(trial.largest))
    }
}

struct Trial<'a, 'b> {
    tester: &'a Tester<'a>,
    debugger: &'a mut Debugger<'b>,
    tally: &'a Tally,
    seen: HashSet<u64>,
    largest: Largest,
}

impl Trial<'_, '_> {
    fn try_input(
        &mut self,
        runner: &mut Runner,
        seed: u64,
        values: Values,
    ) -> Result<Option<LargestFailure>> {
        let extent = Extent::Largest(values);
        let generated = match self
            .tester
            .generator
            .record(runner, Draw { seed, extent }, None)?
        {
            Ok(generated) => generated,
            Err(failure) => return Ok(Some(LargestFailure::BrokenHelper(failure))),
        };
        // Of a largest input, only the first size is recorded.
        self.largest.has_sizes |= !generated.choices.is_empty();
        let id = hash(generated.input.as_bytes());
        if is_blank(&generated.input) || self.seen.contains(&id) {
            return Ok(None);
        }
        self.seen.insert(id);
        let case = Case {
            input: generated.input,
            answer: None,
        };

        let judge = &self.tester.judge;
        let judgement = judge.run_alone(runner, &case, 1.0)?;
        if let Finding::HelperFailed(failure) = judgement.finding {
            return Ok(Some(LargestFailure::BrokenHelper(failure)));
        }
        if judgement.finding.is_failure() {
            let confirmation = Confirmation::by(|slack| judge.run_alone(runner, &case, slack))?;
            let counterexample = Box::new(Counterexample { case, judgement });
            return Ok(Some(LargestFailure::Run(
                values,
                counterexample,
                confirmation,
            )));
        }
        self.largest.inputs += 1;
        self.largest.longest_input = self.largest.longest_input.max(case.input.len());
        self.largest
            .time
            .note(judgement.outcome.measured.cpu, values);
        self.largest
            .memory
            .note(judgement.outcome.measured.peak_bytes, values);

        let Some(overflow) = self.debugger.overflow(runner, &case.input)? else {
            return Ok(None);
        };
        if judgement.finding.is_accepted() || self.is_harmless(runner, &overflow)? {
            self.largest.harmless_overflow = Some(overflow);
            return Ok(None);
        }
        Ok(Some(LargestFailure::Overflow(values, case, overflow)))
    }

    /// Whether the same overflow happens on an input that the submission gets right.
    fn is_harmless(&mut self, runner: &mut Runner, overflow: &Overflow) -> Result<bool> {
        if self.largest.harmless_overflow.as_ref() == Some(overflow) {
            return Ok(true);
        }
        let mut witnesses = self.tally.witnesses.clone();
        witnesses.extend(self.passing_samples(runner)?);
        for input in witnesses {
            if self.debugger.overflow(runner, &input)?.as_ref() == Some(overflow) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn passing_samples(&self, runner: &mut Runner) -> Result<Vec<String>> {
        let judge = &self.tester.judge;
        let mut inputs = Vec::new();
        for sample in Samples::of(judge.problem.workspace, &judge.problem.id)?.samples {
            let Ok(case) = judge.case_of(&sample) else {
                continue;
            };
            if judge.judge(runner, &case)?.finding.is_accepted() {
                inputs.push(case.input);
            }
        }
        Ok(inputs)
    }
}
