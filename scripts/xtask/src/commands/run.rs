//! `run.sh`

use super::{give_up, one_problem, unexpected, Status};
use crate::compile::{Builder, Recipe};
use crate::judge::{run_live, LiveBuild, Uncompilable};
use crate::process::Runner;
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::Result;
use lexopt::prelude::*;
use std::io::stderr;

pub const HELP: &str = "\
Runs a solution on what you type or pipe in, and then shows its time and memory on standard error.

Usage: ./scripts/run.sh PROBLEM [--debug]

  PROBLEM  A name such as boj9328 or 9328, or the problem's folder. You can leave it out there.
  --debug  Use a debug build, which stops at an integer overflow and prints common::debug! lines.
";

pub fn run(workspace: &Workspace, mut parser: lexopt::Parser) -> Result<Status> {
    let mut name: Option<String> = None;
    let mut build = LiveBuild::Judges;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("debug") => build = LiveBuild::Debug,
            Value(value) if name.is_none() => name = Some(value.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    let builder = Builder::new(workspace);
    let problem = one_problem(workspace, name.as_deref(), "run")?;
    let mut runner = Runner::start_live(workspace)?;
    let program = match builder.program(
        &Recipe::submission(&problem, build.checks()),
        &runner.scratch,
    )? {
        Ok(program) => program,
        Err(error) => return Ok(give_up(workspace, &Uncompilable::Solution(error))),
    };

    let run = run_live(&mut runner, &problem, &program, build, |lines| {
        eprint!("{lines}")
    })?;
    eprint!(
        "{}",
        Report::new(workspace, &stderr()).live_run(&run, &problem.settings)
    );
    Ok(if run.judgement.finding.is_failure() {
        Status::Failed
    } else {
        Status::Passed
    })
}
