//! Runs a submission on one input and says what the judge would.

use crate::compile::{build, Program, Role};
use crate::problem::Problem;
use crate::run::{Ending, Limits, Outcome, Runner, MEGABYTE};
use anyhow::{anyhow, bail, ensure, Result};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    AC,
    PE,
    WA,
    TLE,
    MLE,
    OLE,
    RE,
    CE,
}

pub struct Judgement {
    /// `None` if the run was clean, but there was no answer to compare it with.
    pub verdict: Option<Verdict>,
    pub cause: String,
    /// The first few lines, counted from 0, at which the output and the answer differ.
    pub differences: Vec<usize>,
    pub outcome: Outcome,
}

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub submission: Program,
    checker: Option<Program>,
    /// What the time and memory limits are multiplied by.
    pub slack: u64,
}

/// For a program that helps to judge: its failure to compile is the command's error, not a CE.
pub fn build_helper(problem: &Problem, role: Role, scratch: &Path) -> Result<Program> {
    build(problem, role, scratch).map_err(|error| {
        anyhow!(
            "cannot build {}:\n{error:#}",
            role.source(problem).display()
        )
    })
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, scratch: &Path) -> Result<Self> {
        let submission = build(problem, Role::Submission, scratch)?;
        let has_checker = Role::Checker.source(problem).exists();
        ensure!(
            !has_checker || problem.settings.tolerance.is_none(),
            "use either `tolerance` or checker.rs, not both"
        );
        let checker = has_checker
            .then(|| build_helper(problem, Role::Checker, scratch))
            .transpose()?;
        Ok(Self {
            problem,
            submission,
            checker,
            slack: 1,
        })
    }

    pub fn judge(
        &self,
        runner: &mut Runner,
        input: &Path,
        answer: Option<&str>,
    ) -> Result<Judgement> {
        let settings = &self.problem.settings;
        // Twice the answer, but with a floor, so that a wrong number is WA. A right answer of another form
        // can be much longer.
        let floor = if self.checker.is_some() || settings.tolerance.is_some() {
            MEGABYTE
        } else {
            4096
        };
        let output_limit = answer.map_or(Limits::GENEROUS.file_bytes, |answer| {
            floor.max(2 * answer.len() as u64)
        });
        let limits = Limits {
            cpu_ms: u64::from(settings.time_limit_ms) * self.slack,
            memory_bytes: u64::from(settings.memory_limit_mb) * MEGABYTE * self.slack,
            file_bytes: MEGABYTE.max(output_limit + 1),
            exact_memory: true,
        };
        let mut outcome = runner.run(&self.submission.executable, &[], input, limits)?;
        outcome.stderr = self.submission.lines.translate(&outcome.stderr);
        let mut differences = Vec::new();
        let (verdict, cause) = match (failure(&outcome, output_limit), answer) {
            (Some((verdict, cause)), _) => (Some(verdict), cause),
            (None, None) => (None, String::new()),
            (None, Some(answer)) => match &self.checker {
                Some(checker) => ask(checker, runner, input, &outcome.stdout, answer)?,
                None => {
                    let verdict;
                    (verdict, differences) =
                        compare(&outcome.stdout, answer.as_bytes(), settings.tolerance);
                    let is_close =
                        || compare(&outcome.stdout, answer.as_bytes(), Some(1e-6)).0 == Verdict::AC;
                    let needs_hint = verdict == Verdict::WA
                        && settings.tolerance.is_none()
                        && answer.contains('.')
                        && is_close();
                    let hint = "the numbers are close. If the problem allows an error, set `tolerance` in Cargo.toml";
                    (
                        Some(verdict),
                        if needs_hint {
                            hint.into()
                        } else {
                            String::new()
                        },
                    )
                }
            },
        };
        if verdict == Some(Verdict::AC) && !outcome.stderr.is_empty() {
            let cause = "the answer is right, but it wrote to standard error. common::debug! is safe to submit".into();
            return Ok(Judgement {
                verdict: Some(Verdict::RE),
                cause,
                differences,
                outcome,
            });
        }
        Ok(Judgement {
            verdict,
            cause,
            differences,
            outcome,
        })
    }
}

