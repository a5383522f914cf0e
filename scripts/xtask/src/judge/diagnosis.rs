//! Runs a failing case again in other ways, to show what the judge's build hides.

use super::panic::{without_panic_noise, Panic};
use super::ruling::Ruling;
use super::{
    input_file, interactor, limits, solutions_call, Arbiter, Case, Crash, Finding, Judge, Judgement,
};
use crate::bundle::FILE_NAME;
use crate::compile::{BuildError, Builder, Checks, Program, Recipe};
use crate::process::{Limits, Output, Runner, Spec, Transcript, MEGABYTE};
use anyhow::Result;
use std::collections::hash_map::{Entry, HashMap};
use std::time::{Duration, Instant};
use xtask_text::without_final_blank_lines;

/// A solution that draws random numbers may need several dialogues to fail again.
const LONGEST_REPLAY: Duration = Duration::from_secs(2);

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
    /// It ends with each side waiting for the other.
    Stuck(Transcript),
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

/// Its builds of the solution are made when first needed.
pub struct Debugger<'a> {
    builder: &'a Builder<'a>,
    judge: &'a Judge<'a>,
    builds: HashMap<Checks, Result<Program, BuildError>>,
}

/// What a run wrote to standard error, in the terms of the user's own files.
#[derive(Default)]
struct Rerun {
    stderr: String,
    before_panic: String,
    overflow: Option<Overflow>,
    overflow_is_in_std: bool,
    frames: Vec<String>,
}

impl<'a> Debugger<'a> {
    pub fn new(builder: &'a Builder, judge: &'a Judge) -> Self {
        Self {
            builder,
            judge,
            builds: HashMap::new(),
        }
    }

    pub fn diagnose(
        &mut self,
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
        if matches!(finding, Finding::Crash(Crash::Panic)) {
            diagnosis.panic_caller = self.panic_caller(runner, case, &judgement.outcome.stderr)?;
        }
        let would_be_slow = finding.is_over_a_limit() || matches!(finding, Finding::Deadlock);
        if self.has_debug_code() || !would_be_slow {
            self.add_debug_run(runner, case, judgement, &mut diagnosis)?;
        }
        Ok(diagnosis)
    }

    /// The first integer overflow on this input.
    pub fn overflow(&mut self, runner: &mut Runner, input: &str) -> Result<Option<Overflow>> {
        let checks = Checks {
            overflow: true,
            ..Checks::default()
        };
        let rerun = self.rerun(runner, input, checks)?;
        self.trace_overflow(runner, input, checks, rerun)
    }

    fn has_debug_code(&self) -> bool {
        self.judge
            .submission
            .bundled
            .text
            .contains("debug_assertions")
    }

    fn add_debug_run(
        &mut self,
        runner: &mut Runner,
        case: &Case,
        judgement: &Judgement,
        diagnosis: &mut Diagnosis,
    ) -> Result<()> {
        if let Err(error) = self.build(runner, Checks::DEBUG)? {
            diagnosis.debug_build_error = Some(error.to_string());
            return Ok(());
        }
        let checked = self.rerun(runner, &case.input, Checks::DEBUG)?;
        let debug_output = self.whole_debug_output(runner, &case.input, &checked)?;
        let already_shown = without_panic_noise(&judgement.outcome.stderr);
        if !already_shown.starts_with(&without_panic_noise(&debug_output)) {
            diagnosis.debug_output = debug_output;
        }
        diagnosis.overflow = self.trace_overflow(runner, &case.input, Checks::DEBUG, checked)?;
        Ok(())
    }

    /// What the debug build writes to standard error, short of an overflow's panic.
    fn whole_debug_output(
        &mut self,
        runner: &mut Runner,
        input: &str,
        checked: &Rerun,
    ) -> Result<String> {
        if checked.overflow.is_none() {
            return Ok(checked.stderr.clone());
        }
        if !self.has_debug_code() {
            return Ok(checked.before_panic.clone());
        }
        // The overflow stopped that run, and `debug!` may have had more to say.
        let wrapping = Checks {
            overflow: false,
            ..Checks::DEBUG
        };
        Ok(self.rerun(runner, input, wrapping)?.stderr)
    }

