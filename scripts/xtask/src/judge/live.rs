//! Runs a solution on the command's own input and output.

use super::{finding_without_answer, limits, Finding, Judgement};
use crate::compile::Program;
use crate::problem::Settings;
use crate::process::{Ending, Input, Limits, Output, Runner, Spec};
use anyhow::Result;
use std::time::Duration;

/// It may run on past the time limit, to show by how much it misses.
const TIME_SLACK: u32 = 5;
const MEMORY_SLACK: u64 = 4;

/// A debug build is not held to the problem's limits, and may write to standard error.
pub fn run_live(
    runner: &mut Runner,
    program: &Program,
    settings: &Settings,
    is_debug: bool,
    show_stderr: impl Fn(&str),
) -> Result<Judgement> {
    let judges = limits(settings, 1.0);
    let mut spec = Spec::new(
        &program.executable,
        Limits {
            cpu: TIME_SLACK * judges.cpu,
            asleep: Duration::MAX, // someone may be typing
            memory_bytes: MEMORY_SLACK * judges.memory_bytes,
            file_bytes: u64::MAX,
            ..judges
        },
    );
    spec.input = Input::Inherited;
    spec.output = Output::Inherited;
    let mut outcome = runner.run_live(&spec, show_stderr)?;

    let measured = &mut outcome.measured;
    if !is_debug && measured.peak_bytes > judges.memory_bytes {
        measured.ending = Ending::OverMemory;
    } else if !is_debug && measured.cpu > judges.cpu {
        measured.ending = Ending::OverTime;
    }
    let finding = match finding_without_answer(&outcome) {
        Finding::WroteToStderr if is_debug => Finding::Unanswered,
        finding => finding,
    };
    Ok(Judgement { finding, outcome })
}
