//! Times the submissions and the scanner. Inputs and rivals come from the programs in `common/examples`.

use super::sandbox::{Sandbox, SHOWPIECES};
use super::{best_of, heading};
use crate::compile::{build, Program, Role};
use crate::problem::{read_text, Problem};
use crate::run::{Ending, Limits, Outcome, Runner, MEGABYTE};
use anyhow::{ensure, Result};
use std::path::Path;

const NO_INPUT: &str = "/dev/null";

fn run(
    runner: &mut Runner,
    program: &Path,
    arguments: &[&str],
    input: impl AsRef<Path>,
) -> Result<Outcome> {
    let outcome = runner.run(
        program,
        arguments,
        input.as_ref(),
        Limits {
            file_bytes: 400 * MEGABYTE,
            exact_memory: true,
            ..Limits::GENEROUS
        },
    )?;
    ensure!(
        outcome.measured.ending == Ending::Exited(0),
        "{arguments:?} failed: {}",
        outcome.stderr
    );
    Ok(outcome)
}

/// Builds `text` just as a submission is built.
fn program(sandbox: &Sandbox, runner: &Runner, text: &str) -> Result<Program> {
    sandbox.write("boj1194/checker.rs", text)?;
    build(&Problem::load("boj1194")?, Role::Checker, &runner.scratch)
}

fn example(sandbox: &Sandbox, runner: &Runner, name: &str) -> Result<Program> {
    program(
        sandbox,
        runner,
        &read_text(&Path::new("common/examples").join(name))?,
    )
}

fn megabytes(outcome: &Outcome) -> f64 {
    outcome.measured.peak_bytes as f64 / MEGABYTE as f64
}

pub fn solutions(sandbox: &Sandbox) -> Result<()> {
    let runner = &mut Runner::start()?;
    let (grids, empty) = (
        example(sandbox, runner, "grids.rs")?,
        program(sandbox, runner, "fn main() {}")?,
    );
    heading("input | submission, ms | naive, ms | ratio | start-up, ms | peak MB");
    for name in SHOWPIECES {
        let [fast, naive] = ["src/main.rs", "stress/naive.rs"]
            .map(|file| program(sandbox, runner, &read_text(&Path::new(name).join(file))?));
        let (fast, naive) = (fast?, naive?);
        for shape in ["open", "random", "letters", "maze", "snake"] {
            let text = run(runner, &grids.executable, &[name, shape], NO_INPUT)?.stdout;
            let (input, mut peak) = (runner.file("input", &text)?, 0.0);
            let [fast, naive, empty] = best_of(if name == "boj1194" { 600 } else { 60 }, || {
                let [fast, naive, empty] = [&fast, &naive, &empty]
                    .map(|program| run(runner, &program.executable, &[], &input));
                let outcomes = [fast?, naive?, empty?];
                ensure!(
                    outcomes[0].stdout == outcomes[1].stdout,
                    "{name} and its naive solution disagree on {shape}"
                );
                peak = megabytes(&outcomes[0]).max(peak);
                Ok(outcomes.map(|outcome| outcome.measured.wall))
            })?;
            // Below 0.02 ms, a difference of two start-ups is noise.
            let [fast, naive] = [fast, naive].map(|time| (time - empty).max(0.02));
            println!(
                "| {name} {shape} | {fast:.2} | {naive:.2} | {:.0}x | {empty:.2} | {peak:.1} |",
                naive / fast
            );
        }
    }
    Ok(())
}

pub fn scanner(sandbox: &Sandbox) -> Result<()> {
    let runner = &mut Runner::start()?;
    let reading = example(sandbox, runner, "reading.rs")?;
    let path = reading.executable.to_string_lossy().into_owned();
    let kinds = String::from_utf8(run(runner, &reading.executable, &[], NO_INPUT)?.stdout)?;
    heading("input | MB | scanner, ms | std, ms | only reading, ms | against std, file | pipe | peak MB");
    for (kind, count) in kinds
        .lines()
        .map(|kind| (kind, "3000000"))
        .chain([("u32 below 1e9", "30000000")])
    {
        let text = run(
            runner,
            &reading.executable,
            &[kind, count, "write"],
            NO_INPUT,
        )?
        .stdout;
        let (input, mut peak) = (runner.file("input", &text)?, 0.0);
        let [ours, std, floor, ours_piped, std_piped] =
            best_of(if count.len() > 7 { 3 } else { 11 }, || {
                let [ours, std, floor] = ["scanner", "std", "floor"]
                    .map(|way| run(runner, &reading.executable, &[kind, count, way], &input));
                let [ours_piped, std_piped] = ["scanner", "std"].map(|way| {
                    run(
                        runner,
                        Path::new("/bin/sh"),
                        &["-c", "cat | \"$@\"", "sh", &path, kind, count, way],
                        &input,
                    )
                });
                let outcomes = [ours?, std?, floor?, ours_piped?, std_piped?];
                ensure!(
                    outcomes[0].stdout == outcomes[1].stdout,
                    "the scanner and std disagree on {kind}"
                );
                peak = megabytes(&outcomes[0]).max(peak);
                Ok(outcomes.map(|outcome| outcome.measured.wall))
            })?;
        let (size, file, pipe) = (text.len() / 1_000_000, std / ours, std_piped / ours_piped);
        println!("| {kind} | {size} | {ours:.1} | {std:.1} | {floor:.1} | {file:.1}x | {pipe:.1}x | {peak:.1} |");
    }
    Ok(())
}
