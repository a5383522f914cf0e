//! `bundle.sh`

use super::{clipboard, one_problem, Status};
use crate::compile::{build, Role};
use crate::run::Runner;
use anyhow::Result;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// boj9328, 9328 or boj9328/. Inside a problem's folder it may be left out
    problem: Option<String>,
    /// Put the submission on the clipboard instead
    #[arg(long)]
    copy: bool,
}

pub fn run(arguments: &Arguments, typed_in: &Path) -> Result<Status> {
    let problem = one_problem(arguments.problem.as_deref(), typed_in, "bundle")?;
    let submission = build(&problem, Role::Submission, &Runner::start()?.scratch)?;
    if arguments.copy {
        clipboard::copy(&submission)?;
    } else {
        print!("{}", submission.text);
    }
    Ok(Status::Passed)
}
