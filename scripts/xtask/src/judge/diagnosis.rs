//! Runs a failing case again in other ways, to show what the judge's build hides.

use super::panic::{without_panic_noise, Panic, BACKTRACE_HEADING};
use super::{
    input_file, interactor, is_in_solution, limits, solutions_call, Arbiter, Case, Finding, Judge,
    Judgement, Verdict,
};
use crate::bundle::FILE_NAME;
use crate::compile::{BuildError, Builder, Checks, Program, Recipe};
use crate::problem::Problem;
use crate::process::{Limits, Output, Runner, Spec, Transcript, MEGABYTE};
use anyhow::Result;
use std::time::{Duration, Instant};
use xtask_text::without_final_blank_lines;

/// A solution that draws random numbers may need several dialogues to fail again.
const LONGEST_REPLAY: Duration = Duration::from_secs(2);
/// What a build with checks may take, in multiples of the time limit.
const OPTIMISED_SLACK: u32 = 3;
const UNOPTIMISED_SLACK: u32 = 20;

#[derive(Default)]
pub struct Diagnosis {
    pub replay: Option<Replay>,
    pub passes_without_final_blank_lines: bool,
    /// What it wrote to standard error with debug assertions on, unless that is nothing new.
    pub debug_output: String,
    pub debug_build_error: Option<String>,
    pub overflow: Option<Overflow>,
    /// The solution's line that led to a panic in other code.
    pub panic_caller: Option<String>,
}

pub enum Replay {
    Recorded(Transcript),
    /// No recorded dialogue failed as the judged one did.
    DidNotRecur,
}

#[derive(Clone, PartialEq)]
pub struct Overflow {
    pub message: String,
    /// The innermost line that is the user's, in the solution or in a library.
    pub place: String,
    /// The solution's line, if `place` is in a library.
    pub caller: Option<String>,
}

/// Its builds of the solution are made when first needed, and then come from the cache.
pub struct Debugger<'a> {
    builder: &'a Builder<'a>,
    judge: &'a Judge<'a>,
}

/// A run of another build, in the terms of the user's own files.
#[derive(Default)]
struct Rerun {
    stderr: String,
    panic_place: Option<String>,
    /// The solution's line that led to the panic, if that was in other code.
    panic_caller: Option<String>,
    overflow: Option<Overflow>,
}

impl<'a> Debugger<'a> {
    pub fn new(builder: &'a Builder, judge: &'a Judge) -> Self {
        Self { builder, judge }
    }

    pub fn diagnose(
        &self,
        runner: &mut Runner,
        case: &Case,
        judgement: &Judgement,
    ) -> Result<Diagnosis> {
        let mut diagnosis = Diagnosis::default();
        let finding = &judgement.finding;
        if matches!(finding, Finding::Accepted | Finding::HelperFailed(_)) {
            return Ok(diagnosis);
        }
        diagnosis.replay = self.replay(runner, case, finding)?;
        diagnosis.passes_without_final_blank_lines =
            finding.is_failure() && self.passes_shortened(runner, case)?;
        let would_be_slow = matches!(finding.verdict(), Some(Verdict::TLE | Verdict::MLE));
        if self.has_debug_code() || !would_be_slow {
            self.add_debug_run(runner, case, judgement, &mut diagnosis)?;
        }
        Ok(diagnosis)
    }

    /// The first integer overflow on an input that the judge's build gets through.
    pub fn overflow(&self, runner: &mut Runner, input: &str) -> Result<Option<Overflow>> {
        let mut checks = Checks {
            overflow: true,
            ..Checks::default()
        };
        let found = self.rerun(runner, input, checks, OPTIMISED_SLACK)?.overflow;
        match &found {
            Some(overflow) if !is_in_solution(self.judge.problem, &overflow.place) => {
                checks.backtraces = true;
                Ok(self
                    .rerun(runner, input, checks, UNOPTIMISED_SLACK)?
                    .overflow
                    .or(found))
            }
            _ => Ok(found),
        }
    }

    fn has_debug_code(&self) -> bool {
        self.judge
            .submission
            .bundled
            .text
            .contains("debug_assertions")
    }

