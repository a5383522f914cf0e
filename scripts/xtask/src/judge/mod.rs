//! Runs a submission on one input, and says what the judge would. It prints nothing.

mod checker;
mod diagnosis;
mod finding;
mod interactor;
mod live;
mod panic;
mod ruling;

pub use diagnosis::{Debugger, Diagnosis, Overflow, Replay};
pub use finding::{Crash, Finding, HelperFailure, HelperFault, Verdict};
pub use live::{run_live, LiveBuild, LiveRun};
pub use panic::without_panic_noise;

use crate::compile::{BuildError, Builder, Checks, Program, Recipe};
use crate::problem::samples::Sample;
use crate::problem::{Helper, Problem, Settings};
use crate::process::{Limits, Outcome, Runner, Spec, MEGABYTE};
use crate::workspace::Location;
use anyhow::{bail, ensure, Result};
use std::path::{Path, PathBuf};
use xtask_text::{compare, Comparison};

/// An input, and its answer if that is known.
#[derive(Clone)]
pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

pub struct Judgement {
    pub finding: Finding,
    /// The solution's. Its messages point to the user's own files.
    pub outcome: Outcome,
}

/// What decides whether a solution is right.
pub enum Arbiter {
    Answer,
    Checker(Program),
    Interactor(Program),
}

pub enum Uncompilable {
    Solution(BuildError),
    /// That is the command's error, not a CE.
    Helper(Location, BuildError),
}

pub struct Judge<'a> {
    pub problem: &'a Problem<'a>,
    pub submission: Program,
    pub arbiter: Arbiter,
}

/// `None` if the problem has no such helper.
pub fn build_helper(
    builder: &Builder,
    problem: &Problem,
    helper: Helper,
    scratch: &Path,
) -> Result<Result<Option<Program>, Uncompilable>> {
    let Some(recipe) = Recipe::helper(problem, helper)? else {
        return Ok(Ok(None));
    };
    let program = builder.program(&recipe, scratch)?;
    Ok(program
        .map(Some)
        .map_err(|error| Uncompilable::Helper(recipe.source.main, error)))
}

/// The problem's limits on time and memory, multiplied by `slack`.
fn limits(settings: &Settings, slack: f64) -> Limits {
    let memory_bytes = (settings.memory_limit_bytes() as f64 * slack) as u64;
    let limits = Limits {
        memory_bytes,
        stack_bytes: memory_bytes, // as on the judge
        exact_memory: true,
        ..Limits::GENEROUS
    };
    limits.with_time(settings.time_limit().mul_f64(slack))
}

/// `place` is a file and a line, after translation.
fn is_in_solution(problem: &Problem, place: &str) -> bool {
    place.starts_with(&format!("{}/", problem.folder()))
}

/// The innermost of a backtrace's frames that is the solution's own, unless `place` already is.
fn solutions_call(problem: &Problem, place: &str, frames: &[String]) -> Option<String> {
    if is_in_solution(problem, place) {
        return None;
    }
    frames
        .iter()
        .find(|frame| is_in_solution(problem, frame))
        .cloned()
}

fn unless_it_wrote_to_stderr(finding: Finding, outcome: &Outcome) -> Finding {
    match finding {
        Finding::Accepted | Finding::Unanswered if !outcome.stderr.is_empty() => {
            Finding::WroteToStderr
        }
        finding => finding,
    }
}

impl<'a> Judge<'a> {
    /// Builds the submission and its arbiter, and links them into `scratch`.
    pub fn new(
        builder: &Builder,
        problem: &'a Problem,
        scratch: &Path,
    ) -> Result<Result<Self, Uncompilable>> {
        let submission =
            match builder.program(&Recipe::submission(problem, Checks::default()), scratch)? {
                Ok(program) => program,
                Err(error) => return Ok(Err(Uncompilable::Solution(error))),
            };
        let checker = build_helper(builder, problem, Helper::Checker, scratch)?;
        let interactor = build_helper(builder, problem, Helper::Interactor, scratch)?;
        let arbiter = match (checker, interactor) {
            (Err(error), _) | (_, Err(error)) => return Ok(Err(error)),
            (Ok(None), Ok(None)) => Arbiter::Answer,
            (Ok(Some(checker)), Ok(None)) => Arbiter::Checker(checker),
            (Ok(None), Ok(Some(interactor))) => Arbiter::Interactor(interactor),
            (Ok(Some(_)), Ok(Some(_))) => bail!("use either checker.rs or interactor.rs, not both"),
        };
        ensure!(
            problem.settings.tolerance().is_none() || matches!(arbiter, Arbiter::Answer),
            "a tolerance has no effect beside a checker.rs or an interactor.rs. Remove one of them"
        );
        Ok(Ok(Self {
            problem,
            submission,
            arbiter,
        }))
    }

