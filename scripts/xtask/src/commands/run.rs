//! `run.sh`

use super::{give_up, one_problem, unexpected, Status};
use crate::compile::{Builder, Checks, Recipe};
use crate::judge::{self, Uncompilable};
use crate::process::Runner;
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::Result;
use lexopt::prelude::*;
use std::io::stderr;

pub const HELP: &str = "\
Runs the judge's build on standard input, typed or piped. Time and memory go to standard error

Usage: ./scripts/run.sh PROBLEM [--debug]

  PROBLEM  boj9328, 9328 or its folder. Inside that folder it may be left out
  --debug  Use the build with overflow checks and common::debug!
";

pub fn run(workspace: &Workspace, mut parser: lexopt::Parser) -> Result<Status> {
    let mut name: Option<String> = None;
    let mut checks = Checks::default();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("debug") => checks = Checks::DEBUG,
            Value(value) if name.is_none() => name = Some(value.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    let builder = Builder::new(workspace);
    let problem = one_problem(workspace, name.as_deref(), "run")?;
    let mut runner = Runner::start(workspace)?;
    let program = match builder.program(&Recipe::submission(&problem, checks), &runner.scratch)? {
        Ok(program) => program,
        Err(error) => return Ok(give_up(workspace, &Uncompilable::Solution(error))),
    };

    let is_debug = checks == Checks::DEBUG;
    let show_stderr = |lines: &str| eprint!("{}", program.bundled.lines.translate(lines));
    let judgement = judge::run_live(
        &mut runner,
        &program,
        &problem.settings,
        is_debug,
        show_stderr,
    )?;
    eprint!(
        "{}",
        Report::new(workspace, &stderr()).live_run(&judgement, &problem.settings, is_debug)
    );
    Ok(if judgement.finding.is_failure() {
        Status::Failed
    } else {
        Status::Passed
    })
}
