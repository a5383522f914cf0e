//! The programs of a stress run, and what is done with one input.

use super::generator::{run_helper, Draw, Generator};
use super::shrink::{self, Choice, Generated, Subject};
use super::{Failure, OnProgress, Progress};
use crate::compile::{Builder, Program};
use crate::judge::{
    build_helper, input_file, Case, Finding, HelperFailure, Judge, Judgement, Uncompilable,
};
use crate::problem::{Helper, Problem};
use crate::process::{Limits, Runner, Spec};
use crate::workspace::Location;
use anyhow::{Context, Result};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// Shrinking mostly ends well before this, but each try of a TLE takes the whole time limit.
const LONGEST_SHRINK: Duration = Duration::from_secs(10);
/// Without slack, a TLE or an MLE would shrink to the very limit.
const SHRINKING_SLACK: f64 = 2.0;
/// A run that keeps within this much of the limits may well pass the next check.
const CONFIRMING_SLACK: f64 = 1.2;
const MOST_CONFIRMING_RUNS: u32 = 100;
const LONGEST_CONFIRMING: Duration = Duration::from_secs(1);

pub struct Tester<'a> {
    pub judge: Judge<'a>,
    pub naive: Option<Program>,
    pub(super) generator: Generator,
    pub(super) seed: u64,
}

pub struct Counterexample {
    pub case: Case,
    pub judgement: Judgement,
}

pub(super) enum Tested {
    /// The solution did not fail. `is_verified` if something could have shown a wrong answer.
    Survived {
        is_verified: bool,
        cpu: Duration,
    },
    Failed(Box<Counterexample>),
    NaiveFailed(HelperFailure),
    ArbiterFailed(HelperFailure),
}

pub enum Shrunk {
    Fully,
    UntilTimeRanOut,
    /// The generator's choices could not be replayed.
    NotAtAll,
}

/// How often a failure recurred.
pub struct Confirmation {
    pub runs: u32,
    pub failures: u32,
}

impl Confirmation {
    /// `judge` runs the case once more, with the slack that it is given.
    pub(super) fn by(mut judge: impl FnMut(f64) -> Result<Judgement>) -> Result<Self> {
        let started = Instant::now();
        let mut confirmation = Self {
            runs: 0,
            failures: 0,
        };
        while confirmation.runs < MOST_CONFIRMING_RUNS && started.elapsed() < LONGEST_CONFIRMING {
            confirmation.runs += 1;
            confirmation.failures += u32::from(judge(CONFIRMING_SLACK)?.finding.is_failure());
        }
        Ok(confirmation)
    }

    pub fn is_steady(&self) -> bool {
        self.failures == self.runs
    }
}

impl<'a> Tester<'a> {
    /// Builds all of the programs at once.
    pub fn new(
        builder: &Builder,
        problem: &'a Problem,
        scratch: &Path,
        seed: u64,
    ) -> Result<Result<Self, Uncompilable>> {
        let wants_naive = has_naive_solution(problem)?;
        let (judge, generator, naive) = thread::scope(|scope| {
            let generator =
                scope.spawn(|| build_helper(builder, problem, Helper::Generator, scratch));
            let naive = scope.spawn(|| match wants_naive {
                true => build_helper(builder, problem, Helper::Naive, scratch),
                false => Ok(Ok(None)),
            });
            let judge = Judge::new(builder, problem, scratch);
            (
                judge,
                generator.join().expect("no build panics"),
                naive.join().expect("no build panics"),
            )
        });
        Ok(match (judge?, generator?, naive?) {
            (Ok(judge), Ok(generator), Ok(naive)) => Ok(Self {
                judge,
                naive,
                generator: Generator {
                    program: generator.context("there is no generator")?,
                },
                seed,
            }),
            (Err(error), _, _) | (_, Err(error), _) | (_, _, Err(error)) => Err(error),
        })
    }

    pub fn generator_source(&self) -> &Location {
        &self.generator.program.bundled.origin
    }

