//! Words a stress run.

use super::diagnosis::{overflow, WRAPS};
use super::judgement::{helper_cause, helper_words, megabytes};
use super::text::{counted, line, section};
use super::Report;
use crate::judge::{Arbiter, Case, Finding, HelperFailure, Judge, Overflow};
use crate::problem::Settings;
use crate::stress::{
    Confirmation, Failure, Futility, Large, Largest, Progress, Shrunk, Tally, Tester,
};
use crate::workspace::Location;
use std::io::{stderr, IsTerminal};

/// Replaces the status line on a terminal. `None` removes it.
pub fn show_progress(progress: Option<Progress>) {
    let text = match progress {
        Some(Progress::Cases(cases)) => counted(cases, "case"),
        Some(Progress::ShrunkTo { bytes }) => counted(bytes, "byte"),
        Some(Progress::Largest { tried }) => counted(tried, "largest input"),
        None => String::new(),
    };
    if stderr().is_terminal() {
        eprint!("\r\x1b[K{text}");
    }
}

impl Report<'_> {
    pub fn found(self, failure: &Failure) -> String {
        let bytes = counted(failure.counterexample.case.input.len(), "byte");
        format!(
            "case {} fails on an input of {bytes}. Now shrinking it\n",
            failure.number
        )
    }

    pub fn shrunk(self, shrunk: &Shrunk) -> &'static str {
        match shrunk {
            Shrunk::Fully => "",
            Shrunk::UntilTimeRanOut => "shrinking ran out of time. Another seed may give a smaller input\n",
            Shrunk::NotAtAll => "the input cannot be shrunk, because the generator does not take all of its choices from common::Random::from_args()\n",
        }
    }

    /// Nothing if the failure came every time.
    pub fn unsteady(self, finding: &Finding, confirmation: &Confirmation) -> String {
        if confirmation.is_steady() {
            return String::new();
        }
        let reason = if finding.is_over_a_limit() {
            "the solution is so near the limit that it may fail only sometimes".to_owned()
        } else {
            let Confirmation { runs, failures } = confirmation;
            format!("the solution fails only sometimes: in {failures} of {runs} more runs. The order of a HashMap can cause this")
        };
        format!("{reason}.\ncheck.sh might pass this input, so it is not saved as a sample\n")
    }

    /// For a failing input that lies under `target/`.
    pub fn kept(self, judge: &Judge, input: &Location, is_overflow: bool) -> String {
        let id = &judge.problem.id;
        let file = self.workspace.for_shell(input);
        let command = if is_overflow && !judge.has_interactor() {
            format!("{} {id} --debug < {file}", self.workspace.script("run"))
        } else {
            format!("{} {id} --tests {file}", self.workspace.script("check"))
        };
        format!("kept the input as {input}. To see the failure again, run:\n  {command}\n")
    }

    pub fn broken_helper(self, failure: &HelperFailure, input: Option<&str>) -> String {
        let input = section("input", input.unwrap_or_default());
        format!(
            "error: {}. Nothing was saved\n{}{input}",
            helper_cause(failure),
            helper_words(failure)
        )
    }

    pub fn futile_search(self, tester: &Tester, futility: Futility) -> String {
        let generator = tester.generator_source();
        match futility {
            Futility::NoInput => format!("error: {generator} printed nothing\n"),
            Futility::OneInput => format!(
                "error: {generator} printed the same input every time. \
                Take its choices from common::Random::from_args()\n"
            ),
            Futility::NoAnswer => "error: stress/naive.rs did not finish on even the smallest \
                inputs, so no answer was compared\n"
                .to_owned(),
        }
    }

    /// What the search tested, and what it did not.
    pub fn searched(self, tester: &Tester, tally: &Tally) -> String {
        let rate = tally.cases as f64 / tally.elapsed.as_secs_f64();
        let mut text = format!(
            "no counterexample in {} ({rate:.0} a second): {} of up to {}\n",
            counted(tally.cases, "case"),
            counted(tally.distinct_inputs(), "distinct input"),
            counted(tally.longest_input, "byte")
        );
        let scope = match (&tester.judge.arbiter, &tester.naive) {
            (Arbiter::Interactor(interactor), _) => {
                format!("{} judged each dialogue", interactor.bundled.origin)
            }
            (_, Some(naive)) => format!(
                "the outputs were checked against the answers of {}",
                naive.bundled.origin
            ),
            (Arbiter::Checker(checker), None) if tally.verified == tally.cases => {
                format!(
                    "{} judged each output, and needed no answer",
                    checker.bundled.origin
                )
            }
            (Arbiter::Checker(checker), None) => format!(
                "not tested: the cases in which {} reads the answer. To test them, write stress/naive.rs",
                checker.bundled.origin
            ),
            (Arbiter::Answer, None) => {
                "not tested: whether the answers are right. To test that, write stress/naive.rs"
                    .to_owned()
            }
        };
        text += &format!("  {scope}\n");
        if tally.too_large_for_naive > 0 {
            let cases = counted(tally.too_large_for_naive, "more case");
            text += &format!(
                "  not tested: {cases} on which the naive solution ran out of time or memory\n"
            );
        }
        if let Some((failure, input)) = &tally.naive_crash {
            text += &format!(
                "  not tested: {} on which {} crashed. Here is the shortest. If it is not \
                simply too large, fix that file or the generator\n",
                counted(tally.naive_crashes, "more case"),
                failure.helper
            );
            text += &(helper_words(failure) + &section("input", input));
        }
        text
    }

    pub fn largest(self, settings: &Settings, largest: &Largest) -> String {
        let Settings {
            time_limit_ms,
            memory_limit_mb,
            ..
        } = settings;
        let Largest { time, memory, .. } = largest;
        let answers = if largest.verified == largest.inputs {
            ""
        } else {
            ", but the answers were not checked"
        };
        let mut text = format!(
            "{} of up to {} ran within the limits{answers}\n",
            counted(largest.inputs, "largest input"),
            counted(largest.longest_input, "byte")
        );
        text += &format!(
            "  worst time:   {} / {time_limit_ms} ms, with {}\n",
            time.amount.as_millis(),
            time.kind.description
        );
        text += &format!(
            "  worst memory: {:.1} / {memory_limit_mb} MB, with {}\n",
            megabytes(memory.amount),
            memory.kind.description
        );
        if largest.size_places.is_empty() {
            text += "  not tested: the problem's true bounds. To test them, draw each size like random.size(1..=200_000)\n";
        }
        if largest.set_free > 0 {
            text += &format!(
                "  note: in {}, the generator drew over 20 million values. The later draws were \
                set free (made at random), so that a loop that waits for a new value can end\n",
                counted(largest.set_free, "input")
            );
        }
        if let Some(harmless) = &largest.harmless_overflow {
            text += &format!(
                "  note: {} also happens where the answer is right, so it is not a failure\n",
                overflow(harmless)
            );
            text += "  not tested: any overflow after that one. To test them, rewrite it with a method like wrapping_add\n";
        }
        text
    }

    pub fn largest_fails(self, large: &Large, case: &Case) -> String {
        format!(
            "a largest input fails, with {} ({})\n",
            large.description,
            counted(case.input.len(), "byte")
        )
    }

    pub fn largest_overflow(self, found: &Overflow) -> String {
        format!("  {}\n", overflow(found)) + &line(WRAPS)
    }
}
