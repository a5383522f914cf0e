//! What a checker and an interactor have in common: their first argument, and their exit statuses.

use super::{input_file, Crash, Finding, HelperFailure, HelperFault};
use crate::compile::Program;
use crate::process::{Limits, Outcome, Runner, Spec};
use anyhow::Result;

/// It names the test's input. A `common::Scanner` that cannot read that file exits with a status of its own.
const INPUT_VARIABLE: &str = "BOJ_TEST_INPUT";
const MALFORMED_INPUT: i32 = 65;

pub fn spec(runner: &Runner, helper: &Program, limits: Limits, input: &str) -> Result<Spec> {
    let file = input_file(runner, input)?;
    let mut spec = Spec::new(&helper.executable, limits).with_path_argument(&file);
    spec.environment
        .push((INPUT_VARIABLE.into(), spec.arguments[0].clone()));
    Ok(spec)
}

pub fn finding(helper: &Program, outcome: &Outcome) -> Finding {
    let said = String::from_utf8_lossy(&outcome.stdout).into_owned() + &outcome.stderr;
    let fault = match Crash::of(outcome, u64::MAX) {
        None => return Finding::Accepted,
        Some(Crash::Status(MALFORMED_INPUT)) => HelperFault::BadInput,
        Some(Crash::Status(_)) => {
            return Finding::Rejected {
                by: helper.bundled.origin.clone(),
                said: helper.bundled.lines.translate(&said),
            }
        }
        Some(crash) => HelperFault::Crash(crash),
    };
    Finding::HelperFailed(HelperFailure::new(helper, fault, &said))
}
