//! Runs a solution on the command's own input and output.

use super::panic::{Panic, BACKTRACE_HEADING};
use super::{limits, solutions_call, unless_it_wrote_to_stderr, Crash, Finding, Judgement};
use crate::compile::{Checks, Program};
use crate::problem::Problem;
use crate::process::{Ending, Input, Limits, Outcome, Output, Runner, Spec};
use anyhow::Result;
use std::time::Duration;

/// It may run on past the limits, to show by how much it misses.
const TIME_SLACK: u32 = 5;
const MEMORY_SLACK: u64 = 4;
/// What an unoptimised build may take, in multiples of the time limit.
const DEBUG_TIME_SLACK: u32 = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum LiveBuild {
    Judges,
    /// It is not held to the problem's limits, and may write to standard error.
    Debug,
}

impl LiveBuild {
    /// The input cannot be read twice, so the one debug run must also give a backtrace.
    pub fn checks(self) -> Checks {
        match self {
            Self::Judges => Checks::default(),
            Self::Debug => Checks::DEBUG,
        }
    }
}

pub struct LiveRun {
    pub build: LiveBuild,
    pub judgement: Judgement,
    /// The solution's line that led to a panic in other code.
    pub panic_caller: Option<String>,
}

/// `show` gets the program's standard error as it comes, in the terms of the user's own files.
pub fn run_live(
    runner: &mut Runner,
    problem: &Problem,
    program: &Program,
    build: LiveBuild,
    show: fn(&str),
) -> Result<LiveRun> {
    let judges = limits(&problem.settings, 1.0);
    let translate = |text: &str| program.bundled.lines.translate(text);
    let mut is_in_backtrace = false;
    let mut outcome = runner.run_live(&spec(program, judges, build), |lines| {
        if !is_in_backtrace {
            let heading = lines.find(BACKTRACE_HEADING);
            is_in_backtrace = heading.is_some();
            show(&translate(&lines[..heading.unwrap_or(lines.len())]));
        }
    })?;

    let panic_caller = Panic::find(&outcome.stderr).and_then(|panic| {
        let frames: Vec<String> = panic.frames.into_iter().map(translate).collect();
        solutions_call(problem, &translate(panic.place), &frames)
    });
    if build == LiveBuild::Judges {
        hold_to(judges, &mut outcome);
    }
    let finding = match (Crash::of(&outcome, u64::MAX), build) {
        (Some(crash), _) => Finding::Crash(crash),
        (None, LiveBuild::Judges) => unless_it_wrote_to_stderr(Finding::Unanswered, &outcome),
        (None, LiveBuild::Debug) => Finding::Unanswered,
    };
    Ok(LiveRun {
        build,
        judgement: Judgement { finding, outcome },
        panic_caller,
    })
}

fn spec(program: &Program, judges: Limits, build: LiveBuild) -> Spec {
    let limits = Limits {
        cpu: TIME_SLACK * judges.cpu,
        asleep: Duration::MAX, // someone may be typing
        memory_bytes: MEMORY_SLACK * judges.memory_bytes,
        file_bytes: u64::MAX,
        ..judges
    };
    let mut spec = Spec::new(&program.executable, limits);
    spec.input = Input::Inherited;
    spec.output = Output::Inherited;
    if build == LiveBuild::Debug {
        spec.limits.cpu = DEBUG_TIME_SLACK * judges.cpu;
        spec.limits.stack_bytes = limits.memory_bytes;
        spec.ask_for_backtraces();
    }
    spec
}

fn hold_to(limits: Limits, outcome: &mut Outcome) {
    let measured = &mut outcome.measured;
    if measured.peak_bytes > limits.memory_bytes {
        measured.ending = Ending::OverMemory;
    } else if measured.cpu > limits.cpu {
        measured.ending = Ending::OverTime;
    }
}
