//! Reads what a checker or an interactor has ruled, from its exit status and its words.

use super::{Crash, Finding, HelperFailure, HelperFault, INPUT_FILE};
use crate::compile::Program;
use crate::process::Outcome;

/// How a scanner that does not know its file's name starts a message.
const UNNAMED: &str = "input line ";

pub struct Ruling {
    /// `None` if it accepted.
    crash: Option<Crash>,
    pub said: String,
}

impl Ruling {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            crash: Crash::of(outcome, u64::MAX),
            said: String::from_utf8_lossy(&outcome.stdout).into_owned() + &outcome.stderr,
        }
    }

    pub fn accepts(&self) -> bool {
        self.crash.is_none()
    }

    /// The line number and the rest of the message, if a scanner with no file name has failed.
    pub fn unnamed_failure(&self) -> Option<(usize, &str)> {
        let message = self.said.lines().last()?.strip_prefix(UNNAMED)?;
        let (line, cause) = message.split_once(':')?;
        Some((line.parse().ok()?, cause))
    }

    /// How many lines later `other` fails in the same way. If blank lines were put before the text
    /// of a file, that tells whether the failure lies in that file.
    pub fn lines_until(&self, other: &Self) -> Option<usize> {
        let (line, cause) = self.unnamed_failure()?;
        let (other_line, other_cause) = other.unnamed_failure()?;
        other_line
            .checked_sub(line)
            .filter(|_| cause == other_cause)
    }

    pub fn name_the_file(&mut self, name: &str) {
        if let Some(at) = self.said.rfind(UNNAMED) {
            self.said
                .replace_range(at..at + UNNAMED.len(), &format!("{name} line "));
        }
    }

    /// As opposed to a rejection through the input's scanner, with `input.fail("...")`.
    fn cannot_read_the_input(&self) -> bool {
        let last_line = self.said.lines().last().unwrap_or_default();
        let Some((place, cause)) = last_line.split_once(": ") else {
            return false;
        };
        place.starts_with(INPUT_FILE)
            && cause.starts_with("expected ")
            && cause.contains(", found ")
    }

    pub fn into_finding(self, helper: &Program) -> Finding {
        let fault = match self.crash {
            None => return Finding::Accepted,
            Some(Crash::Status(_)) if self.cannot_read_the_input() => HelperFault::BadInput,
            Some(Crash::Status(_)) => {
                return Finding::Rejected {
                    by: helper.bundled.origin.clone(),
                    said: helper.bundled.lines.translate(&self.said),
                }
            }
            Some(crash) => HelperFault::Crash(crash),
        };
        Finding::HelperFailed(HelperFailure::new(helper, fault, &self.said))
    }
}
