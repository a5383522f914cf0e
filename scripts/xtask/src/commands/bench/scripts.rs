//! Times `check.sh` and `stress.sh` as users call them.

use super::sandbox::{Sandbox, SHOWPIECES};
use super::{best_of, heading};
use crate::compile::{build, judge_command, Role};
use crate::problem::{read_text, samples_folder, Problem};
use crate::run::{on_every_core, Runner};
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long `command` takes, and what it prints.
fn timed(mut command: Command, status: i32) -> Result<(Duration, String)> {
    let started = Instant::now();
    let output = command.output()?;
    let (elapsed, text) = (started.elapsed(), String::from_utf8(output.stdout)?);
    ensure!(
        output.status.code() == Some(status),
        "{command:?}: {text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((elapsed, text))
}

pub fn check(sandbox: &Sandbox) -> Result<()> {
    heading("workspace | bare compile, ms | edit to verdict | nothing changed");
    let (solution, mut edits) = (read_text(Path::new("boj9328/src/main.rs"))?, 0);
    let mut row = |workspace: &str| -> Result<()> {
        let [bare, edited, unchanged] = best_of(9, || {
            edits += 1;
            sandbox.write("boj9328/src/main.rs", format!("{solution}// {edits}\n"))?;
            let (edited, unchanged) = (
                timed(sandbox.script("check 9328"), 0)?.0,
                timed(sandbox.script("check 9328"), 0)?.0,
            );
            sandbox.write("Main.rs", timed(sandbox.script("bundle 9328"), 0)?.1)?;
            Ok([timed(judge_command("2021"), 0)?.0, edited, unchanged])
        })?;
        println!(
            "| {workspace} | {bare:.0} | {:.2}x | {:.2}x |",
            edited / bare,
            unchanged / bare
        );
        Ok(())
    };
    row("2 problems")?;
    let manifest = read_text(Path::new("boj1194/Cargo.toml"))?;
    for number in 20_000..20_998 {
        sandbox.write(
            &format!("boj{number}/Cargo.toml"),
            manifest.replace("1194", &number.to_string()),
        )?;
        sandbox.write(
            &format!("boj{number}/src/main.rs"),
            format!("fn main() {{ println!(\"{number}\") }}"),
        )?;
        sandbox.write(&format!("samples/{number}/1.in"), "")?;
        sandbox.write(&format!("samples/{number}/1.out"), number.to_string())?;
    }
    row("1,000 problems")?;
    let (mut library, module) = (
        read_text(Path::new("common/src/lib.rs"))?,
        read_text(Path::new("common/src/random.rs"))?,
    );
    for number in 0..100 {
        library += &format!("pub mod unused{number};\n");
        sandbox.write(&format!("common/src/unused{number}.rs"), &module)?;
    }
    sandbox.write("common/src/lib.rs", library)?;
    row(&format!(
        "and 100 unused modules of {} lines",
        module.lines().count()
    ))?;
    let [first, again] =
        [(); 2].map(|()| timed(sandbox.script("check"), 0).map(|(time, _)| time.as_secs_f64()));
    println!(
        "\nChecking all 1,000 (998 of them one line long): {:.0} s at first, {:.1} s again.",
        first?, again?
    );
    Ok(())
}

pub fn stress(sandbox: &Sandbox) -> Result<()> {
    heading("cases | a second | the same three processes, started bare | ratio");
    for (name, small) in [("boj9328", false), ("boj1194", false), ("boj1194", true)] {
        let path = format!("{name}/stress/generate.rs");
        let generator = read_text(Path::new(&path))?;
        sandbox.write(
            &path,
            if small {
                generator.replace("..=50", "..=8")
            } else {
                generator.clone()
            },
        )?;
        let [ours, bare] = best_of(5, || {
            let text = timed(sandbox.script(&format!("stress {name} --seconds 2")), 0)?.1;
            let rate = text
                .rsplit('(')
                .next()
                .and_then(|rest| rest.split(' ').next())
                .context("no rate")?;
            Ok([Duration::from_secs(1) / rate.parse()?, bare_case(name)?])
        })?;
        let sizes = if small { "up to 8 by 8" } else { "all sizes" };
        println!(
            "| {name}, {sizes} | {:.0} | {:.0} | {:.0}% |",
            1000.0 / ours,
            1000.0 / bare,
            100.0 * bare / ours
        );
        sandbox.write(&path, generator)?;
    }
    heading("planted mistake | seconds, with compiling | cells");
    for name in SHOWPIECES {
        for (mistake, text) in sandbox.mistakes(name)? {
            sandbox.write(&format!("{name}/src/main.rs"), text)?;
            fs::remove_dir_all(samples_folder(name))?;
            let seconds = timed(sandbox.script(&format!("stress {name} --seed 1")), 1)?
                .0
                .as_secs_f64();
            let input = read_text(&samples_folder(name).join("stress-1.in"))?;
            let area = |line: &str| {
                line.split_once(' ')
                    .and_then(|(h, w)| Some(h.parse::<u32>().ok()? * w.parse::<u32>().ok()?))
            };
            println!(
                "| {name} {mistake} | {seconds:.1} | {} |",
                input.lines().filter_map(area).sum::<u32>()
            );
        }
    }
    Ok(())
}

/// The time per case when every core runs the generator and both solutions on a tiny input, and nothing else.
fn bare_case(name: &str) -> Result<Duration> {
    let (problem, runner) = (Problem::load(name)?, Runner::start()?);
    let programs = [Role::Generator, Role::Naive, Role::Submission]
        .map(|role| build(&problem, role, &runner.scratch));
    let programs = programs.into_iter().collect::<Result<Vec<_>>>()?;
    let (started, rounds) = (Instant::now(), AtomicU32::new(0));
    on_every_core(usize::MAX, |_| {
        while started.elapsed().as_secs() < 2 {
            for program in &programs {
                let mut command = Command::new(&program.executable);
                command
                    .args(["1", "0"])
                    .env_clear()
                    .stdin(File::open(samples_folder(name).join("1.in"))?);
                ensure!(
                    command
                        .stdout(File::create("/dev/null")?)
                        .status()?
                        .success(),
                    "a bare run failed"
                );
            }
            rounds.fetch_add(1, Relaxed);
        }
        Ok(())
    })?;
    Ok(started.elapsed() / rounds.into_inner())
}