    /// Finds the user's lines behind an overflow that is not in the solution itself.
    fn trace_overflow(
        &mut self,
        runner: &mut Runner,
        input: &str,
        checks: Checks,
        rerun: Rerun,
    ) -> Result<Option<Overflow>> {
        let Some(mut overflow) = rerun.overflow else {
            return Ok(None);
        };
        if self.is_in_solution(&overflow.place) {
            return Ok(Some(overflow));
        }
        let frames = self.backtrace(runner, input, checks)?;
        if let Some(innermost) = frames.first().filter(|_| rerun.overflow_is_in_std) {
            overflow.place.clone_from(innermost);
        }
        if !self.is_in_solution(&overflow.place) {
            overflow.caller = solutions_call(self.judge.problem, frames);
        }
        Ok(Some(overflow))
    }

    fn panic_caller(
        &mut self,
        runner: &mut Runner,
        case: &Case,
        stderr: &str,
    ) -> Result<Option<String>> {
        if Panic::find(stderr).map_or(true, |panic| self.is_in_solution(panic.place)) {
            return Ok(None);
        }
        let frames = self.backtrace(runner, &case.input, Checks::default())?;
        Ok(solutions_call(self.judge.problem, frames))
    }

    fn backtrace(
        &mut self,
        runner: &mut Runner,
        input: &str,
        checks: Checks,
    ) -> Result<Vec<String>> {
        let checks = Checks {
            backtraces: true,
            ..checks
        };
        Ok(self.rerun(runner, input, checks)?.frames)
    }

    fn is_in_solution(&self, place: &str) -> bool {
        super::is_in_solution(self.judge.problem, place)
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
            let ruling = Ruling::of(&conversation.interactor);
            if interactor::finding(&conversation, ruling, program).verdict() == expected {
                return Ok(Some(match judged {
                    Finding::Deadlock => Replay::Stuck(conversation.transcript),
                    _ => Replay::Recorded(conversation.transcript),
                }));
            }
        }
        Ok(Some(Replay::DidNotRecur))
    }

    fn build(&mut self, runner: &Runner, checks: Checks) -> Result<&Result<Program, BuildError>> {
        Ok(match self.builds.entry(checks) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(place) => {
                let recipe = Recipe::submission(self.judge.problem, checks);
                place.insert(self.builder.program(&recipe, &runner.scratch)?)
            }
        })
    }

    fn rerun(&mut self, runner: &mut Runner, input: &str, checks: Checks) -> Result<Rerun> {
        let judge = self.judge;
        let Ok(program) = self.build(runner, checks)? else {
            return Ok(Rerun::default());
        };
        let slowdown = if checks.backtraces { 20 } else { 3 };
        let limits = Limits {
            file_bytes: 16 * MEGABYTE,
            ..Limits::GENEROUS.with_time(slowdown * judge.problem.settings.time_limit())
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
        Ok(Rerun::read(&outcome.stderr, program))
    }
}

impl Rerun {
    fn read(stderr: &str, program: &Program) -> Self {
        let translate = |text: &str| program.bundled.lines.translate(text);
        let mut rerun = Self {
            stderr: translate(stderr),
            ..Self::default()
        };
        let Some(panic) = Panic::find(stderr) else {
            return rerun;
        };
        rerun.before_panic = translate(panic.earlier);
        rerun.frames = panic.frames.iter().map(|frame| translate(frame)).collect();
        if panic.is_wrapping() {
            rerun.overflow_is_in_std = !panic.place.starts_with(FILE_NAME);
            rerun.overflow = Some(Overflow {
                message: panic.message.to_owned(),
                place: translate(panic.place),
                caller: None,
            });
        }
        rerun
    }
}
