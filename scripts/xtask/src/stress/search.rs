//! Tries random inputs on every core, small ones first.

use super::generator::{Draw, Scale};
use super::pace::{scale_of, Pace};
use super::tester::{is_blank, Counterexample, Tested, Tester};
use super::{OnProgress, Progress};
use crate::judge::{Crash, HelperFailure, HelperFault};
use crate::process::{on_every_core, Runner};
use anyhow::Result;
use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};
use xtask_text::hash;

/// Until the largest inputs have been tried, no size is more than this above its lower bound. So a
/// solution that is merely slow is caught there, and not on an input that then has to be shrunk.
pub const MOST_IN_FIRST_SEARCH: u64 = 2000;
/// Any naive solution should manage sizes within this much of their lower bounds.
const MOST_FOR_ANY_NAIVE: u64 = 16;
/// By this case the scale has reached 100, so a generator has had its chance to vary.
const CASES_TO_VARY: u64 = 64;
/// Each replay of a longer input takes so long that a shorter failure is worth looking for first.
const QUICK_TO_SHRINK: usize = 8 << 10;
const LONGEST_LOOK_FOR_SHORTER: Duration = Duration::from_secs(2);
const WITNESSES_KEPT: usize = 8;

#[derive(Default)]
pub struct Tally {
    /// Those on which the submission ran.
    pub cases: u64,
    /// Those on which something could have shown a wrong answer.
    pub verified: u64,
    /// Those on which the naive solution ran out of time or memory.
    pub too_large_for_naive: u64,
    pub naive_crashes: u64,
    /// The shortest input on which it crashed, for the user to tell whether its size is the cause.
    pub naive_crash: Option<(HelperFailure, String)>,
    pub longest_input: usize,
    pub elapsed: Duration,
    inputs: HashSet<u64>,
    /// The longest inputs on which the submission was right.
    pub(super) witnesses: Vec<String>,
}

/// Why a search has tested nothing.
#[derive(Clone, Copy)]
pub enum Futility {
    NoInput,
    OneInput,
    NoAnswer,
}

impl Tally {
    pub fn futility(&self) -> Option<Futility> {
        match self.distinct_inputs() {
            0 => Some(Futility::NoInput),
            1 => Some(Futility::OneInput),
            _ if self.cases == 0 => Some(Futility::NoAnswer),
            _ => None,
        }
    }

    /// Blank ones do not count.
    pub fn distinct_inputs(&self) -> usize {
        self.inputs.len()
    }

    fn add_naive_failure(&mut self, failure: HelperFailure, input: String) {
        if failure.is_over_a_limit() {
            self.too_large_for_naive += 1;
            return;
        }
        self.naive_crashes += 1;
        if !matches!(&self.naive_crash, Some((_, shortest)) if shortest.len() <= input.len()) {
            self.naive_crash = Some((failure, input));
        }
    }

    fn add_survivor(&mut self, input: String, is_verified: bool) {
        self.cases += 1;
        self.longest_input = self.longest_input.max(input.len());
        if is_verified {
            self.verified += 1;
            self.witnesses.push(input);
            self.witnesses
                .sort_by_key(|witness| std::cmp::Reverse(witness.len()));
            self.witnesses.truncate(WITNESSES_KEPT);
        }
    }
}

pub enum Found {
    Failure(Box<Failure>),
    /// With the input, unless it is the generator that failed.
    BrokenHelper(HelperFailure, Option<String>),
}

pub struct Failure {
    /// Counted from 1.
    pub number: u64,
    pub counterexample: Counterexample,
    pub(super) draw: Draw,
}

/// What the cores share.
#[derive(Default)]
struct State {
    next_case: u64,
    pace: Pace,
    tally: Tally,
    /// Of the lowest case so far, so that timing has no say in which is reported.
    found: Option<(u64, Found)>,
}

impl State {
    fn has_varied(&self) -> bool {
        self.tally.distinct_inputs() > 1
    }

    /// A search whose inputs have all been the same ends by its count of cases, not by the clock.
    fn is_over(&self, deadline: Instant) -> bool {
        if self.found.is_some() {
            true
        } else if self.has_varied() {
            Instant::now() >= deadline
        } else {
            self.next_case >= CASES_TO_VARY
        }
    }
}

pub struct Search<'a> {
    tester: &'a Tester<'a>,
    on_progress: OnProgress<'a>,
    state: Mutex<State>,
    /// Inputs of more bytes are passed over.
    longest: usize,
}

impl<'a> Search<'a> {
    pub fn new(tester: &'a Tester, on_progress: OnProgress<'a>) -> Self {
        Self {
            tester,
            on_progress,
            state: Mutex::default(),
            longest: usize::MAX,
        }
    }

