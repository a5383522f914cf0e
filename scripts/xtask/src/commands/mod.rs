//! What users run.

pub mod bench;
pub mod bundle;
pub mod check;
mod clipboard;
mod debugger;
pub mod new;
pub mod stress;
mod watch;

use crate::bundle::CompileError;
use crate::problem;
use crate::report::{badge, excerpt};
use crate::verdict::Verdict;
use anyhow::{Context, Result};
use std::path::Path;

/// The exit status. The worst of several wins.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Status {
    Passed,
    Failed,
    Unable,
}

impl Status {
    pub fn explain(error: &anyhow::Error) -> (Self, String) {
        match error.downcast_ref::<CompileError>() {
            Some(error) => (
                Self::Failed,
                format!(
                    "  {}\n{}",
                    badge(Some(Verdict::CE)).trim_end(),
                    excerpt(&error.0, 45, "")
                ),
            ),
            None => (Self::Unable, excerpt(&format!("error: {error:#}"), 45, "")),
        }
    }
}

/// The problem that was named, or else the one whose folder the command was typed in.
fn one_problem(argument: Option<&str>, typed_in: &Path, command: &str) -> Result<problem::Problem> {
    let name = match argument {
        Some(argument) => problem::named(argument, typed_in)?,
        None => problem::containing(typed_in)
            .with_context(|| format!("name a problem: ./scripts/{command}.sh boj9328"))?,
    };
    problem::Problem::load(&name)
}
