//! `stress.sh`, as users call it.

use crate::lab::{best_of, print_heading, Lab, SHOWPIECES};
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use xtask::process::on_every_core;

pub fn measure(lab: &mut Lab) -> Result<()> {
    print_heading("problem | cases a second | the same three processes, started bare | ratio");
    for problem in SHOWPIECES {
        let [ours, bare] = best_of(5, || {
            Ok([
                time_of_a_case(lab, problem)?,
                time_of_a_bare_case(lab, problem)?,
            ])
        })?;
        println!(
            "| {problem} | {:.0} | {:.0} | {:.0}% |",
            1000.0 / ours,
            1000.0 / bare,
            100.0 * bare / ours
        );
    }
    print_heading(
        "problem | planted mistakes | seconds to find and shrink, with compiling | cells left",
    );
    for problem in SHOWPIECES {
        planted_mistakes(lab, problem)?;
    }
    Ok(())
}

fn time_of_a_case(lab: &Lab, problem: &str) -> Result<Duration> {
    let (_, text) = lab.time_script(&format!("stress {problem} --seconds 3"), 0)?;
    let (before, _) = text.split_once(" a second").context("no rate")?;
    let (_, rate) = before.rsplit_once('(').context("no rate")?;
    Ok(Duration::from_secs(1) / rate.parse()?)
}

/// When every core runs the generator and both solutions on a tiny input, and nothing else.
fn time_of_a_bare_case(lab: &Lab, problem: &str) -> Result<Duration> {
    let mut programs = Vec::new();
    for file in ["stress/generate.rs", "stress/naive.rs", "src/main.rs"] {
        programs.push(lab.build(&format!("{problem}/{file}"))?);
    }
    let input = samples_of(lab, problem).join("1.in");
    let started = Instant::now();
    let cases = AtomicU32::new(0);
    on_every_core(&lab.workspace, usize::MAX, |_| {
        while started.elapsed().as_secs() < 2 {
            for program in &programs {
                let mut command = Command::new(&program.executable);
                command
                    .args(["1", "0"])
                    .env_clear()
                    .stdin(File::open(&input)?)
                    .stdout(Stdio::null());
                ensure!(command.status()?.success(), "a bare run failed");
            }
            cases.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    })?;
    Ok(started.elapsed() / cases.into_inner())
}

fn samples_of(lab: &Lab, problem: &str) -> xtask::workspace::Location {
    lab.workspace
        .samples()
        .join(problem.trim_start_matches("boj"))
}

fn planted_mistakes(lab: &Lab, problem: &str) -> Result<()> {
    let samples = samples_of(lab, problem);
    let mut times: Vec<Duration> = Vec::new();
    let mut cells: Vec<u32> = Vec::new();
    for text in lab.sandbox.mistakes(problem)?.values() {
        lab.sandbox.write(&format!("{problem}/src/main.rs"), text)?;
        fs::remove_dir_all(&samples)?;
        times.push(lab.time_script(&format!("stress {problem} --seed 1"), 1)?.0);
        cells.push(
            samples
                .join("stress-1.in")
                .read()?
                .lines()
                .filter_map(area)
                .sum(),
        );
    }
    times.sort();
    cells.sort();
    let last = times.len() - 1;
    let (quickest, slowest) = (times[0].as_secs_f64(), times[last].as_secs_f64());
    println!(
        "| {problem} | {} | {quickest:.1} to {slowest:.1} | {} to {} |",
        times.len(),
        cells[0],
        cells[last]
    );
    Ok(())
}

/// Of a line that gives a grid's height and width.
fn area(line: &str) -> Option<u32> {
    let (height, width) = line.split_once(' ')?;
    Some(height.parse::<u32>().ok()? * width.parse::<u32>().ok()?)
}