    /// Goes on from where it stopped, with no size more than `most` above its lower bound.
    pub fn run(&mut self, deadline: Instant, most: u64) -> Result<Option<Found>> {
        Ok(match self.find_first(deadline, most)? {
            Some(Found::Failure(failure)) => Some(Found::Failure(self.or_shorter(failure, most)?)),
            other => other,
        })
    }

    /// Searches on from the failing case, among inputs of at most half its length, and again from each find.
    fn or_shorter(&mut self, mut failure: Box<Failure>, most: u64) -> Result<Box<Failure>> {
        let deadline = Instant::now() + LONGEST_LOOK_FOR_SHORTER;
        while failure.counterexample.case.input.len() > QUICK_TO_SHRINK {
            self.longest = failure.counterexample.case.input.len() / 2;
            self.state().next_case = failure.number;
            match self.find_first(deadline, most)? {
                Some(Found::Failure(shorter)) => failure = shorter,
                _ => break,
            }
        }
        Ok(failure)
    }

    fn find_first(&self, deadline: Instant, most: u64) -> Result<Option<Found>> {
        let started = Instant::now();
        on_every_core(self.tester.judge.problem.workspace, usize::MAX, |runner| {
            while let Some((case, scale)) = self.next_case(deadline) {
                if case % 64 == 0 {
                    (self.on_progress)(Progress::Cases(case));
                }
                if let Some(found) = self.try_case(runner, case, scale, most)? {
                    self.note_found(case, found);
                }
            }
            Ok(())
        })?;
        let mut state = self.state();
        state.tally.elapsed += started.elapsed();
        Ok(state.found.take().map(|(_, found)| found))
    }

    pub fn tally(&mut self) -> &Tally {
        &self.state.get_mut().expect("no search panics").tally
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no search panics")
    }

    fn seed_of(&self, case: u64) -> u64 {
        hash(&[self.tester.seed.to_le_bytes(), case.to_le_bytes()].concat())
    }

    fn next_case(&self, deadline: Instant) -> Option<(u64, Scale)> {
        let mut state = self.state();
        while !state.is_over(deadline) {
            let case = state.next_case;
            state.next_case += 1;
            let scale = scale_of(case, self.seed_of(case));
            if !state.has_varied() || state.pace.allows(scale) {
                return Some((case, scale));
            }
        }
        None
    }

    fn note_found(&self, case: u64, found: Found) {
        let mut state = self.state();
        if state
            .found
            .as_ref()
            .map_or(true, |(earlier, _)| case < *earlier)
        {
            state.found = Some((case, found));
        }
    }

    fn try_case(
        &self,
        runner: &mut Runner,
        case: u64,
        scale: Scale,
        most: u64,
    ) -> Result<Option<Found>> {
        let started = Instant::now();
        let draw = Draw::scaled(self.seed_of(case), scale, most);
        let printed = match self.tester.generator.print(runner, &draw)? {
            Ok(printed) if is_blank(&printed.text) => return Ok(None),
            Ok(printed) => printed,
            Err(failure) => return Ok(Some(Found::BrokenHelper(failure, None))),
        };
        let input = printed.text;
        self.state().tally.inputs.insert(hash(input.as_bytes()));
        if input.len() > self.longest {
            return Ok(None);
        }
        let patience = self.state().pace.patience();
        match self.tester.test(runner, &input, patience, 1.0)? {
            Tested::Survived { is_verified, cpu } => {
                let mut state = self.state();
                state.pace.note_answered(scale, printed.cpu + cpu);
                state.tally.add_survivor(input, is_verified);
                Ok(None)
            }
            Tested::Failed(counterexample) => Ok(Some(Found::Failure(Box::new(Failure {
                number: case + 1,
                counterexample: *counterexample,
                draw,
            })))),
            Tested::NaiveFailed(failure)
                if self.may_be_too_large(runner, case, scale, &input, &failure)? =>
            {
                let mut state = self.state();
                state.pace.note_slow(scale, started.elapsed());
                state.tally.add_naive_failure(failure, input);
                Ok(None)
            }
            Tested::NaiveFailed(failure) | Tested::ArbiterFailed(failure) => {
                Ok(Some(Found::BrokenHelper(failure, Some(input))))
            }
        }
    }

    /// A naive solution may run out of time or memory. It may also panic over a large size, as
    /// `1 << n` does. But a panic on an input whose sizes are all small is its own fault.
    fn may_be_too_large(
        &self,
        runner: &mut Runner,
        case: u64,
        scale: Scale,
        input: &str,
        failure: &HelperFailure,
    ) -> Result<bool> {
        match failure.fault {
            _ if failure.is_over_a_limit() => Ok(true),
            // The scanner's way to say that the input is invalid.
            HelperFault::Crash(Crash::Status(_)) => Ok(false),
            _ => {
                let draw = Draw::scaled(self.seed_of(case), scale, MOST_FOR_ANY_NAIVE);
                let small = self.tester.generator.print(runner, &draw)?;
                Ok(small.is_ok_and(|small| small.text != input))
            }
        }
    }
}