    /// One debug build shows everything, unless an overflow stops it before it has shown the rest.
    fn add_debug_run(
        &self,
        runner: &mut Runner,
        case: &Case,
        judgement: &Judgement,
        diagnosis: &mut Diagnosis,
    ) -> Result<()> {
        if let Err(error) = self.build(runner, Checks::DEBUG)? {
            diagnosis.debug_build_error = Some(error.to_string());
            return Ok(());
        }
        let judged_stderr = &judgement.outcome.stderr;
        let judged_panic = Panic::find(judged_stderr).map(|panic| panic.place);
        let slack = match judgement.finding.verdict() {
            // It may never end.
            Some(Verdict::TLE | Verdict::MLE | Verdict::OLE) => 1,
            _ => UNOPTIMISED_SLACK,
        };
        let mut rerun = self.rerun(runner, &case.input, Checks::DEBUG, slack)?;

        // Where the judge's build panics too, as in `strict_add` or `MIN / -1`, nothing wraps.
        if rerun.overflow.is_some() && rerun.panic_place.as_deref() != judged_panic {
            diagnosis.overflow = rerun.overflow.take();
            rerun.stderr.clear();
            let lacks_a_caller =
                judged_panic.is_some_and(|place| !is_in_solution(self.judge.problem, place));
            if self.has_debug_code() || lacks_a_caller {
                let wrapping = Checks {
                    overflow: false,
                    ..Checks::DEBUG
                };
                rerun = self.rerun(runner, &case.input, wrapping, slack)?;
            }
        }
        if rerun.panic_place.as_deref() == judged_panic {
            diagnosis.panic_caller = rerun.panic_caller;
        }
        if !without_panic_noise(judged_stderr).starts_with(&without_panic_noise(&rerun.stderr)) {
            diagnosis.debug_output = rerun.stderr;
        }
        Ok(())
    }

    /// Blank lines at the end of an input may be data, or an editor's doing.
    fn passes_shortened(&self, runner: &mut Runner, case: &Case) -> Result<bool> {
        let shorter = without_final_blank_lines(&case.input);
        if shorter.is_empty() || shorter.len() == case.input.len() {
            return Ok(false);
        }
        let shortened = Case {
            input: shorter.to_owned(),
            answer: case.answer.clone(),
        };
        Ok(self.judge.judge(runner, &shortened)?.finding.is_accepted())
    }

    /// A dialogue is judged through bare pipes, for a fair time. Seeing it takes another run.
    fn replay(&self, runner: &mut Runner, case: &Case, judged: &Finding) -> Result<Option<Replay>> {
        let Arbiter::Interactor(program) = &self.judge.arbiter else {
            return Ok(None);
        };
        let expected = match judged {
            Finding::WroteToStderr => Finding::Accepted.verdict(),
            _ => judged.verdict(),
        };
        // Recording costs the solution time too, so only one that ran out of it keeps its limit.
        let slack = if judged.is_over_a_limit() { 1.0 } else { 3.0 };
        let solution = Spec::new(
            &self.judge.submission.executable,
            limits(&self.judge.problem.settings, slack),
        );
        let started = Instant::now();
        while started.elapsed() < LONGEST_REPLAY {
            let mut dialogue =
                interactor::dialogue(runner, program, solution.clone(), &case.input)?;
            dialogue.is_recorded = true;
            let conversation = runner.converse(dialogue)?;
            if interactor::finding(&conversation, program).verdict() == expected {
                return Ok(Some(Replay::Recorded(conversation.transcript)));
            }
        }
        Ok(Some(Replay::DidNotRecur))
    }

    fn build(&self, runner: &Runner, checks: Checks) -> Result<Result<Program, BuildError>> {
        let recipe = Recipe::submission(self.judge.problem, checks);
        self.builder.program(&recipe, &runner.scratch)
    }

    fn rerun(&self, runner: &mut Runner, input: &str, checks: Checks, slack: u32) -> Result<Rerun> {
        let judge = self.judge;
        let Ok(program) = self.build(runner, checks)? else {
            return Ok(Rerun::default());
        };
        let limits = Limits {
            file_bytes: 16 * MEGABYTE,
            ..Limits::GENEROUS.with_time(slack * judge.problem.settings.time_limit())
        };
        let mut spec = Spec::new(&program.executable, limits);
        spec.output = Output::Discarded;
        if checks.backtraces {
            spec.ask_for_backtraces();
        }
        let outcome = match &judge.arbiter {
            Arbiter::Interactor(other) => {
                runner
                    .converse(interactor::dialogue(runner, other, spec, input)?)?
                    .solution
            }
            Arbiter::Answer | Arbiter::Checker(_) => {
                runner.run(&spec.reading(&input_file(runner, input)?))?
            }
        };
        Ok(Rerun::read(&outcome.stderr, &program, judge.problem))
    }
}

impl Rerun {
    fn read(stderr: &str, program: &Program, problem: &Problem) -> Self {
        let translate = |text: &str| program.bundled.lines.translate(text);
        let before_backtrace = stderr.split(BACKTRACE_HEADING).next().unwrap_or_default();
        let Some(panic) = Panic::find(stderr) else {
            return Self {
                stderr: translate(stderr),
                ..Self::default()
            };
        };
        let frames: Vec<String> = panic.frames.iter().map(|frame| translate(frame)).collect();
        let caller_of = |place: &str| solutions_call(problem, place, &frames);
        let place = translate(panic.place);
        let users_place = match frames.first() {
            Some(innermost) if !panic.place.starts_with(FILE_NAME) => innermost,
            _ => &place,
        };
        Self {
            stderr: translate(before_backtrace),
            panic_caller: caller_of(&place),
            overflow: panic.is_overflow().then(|| Overflow {
                message: panic.message.to_owned(),
                place: users_place.clone(),
                caller: caller_of(users_place),
            }),
            panic_place: Some(place),
        }
    }
}
