//! Words one run: its verdict, and why it did not pass.

use super::diagnosis::panic_caller;
use super::text::{excerpt, line, printable, section, INDENT, MESSAGE_LINES};
use super::{Report, GREEN, RED};
use crate::compile::{Bundled, Need};
use crate::judge::{
    without_panic_noise, Case, Crash, Finding, HelperFailure, HelperFault, Judgement, LiveBuild,
    LiveRun, Uncompilable, Verdict,
};
use crate::problem::samples::Sample;
use crate::problem::{Problem, Settings};
use crate::process::{Measured, MEGABYTE};
use xtask_text::Lead;

/// A space at the end of a line is looked for in this much of the input.
const LINES_SEARCHED: usize = 1000;

impl Report<'_> {
    pub(super) fn badge(self, verdict: Option<Verdict>) -> String {
        let name = verdict.map_or("?".to_owned(), |verdict| format!("{verdict:?}"));
        let colour = if verdict == Some(Verdict::AC) {
            GREEN
        } else {
            RED
        };
        self.paint(colour, &format!("{name:<3}"))
    }

    /// `name` is padded to `width`.
    pub fn headline(
        self,
        name: &str,
        width: usize,
        judgement: &Judgement,
        settings: &Settings,
    ) -> String {
        let badge = self.badge(judgement.finding.verdict());
        let usage = usage(judgement.outcome.measured, settings);
        format!("  {badge} {:width$} {usage}\n", printable(name))
    }

    pub fn unreadable_sample(self, name: &str, width: usize, error: &anyhow::Error) -> String {
        format!(
            "  {} {:width$} {error:#}\n",
            self.badge(None),
            printable(name)
        )
    }

    pub fn missing_answer(self, sample: &Sample) -> String {
        line(&format!(
            "not judged: {} is missing",
            sample.new_answer_file
        ))
    }

    /// What the run itself shows about why it did not pass.
    pub fn details(self, problem: &Problem, case: &Case, judgement: &Judgement) -> String {
        let Judgement { finding, outcome } = judgement;
        let mut text = self.cause(problem, finding) + &section("input", &case.input);
        if let Finding::HelperFailed(_) = finding {
            return text;
        }
        let ends_in_space = |line: &str| line.ends_with([' ', '\t']);
        if let Some(at) = case
            .input
            .lines()
            .take(LINES_SEARCHED)
            .position(ends_in_space)
        {
            text += &line(&format!(
                "note: input line {} ends in a space. The judge's input may have such spaces too.",
                at + 1
            ));
        }
        text += &match finding {
            Finding::WrongWhitespace(differences) => self.diff(differences, true),
            Finding::WrongTokens(differences, _) => self.diff(differences, false),
            _ => section("printed", &String::from_utf8_lossy(&outcome.stdout)),
        };
        if outcome.stdout.is_empty()
            && matches!(finding, Finding::WrongTokens(..) | Finding::Unanswered)
        {
            text += &line(
                "the solution printed nothing. If it uses a BufWriter, flush that before process::exit.",
            );
        }
        text + &section("standard error", &without_panic_noise(&outcome.stderr))
    }

    fn cause(self, problem: &Problem, finding: &Finding) -> String {
        match finding {
            Finding::Accepted
            | Finding::Unanswered
            | Finding::WrongWhitespace(_)
            | Finding::WrongTokens(_, None) => String::new(),
            Finding::Crash(crash) => line(&crash_cause(*crash)),
            Finding::WroteToStderr => line(WROTE_TO_STDERR),
            Finding::WrongTokens(_, Some(lead)) => line(&self.lead(problem, *lead)),
            Finding::Rejected { by, said } => {
                line(&format!("{by} rejected the output")) + &excerpt(said, 6, INDENT)
            }
            Finding::Deadlock => {
                line("the solution and the interactor are waiting for each other.")
                    + &line("Either one of them reads too much, or the solution or the interactor did not flush.")
                    + &line("If it prints with common and reads with std, call out.flush() before each read.")
            }
            Finding::RepliesUnread => {
                line("the solution keeps printing, and does not read the interactor's replies")
            }
            Finding::HelperFailed(failure) => line(&helper_cause(failure)) + &helper_words(failure),
        }
    }

    fn lead(self, problem: &Problem, lead: Lead) -> String {
        match lead {
            Lead::NegativeZero => "hint: the output has a negative zero. A small negative number keeps its sign when it is rounded.".into(),
            Lead::CloseNumbers => "hint: the numbers are close. If the problem allows an error, set `tolerance` in Cargo.toml.".into(),
            Lead::OtherOrder => format!(
                "hint: only the order is different. If the problem allows that, write a checker: {} {} --checker",
                self.workspace.script("new"),
                problem.id.short()
            ),
        }
    }

    /// The last words of `run.sh`. A debug build's time and memory are not the judge's.
    pub fn live_run(self, run: &LiveRun, settings: &Settings) -> String {
        let finding = &run.judgement.finding;
        let mut usage = usage(run.judgement.outcome.measured, settings);
        if run.build == LiveBuild::Debug {
            usage += " (debug build)";
        }
        let cause = match finding {
            Finding::Crash(crash) => crash_cause(*crash),
            Finding::WroteToStderr => WROTE_TO_STDERR.to_owned(),
            _ => return format!("{}\n", usage.trim_start()),
        };
        let caller = panic_caller(run.panic_caller.as_deref());
        format!(
            "{} {usage}\n{}{caller}",
            self.badge(finding.verdict()),
            line(&cause)
        )
    }

    pub fn uncompilable(self, failure: &Uncompilable) -> String {
        let (heading, error) = match failure {
            Uncompilable::Solution(error) => {
                let badge = self.badge(Some(Verdict::CE));
                (format!("  {}", badge.trim_end()), error)
            }
            Uncompilable::Helper(source, error) => {
                (format!("error: cannot build {source}:"), error)
            }
        };
        let advice = match error.need {
            Some(Need::LetChains) => {
                "A let chain needs `edition = \"2024\"` and `rust-version = \"1.88\"` in the \
                problem's Cargo.toml, and a compiler that new.\n"
            }
            Some(Need::NewerCompiler) => {
                "This code needs a newer compiler. Set `rust-version` in the problem's Cargo.toml \
                to a version that accepts it, and older compilers will skip the problem.\n"
            }
            None => "",
        };
        format!(
            "{heading}\n{}{advice}",
            excerpt(&error.messages, MESSAGE_LINES, "")
        )
    }

    /// Mostly nothing.
    pub fn bundling_note(self, submission: &Bundled) -> &'static str {
        if submission.has_everything {
            "note: the submission includes all of its libraries, because it did not compile without the parts that seemed unused\n"
        } else {
            ""
        }
    }
}