/// What went wrong with a run, whatever it printed.
pub fn failure(outcome: &Outcome, output_limit: u64) -> Option<(Verdict, String)> {
    let said = |words: &str| outcome.stderr.contains(words);
    Some(match outcome.measured.ending {
        Ending::OverMemory => (Verdict::MLE, "over the memory limit".into()),
        _ if outcome.stdout.len() as u64 > output_limit => (
            Verdict::OLE,
            format!("it printed over {output_limit} bytes"),
        ),
        Ending::OverOutput => (
            Verdict::RE,
            "it wrote too much to standard error or to a file".into(),
        ),
        Ending::OverTime => (Verdict::TLE, "over the time limit".into()),
        Ending::Idle => (
            Verdict::TLE,
            "it slept or waited for longer than the time limit".into(),
        ),
        Ending::Exited(0) => return None,
        Ending::Signalled(_) if said("memory allocation of") => {
            (Verdict::MLE, "an allocation failed".into())
        }
        Ending::Signalled(_) if said("thread 'solve'") && said("overflowed its stack") => (
            Verdict::RE,
            "stack overflow, even on the large stack".into(),
        ),
        Ending::Signalled(_) if said("overflowed its stack") => (
            Verdict::RE,
            "stack overflow. For deep recursion: fn main() { common::with_large_stack(solve) }"
                .into(),
        ),
        Ending::Signalled(signal) => (Verdict::RE, format!("killed by signal {signal}")),
        Ending::Exited(101) if said("panicked at") => (Verdict::RE, "it panicked".into()),
        Ending::Exited(status) => (Verdict::RE, format!("exit status {status}")),
    })
}

fn ask(
    checker: &Program,
    runner: &mut Runner,
    input: &Path,
    output: &[u8],
    answer: &str,
) -> Result<(Option<Verdict>, String)> {
    let paths = [
        input.to_owned(),
        runner.file("output", output)?,
        runner.file("answer", answer.as_bytes())?,
    ];
    let arguments = paths
        .each_ref()
        .map(|path| path.to_str().unwrap_or_default());
    let outcome = runner.run(
        &checker.executable,
        &arguments,
        Path::new("/dev/null"),
        Limits::GENEROUS,
    )?;
    let said = checker
        .lines
        .translate(&(String::from_utf8_lossy(&outcome.stdout) + outcome.stderr.as_str()));
    match outcome.measured.ending {
        Ending::Exited(0) => Ok((Some(Verdict::AC), String::new())),
        Ending::Exited(status) if status != 101 => {
            Ok((Some(Verdict::WA), format!("checker.rs rejects it\n{said}")))
        }
        _ => bail!(
            "checker.rs failed: {}\n{said}",
            failure(&outcome, u64::MAX).map_or_else(String::new, |(_, cause)| cause)
        ),
    }
}

/// The lines that count: no spaces at their ends, and no blank ones at the end.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trim_end<'a>(text: &'a [u8], unwanted: &[u8]) -> &'a [u8] {
        &text[..text
            .iter()
            .rposition(|byte| !unwanted.contains(byte))
            .map_or(0, |last| last + 1)]
    }
    let text = trim_end(text, b" \n");
    text.split(|&byte| byte == b'\n')
        .take(if text.is_empty() { 0 } else { usize::MAX })
        .map(|line| trim_end(line, b" "))
}

fn compare(output: &[u8], answer: &[u8], tolerance: Option<f64>) -> (Verdict, Vec<usize>) {
    if output == answer && tolerance.is_none() {
        return (Verdict::AC, Vec::new());
    }
    let number = |token: &[u8]| std::str::from_utf8(token).ok()?.parse::<f64>().ok();
    let same_token = |got: &[u8], wanted: &[u8]| match tolerance
        .and_then(|tolerance| Some((tolerance, number(got)?, number(wanted)?)))
    {
        Some((tolerance, got, wanted)) if !wanted.is_infinite() => {
            (got - wanted).abs() <= tolerance * wanted.abs().max(1.0)
        }
        _ => got == wanted,
    };
    let same_line = |got: &[u8], wanted: &[u8]| {
        let [got_words, wanted_words] = [got, wanted].map(|line| line.split(|&byte| byte == b' '));
        if tolerance.is_none() {
            got == wanted
        } else {
            mismatches(got_words, wanted_words, same_token)
                .next()
                .is_none()
        }
    };
    let differences: Vec<usize> = mismatches(lines(output), lines(answer), same_line)
        .take(4)
        .collect();
    let [got, wanted] = [output, answer].map(|text| {
        text.split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
    });
    match differences[..] {
        [] => (Verdict::AC, differences),
        _ if mismatches(got, wanted, same_token).next().is_none() => (Verdict::PE, differences),
        _ => (Verdict::WA, differences),
    }
}

/// The positions at which two sequences differ, or at which only one has ended.
fn mismatches<T>(
    mut a: impl Iterator<Item = T>,
    mut b: impl Iterator<Item = T>,
    same: impl Fn(T, T) -> bool,
) -> impl Iterator<Item = usize> {
    let agreements = std::iter::from_fn(move || match (a.next(), b.next()) {
        (None, None) => None,
        (a, b) => Some(a.zip(b).is_some_and(|(a, b)| same(a, b))),
    });
    agreements
        .enumerate()
        .filter(|(_, agrees)| !agrees)
        .map(|(at, _)| at)
}