    /// `patience` is for the naive solution, and `slack` for the submission.
    pub(super) fn test(
        &self,
        runner: &mut Runner,
        input: &str,
        patience: Duration,
        slack: f64,
    ) -> Result<Tested> {
        let mut case = Case {
            input: input.to_owned(),
            answer: None,
        };
        let mut cpu = Duration::ZERO;
        if let Some(naive) = &self.naive {
            let spec = Spec::new(&naive.executable, Limits::GENEROUS.with_time(patience));
            match run_helper(runner, naive, &spec.reading(&input_file(runner, input)?))? {
                Ok(printed) => {
                    case.answer = Some(printed.text);
                    cpu = printed.cpu;
                }
                Err(failure) => return Ok(Tested::NaiveFailed(failure)),
            }
        }
        let judgement = self.judge.judge_with_slack(runner, &case, slack)?;
        Ok(match judgement.finding {
            Finding::HelperFailed(failure) => Tested::ArbiterFailed(failure),
            Finding::Accepted | Finding::Unanswered => Tested::Survived {
                is_verified: judgement.finding.is_accepted(),
                cpu: cpu + judgement.outcome.measured.cpu,
            },
            _ => Tested::Failed(Box::new(Counterexample { case, judgement })),
        })
    }

    /// Makes its counterexample as small as it can.
    pub fn shrink(
        &self,
        runner: &mut Runner,
        failure: &mut Failure,
        on_progress: OnProgress,
    ) -> Result<Shrunk> {
        let draw = &failure.draw;
        let found = &mut failure.counterexample;
        let recorded = self.generator.record(runner, draw, None)?;
        let is_usable =
            |start: &Generated| !start.choices.is_empty() && start.input == found.case.input;
        let Some(start) = recorded.ok().filter(is_usable) else {
            return Ok(Shrunk::NotAtAll);
        };
        let mut subject = Shrinking {
            tester: self,
            runner,
            draw,
            smallest: found,
            on_progress,
            deadline: Instant::now() + LONGEST_SHRINK,
            error: None,
        };
        shrink::shrink(&mut subject, start);
        if let Some(error) = subject.error {
            return Err(error);
        }
        Ok(if subject.may_go_on() {
            Shrunk::Fully
        } else {
            Shrunk::UntilTimeRanOut
        })
    }

    pub fn confirm(&self, runner: &mut Runner, case: &Case) -> Result<Confirmation> {
        Confirmation::by(|slack| self.judge.judge_with_slack(runner, case, slack))
    }
}

/// One that is still the template solves nothing, and an interactor leaves it nothing to do.
fn has_naive_solution(problem: &Problem) -> Result<bool> {
    let Some(naive) = problem.helper(Helper::Naive)? else {
        return Ok(false);
    };
    let template = problem
        .workspace
        .template("naive.rs")
        .read()
        .unwrap_or_default();
    Ok(naive.main.read()? != template && problem.helper(Helper::Interactor)?.is_none())
}

/// The real programs, as the shrinker sees them. A candidate on which a helper fails is no counterexample.
struct Shrinking<'a> {
    tester: &'a Tester<'a>,
    runner: &'a mut Runner,
    draw: &'a Draw,
    smallest: &'a mut Counterexample,
    on_progress: OnProgress<'a>,
    deadline: Instant,
    /// What has stopped it, such as a full disk.
    error: Option<anyhow::Error>,
}

impl Shrinking<'_> {
    fn unless_error<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.error = Some(error);
                None
            }
        }
    }
}

impl Subject for Shrinking<'_> {
    fn replay(&mut self, choices: &[Choice]) -> Option<Generated> {
        let recorded = self
            .tester
            .generator
            .record(self.runner, self.draw, Some(choices));
        let generated = self.unless_error(recorded)?.ok()?;
        Some(generated).filter(|generated| !is_blank(&generated.input))
    }

    /// Another verdict would be another bug.
    fn fails(&mut self, input: &str) -> bool {
        let tested = self
            .tester
            .test(self.runner, input, Limits::GENEROUS.cpu, SHRINKING_SLACK);
        let Some(Tested::Failed(smaller)) = self.unless_error(tested) else {
            return false;
        };
        if smaller.judgement.finding.verdict() != self.smallest.judgement.finding.verdict() {
            return false;
        }
        (self.on_progress)(Progress::ShrunkTo { bytes: input.len() });
        *self.smallest = *smaller;
        true
    }

    fn may_go_on(&self) -> bool {
        self.error.is_none() && Instant::now() < self.deadline
    }
}

pub(super) fn is_blank(input: &str) -> bool {
    input.trim().is_empty()
}