const WROTE_TO_STDERR: &str =
    "the solution wrote to standard error, which the judge may count as RE. Use common::debug! instead.";

fn usage(measured: Measured, settings: &Settings) -> String {
    format!(
        "{:>5} / {} ms {:>6.1} / {} MB",
        measured.cpu.as_millis(),
        settings.time_limit_ms,
        megabytes(measured.peak_bytes),
        settings.memory_limit_mb
    )
}

pub(super) fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / MEGABYTE as f64
}

fn crash_cause(crash: Crash) -> String {
    match crash {
        Crash::OverTime => "it went over the time limit".into(),
        Crash::Asleep => "it slept or waited for longer than the time limit".into(),
        Crash::OverMemory => "it went over the memory limit".into(),
        Crash::StackOverMemory => "stack overflow: the recursion has filled the memory limit".into(),
        Crash::AllocationFailed => "it asked for more memory than the system could give".into(),
        Crash::OverOutput { limit } => format!("it printed more than {limit} bytes"),
        Crash::OverFileSize => "it wrote too much to standard error or to a file".into(),
        Crash::StackOverflow if cfg!(target_os = "macos") => {
            "stack overflow. macOS allows only about 64 MB. For more, write: fn main() { common::with_large_stack(solve) }".into()
        }
        Crash::StackOverflow => "stack overflow".into(),
        Crash::Panic => "it panicked".into(),
        Crash::Signal(signal) => format!("it was killed by signal {signal}"),
        Crash::Status(status) => format!("it ended with exit status {status}"),
    }
}

pub(super) fn helper_cause(failure: &HelperFailure) -> String {
    let cause = match failure.fault {
        HelperFault::Crash(crash) => crash_cause(crash),
        HelperFault::BadInput => "it cannot read the test's input".into(),
        HelperFault::RejectsTheAnswer => {
            "it rejects the answer itself, so the checker or the sample is wrong".into()
        }
    };
    match &failure.arguments {
        Some(arguments) => format!(
            "{} failed on the arguments {arguments}: {cause}",
            failure.helper
        ),
        None => format!("{} failed: {cause}", failure.helper),
    }
}

pub(super) fn helper_words(failure: &HelperFailure) -> String {
    section("its message", &without_panic_noise(&failure.said))
}