    pub fn has_interactor(&self) -> bool {
        matches!(self.arbiter, Arbiter::Interactor(_))
    }

    pub fn lacks_its_interactor(&self) -> bool {
        self.problem.settings.interactive && !self.has_interactor()
    }

    pub fn case_of(&self, sample: &Sample) -> Result<Case> {
        Ok(Case {
            input: sample.input()?,
            answer: if self.has_interactor() {
                None
            } else {
                sample.answer()?
            },
        })
    }

    pub fn judge(&self, runner: &mut Runner, case: &Case) -> Result<Judgement> {
        self.judge_with_slack(runner, case, 1.0)
    }

    /// With the limits on time and memory multiplied by `slack`.
    pub fn judge_with_slack(
        &self,
        runner: &mut Runner,
        case: &Case,
        slack: f64,
    ) -> Result<Judgement> {
        self.judge_by(&self.arbiter, runner, case, slack)
    }

    /// With another arbiter than the problem's own.
    pub fn judge_by(
        &self,
        arbiter: &Arbiter,
        runner: &mut Runner,
        case: &Case,
        slack: f64,
    ) -> Result<Judgement> {
        let limits = limits(&self.problem.settings, slack);
        let solution = Spec::new(&self.submission.executable, limits);
        let Judgement {
            finding,
            mut outcome,
        } = match arbiter {
            Arbiter::Interactor(program) => {
                interactor::judge(runner, program, solution, &case.input)?
            }
            Arbiter::Checker(program) => {
                self.judge_output(runner, solution, Some(program), case)?
            }
            Arbiter::Answer => self.judge_output(runner, solution, None, case)?,
        };
        let finding = unless_it_wrote_to_stderr(finding, &outcome);
        outcome.stderr = self.submission.bundled.lines.translate(&outcome.stderr);
        Ok(Judgement { finding, outcome })
    }

    fn judge_output(
        &self,
        runner: &mut Runner,
        mut solution: Spec,
        checker: Option<&Program>,
        case: &Case,
    ) -> Result<Judgement> {
        let output_limit = self.output_limit(case);
        solution.limits.file_bytes = MEGABYTE.max(output_limit + 1);
        let input = input_file(runner, &case.input)?;
        let outcome = runner.run(&solution.reading(&input))?;
        let finding = match (Crash::of(&outcome, output_limit), checker, &case.answer) {
            (Some(crash), _, _) => Finding::Crash(crash),
            (None, Some(program), _) => checker::judge(runner, program, case, &outcome.stdout)?,
            (None, None, Some(answer)) => self.compare(&outcome.stdout, answer),
            (None, None, None) => Finding::Unanswered,
        };
        Ok(Judgement { finding, outcome })
    }

    /// Twice the answer, but with a floor, so that a wrong number is WA.
    fn output_limit(&self, case: &Case) -> u64 {
        let Some(answer) = &case.answer else {
            return Limits::GENEROUS.file_bytes;
        };
        let may_have_another_form = self.problem.settings.tolerance().is_some()
            || matches!(self.arbiter, Arbiter::Checker(_));
        let floor = if may_have_another_form {
            MEGABYTE
        } else {
            4096
        };
        floor.max(2 * answer.len() as u64)
    }

    fn compare(&self, output: &[u8], answer: &str) -> Finding {
        match compare(output, answer.as_bytes(), self.problem.settings.tolerance()) {
            Comparison::Same => Finding::Accepted,
            Comparison::OtherWhitespace(differences) => Finding::WrongWhitespace(differences),
            Comparison::OtherTokens(differences, lead) => Finding::WrongTokens(differences, lead),
        }
    }
}

pub fn input_file(runner: &Runner, input: &str) -> Result<PathBuf> {
    runner.file("input.txt", input.as_bytes())
}
