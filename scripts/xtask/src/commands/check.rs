//! `check.sh`

use super::debugger::Debugger;
use super::{clipboard, watch, Status};
use crate::compile::notice_compiler;
use crate::problem::{self, Problem};
use crate::run::{on_every_core, Runner};
use crate::verdict::{Judge, Verdict};
use crate::{report, samples};
use anyhow::{ensure, Result};
use std::io::{stdout, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

#[derive(clap::Args)]
pub struct Arguments {
    /// boj9328, 9328 or boj9328/. With none: the problem whose folder you are in, or else all of them
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Check again whenever the solution, common or a sample is saved
    #[arg(long)]
    watch: bool,
    /// Put the submission on the clipboard if every sample passes
    #[arg(long)]
    copy: bool,
}

pub fn run(arguments: &Arguments, typed_in: &Path) -> Result<Status> {
    let mut names = arguments
        .problems
        .iter()
        .map(|name| problem::named(name, typed_in))
        .collect::<Result<Vec<_>>>()?;
    names.extend(
        names
            .is_empty()
            .then(|| problem::containing(typed_in))
            .flatten(),
    );
    let everything = names.is_empty();
    if everything {
        names = problem::all()?;
    }
    ensure!(
        !names.is_empty(),
        "there are no problems yet. To start one: ./scripts/new.sh 1000"
    );
    ensure!(
        !arguments.copy || names.len() == 1,
        "--copy takes one problem: ./scripts/check.sh boj9328 --copy"
    );
    let options = Options {
        copy: arguments.copy,
        skip_interactive: everything,
    };
    let mut watcher = watch::Watcher::new(&names);
    loop {
        let before = arguments.watch.then(|| watcher.snapshot());
        let status = match &names[..] {
            [name] => check(name, options, &mut Runner::start()?, &mut stdout())?,
            _ => check_many(&names, options)?,
        };
        let Some(before) = before else {
            return Ok(status);
        };
        println!("watching for changes; Ctrl-C stops");
        watcher.wait_for_change(&before);
        print!(
            "{}",
            if stdout().is_terminal() {
                "\x1b[H\x1b[2J"
            } else {
                "\n"
            }
        );
        notice_compiler();
    }
}

#[derive(Clone, Copy)]
struct Options {
    copy: bool,
    /// Or one interactive problem would fail CI for good.
    skip_interactive: bool,
}

fn check_many(names: &[String], options: Options) -> Result<Status> {
    let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    on_every_core(names.len(), |runner| {
        while let Some(name) = names.get(next.fetch_add(1, Relaxed)) {
            let mut text = Vec::new();
            let status = check(name, options, runner, &mut text)?;
            let mut done = done.lock().unwrap();
            done.push((status, name.as_str()));
            print!(
                "[{}/{}] {}",
                done.len(),
                names.len(),
                String::from_utf8_lossy(&text)
            );
        }
        Ok(())
    })?;
    let done = done.into_inner().unwrap();
    let failed: Vec<&str> = done
        .iter()
        .filter(|(status, _)| *status != Status::Passed)
        .map(|entry| entry.1)
        .collect();
    let list = if failed.is_empty() {
        String::new()
    } else {
        format!(": {}", report::printable(&failed.join(" ")))
    };
    println!(
        "{} problems checked, {} did not pass{list}",
        names.len(),
        failed.len()
    );
    Ok(done
        .iter()
        .map(|entry| entry.0)
        .max()
        .unwrap_or(Status::Unable))
}

/// Whatever goes wrong with the problem is written to `out`, so that it cannot stop the check of another.
fn check(name: &str, options: Options, runner: &mut Runner, out: &mut dyn Write) -> Result<Status> {
    let problem = Problem::load(name);
    let title = problem
        .as_ref()
        .map_or("", |problem| &problem.settings.title);
    writeln!(
        out,
        "{}",
        format!("{name} {}", report::printable(title)).trim_end()
    )?;
    problem
        .and_then(|problem| judge_samples(&problem, options, runner, out))
        .or_else(|error| {
            let (status, message) = Status::explain(&error);
            Ok(out.write_all(message.as_bytes()).map(|()| status)?)
        })
}

fn judge_samples(
    problem: &Problem,
    options: Options,
    runner: &mut Runner,
    out: &mut dyn Write,
) -> Result<Status> {
    let judge = Judge::new(problem, &runner.scratch)?;
    if problem.settings.interactive {
        let why = "it compiles, but check.sh cannot judge an interactive problem";
        ensure!(options.skip_interactive, why);
        writeln!(out, "  skipped: {why}")?;
        return Ok(Status::Passed);
    }
    let (folder, number) = (
        problem.samples_folder(),
        problem.name.trim_start_matches("boj"),
    );
    let samples = samples::list(&folder)?;
    ensure!(
        !samples.is_empty(),
        "no samples. Save one as {0}/1.in and {0}/1.out, or run: ./scripts/new.sh {number} --paste",
        folder.display()
    );
    let width = samples
        .iter()
        .map(|sample| sample.name.chars().count())
        .max()
        .unwrap_or(0);
    let (mut statuses, mut debugger) = (Vec::new(), Debugger::default());
    for sample in &samples {
        let name = format!("{:width$}", report::printable(&sample.name));
        let (input, answer) = match sample
            .input()
            .and_then(|input| Ok((input, sample.answer()?)))
        {
            Ok(both) => both,
            Err(error) => {
                writeln!(out, "  {} {name} {error:#}", report::badge(None))?;
                statuses.push(Status::Unable);
                continue;
            }
        };
        let input_path = runner.file("input", input.as_bytes())?;
        let mut judgement = judge.judge(runner, &input_path, answer.as_deref())?;
        // Blank lines at the end may be data or an editor's doing, so either reading may pass.
        let shorter = samples::without_final_blank_lines(&input);
        let is_ambiguous = (1..input.len()).contains(&shorter.len())
            && !sample.name.starts_with(samples::STRESS_PREFIX);
        let mut note = "";
        if judgement.verdict != Some(Verdict::AC) && is_ambiguous {
            let path = runner.file("shorter", shorter.as_bytes())?;
            let second = judge.judge(runner, &path, answer.as_deref())?;
            if second.verdict == Some(Verdict::AC) {
                (judgement, note) = (
                    second,
                    "      note: it passes only without the blank lines that end the input\n",
                );
            }
        }
        statuses.push(match judgement.verdict {
            Some(Verdict::AC) => Status::Passed,
            Some(_) => Status::Failed,
            None => Status::Unable,
        });
        write!(
            out,
            "{}{note}",
            report::headline(&name, &judgement, &problem.settings)
        )?;
        if judgement.verdict.is_none() {
            judgement.cause = format!("not judged: {} is missing", sample.answer_path.display());
        }
        if judgement.verdict != Some(Verdict::AC) {
            write!(
                out,
                "{}",
                report::details(&judgement, &input, answer.as_deref().unwrap_or_default())
            )?;
            write!(
                out,
                "{}",
                debugger.explain(problem, &judgement, runner, &input_path)?
            )?;
        }
    }
    let passed = statuses
        .iter()
        .filter(|&&status| status == Status::Passed)
        .count();
    writeln!(out, "  {passed} of {} samples passed", samples.len())?;
    if options.copy && passed == samples.len() {
        clipboard::copy(&judge.submission)?;
    } else if options.copy {
        writeln!(out, "  nothing was copied")?;
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Unable))
}
