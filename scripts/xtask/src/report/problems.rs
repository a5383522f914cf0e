//! Words what concerns a whole problem, or many.

use super::text::{counted, list, printable};
use super::Report;
use crate::problem::find::{Stray, StrayFault};
use crate::problem::samples::{self, Added};
use crate::problem::{Problem, ProblemId};

/// How a problem came out of a check.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Passed,
    Failed,
    /// Not judged, and that is no error when everything is checked.
    Skipped(Skip),
    /// Not judged, or not wholly, because of an error.
    Unable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    Unfinished,
    NoSamples,
    NoInteractor,
    NeedsNewerRust,
}

/// Each folder that was checked, by name.
pub type Summary = [(String, Standing)];

const UNFINISHED: &str = "it is marked as unfinished";
const GROUPS: [(Standing, &str); 7] = [
    (Standing::Passed, "passed"),
    (Standing::Failed, "failed"),
    (Standing::Unable, "not judged, because of an error"),
    (
        Standing::Skipped(Skip::Unfinished),
        "not judged, unfinished",
    ),
    (Standing::Skipped(Skip::NoSamples), "not judged, no samples"),
    (
        Standing::Skipped(Skip::NoInteractor),
        "not judged, no interactor",
    ),
    (
        Standing::Skipped(Skip::NeedsNewerRust),
        "not judged, needs a newer Rust",
    ),
];

impl Report<'_> {
    pub fn title(self, id: &ProblemId, title: &str) -> String {
        format!("{}\n", format!("{id} {}", printable(title)).trim_end())
    }

    /// Why the problem cannot be judged, and what to do about it.
    pub fn skip_reason(self, problem: &Problem, skip: Skip) -> String {
        let new = format!("{} {}", self.workspace.script("new"), problem.id.short());
        let folder = samples::folder(self.workspace, &problem.id);
        match skip {
            Skip::Unfinished => UNFINISHED.to_owned(),
            Skip::NoSamples => {
                format!("it compiles, but has no samples. Save one as {folder}/1.in and {folder}/1.out, or run: {new} --paste")
            }
            Skip::NoInteractor => {
                format!("it compiles, but is interactive and has no interactor.rs. To add one: {new} --interactor")
            }
            Skip::NeedsNewerRust => {
                let version = problem.rust_version.as_deref().unwrap_or_default();
                format!("it needs Rust {version}, and this compiler is older")
            }
        }
    }

    pub fn skipped(self, problem: &Problem, skip: Skip) -> String {
        format!("  not judged: {}\n", self.skip_reason(problem, skip))
    }

    pub fn unfinished(self, id: &ProblemId) -> String {
        format!("{id}\n  not judged: {UNFINISHED}\n")
    }

    pub fn other_files(self, names: &[String]) -> String {
        if names.is_empty() {
            return String::new();
        }
        format!("  not part of any sample: {}\n", list(names, 8))
    }

    /// `unexplained` are the failures that got a headline only.
    pub fn tally(self, passed: usize, samples: usize, unexplained: usize) -> String {
        let mut text = format!("  {passed} of {samples} samples passed");
        if unexplained > 0 {
            text += &format!(
                ". Details are left out for {}",
                counted(unexplained, "later failure")
            );
        }
        text + "\n"
    }

    pub fn stray(self, stray: &Stray) -> String {
        let folder = printable(&stray.folder);
        let advice = match &stray.fault {
            StrayFault::NoManifest => "it has no Cargo.toml. Delete it, or move it away".to_owned(),
            StrayFault::BadName => "its name is not a valid crate name. Move it away".to_owned(),
            StrayFault::CopyOf(original) => {
                format!("its package is still named {original}. Set `name = \"{folder}\"` in its Cargo.toml, or move it away")
            }
        };
        format!("the folder \"{folder}\" stops every Cargo command: {advice}\n")
    }

    /// `complaint` is Cargo's. A stray folder explains it better.
    pub fn lock_file_not_updated(self, strays: &[Stray], complaint: &str) -> String {
        if strays.is_empty() {
            return format!("Cargo.lock is not updated, because Cargo says:\n{complaint}");
        }
        strays.iter().map(|stray| self.stray(stray)).collect()
    }

    pub fn summary(self, summary: &Summary) -> String {
        let names = |wanted: Standing| -> Vec<String> {
            let matching = summary.iter().filter(|(_, standing)| *standing == wanted);
            matching.map(|(name, _)| name.clone()).collect()
        };
        let mut text = String::from("\n");
        for (standing, label) in GROUPS {
            let most = if standing == Standing::Passed {
                20
            } else {
                usize::MAX
            };
            let names = names(standing);
            if !names.is_empty() {
                text += &format!("{label}: {}\n", list(&names, most));
            }
        }
        let passed = names(Standing::Passed).len();
        let failed = names(Standing::Failed).len();
        text += &format!(
            "{passed} passed, {failed} failed, {} not judged\n",
            summary.len() - passed - failed
        );
        text
    }

    pub fn added(self, added: &Added) -> String {
        match added {
            Added::Files(files) => {
                let names: Vec<String> = files.iter().map(ToString::to_string).collect();
                format!("saved {}\n", names.join(" and "))
            }
            Added::AlreadyThere(file) => format!("{file} already holds this input\n"),
            Added::WithOtherAnswer(file) => {
                format!("{file} already holds this input, but with a different answer. Nothing was saved\n")
            }
        }
    }
}
