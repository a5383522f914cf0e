//! What users run. Each command reads its arguments, composes the steps and prints the report.

pub mod bundle;
pub mod check;
pub mod new;
pub mod run;
pub mod stress;

use crate::judge::Uncompilable;
use crate::problem::{find, Problem};
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::{anyhow, Context, Result};
use lexopt::Arg;
use std::io::stderr;

/// The exit status. The worst of several wins.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Status {
    Passed,
    /// A solution failed.
    Failed,
    /// The command could not do its job.
    Unable,
}

/// The problem that was named, or else the one whose folder the command was typed in.
fn one_problem<'a>(
    workspace: &'a Workspace,
    argument: Option<&str>,
    command: &str,
) -> Result<Problem<'a>> {
    let id = match argument {
        Some(argument) => find::named(workspace, argument)?,
        None => find::containing(workspace, workspace.typed_in())?
            .with_context(|| format!("name a problem: {} PROBLEM", workspace.script(command)))?,
    };
    Problem::load(workspace, &id)
}

/// Ends a command whose standard output is not for reports.
fn give_up(workspace: &Workspace, failure: &Uncompilable) -> Status {
    eprint!(
        "{}",
        Report::new(workspace, &stderr()).uncompilable(failure)
    );
    match failure {
        Uncompilable::Solution(_) => Status::Failed,
        Uncompilable::Helper(..) => Status::Unable,
    }
}

fn unexpected(argument: Arg) -> anyhow::Error {
    anyhow!("{}. For the usage, add --help", argument.unexpected())
}
