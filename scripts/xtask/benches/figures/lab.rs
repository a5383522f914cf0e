//! What every part needs: a throwaway workspace, programs built as the judge would, and timing.

use crate::sandbox::Sandbox;
use anyhow::{anyhow, ensure, Context, Result};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use xtask::bundle::Layout;
use xtask::compile::{judge_arguments, Builder, Checks, Compiler, Program, Recipe};
use xtask::problem::{Problem, ProblemId};
use xtask::process::{Ending, Limits, Outcome, Runner, Spec, MEGABYTE};
use xtask::workspace::Workspace;

/// The problems that come with the workspace, and that its figures are about.
pub const SHOWPIECES: [&str; 2] = ["boj9328", "boj1194"];

pub struct Lab {
    // First, so that it ends before its folder is removed.
    pub runner: Runner,
    pub workspace: Workspace,
    pub sandbox: Sandbox,
}

impl Lab {
    pub fn new() -> Result<Self> {
        let extras = [
            "boj9328",
            "boj1194",
            "samples/9328",
            "samples/1194",
            "common/examples",
        ];
        let sandbox = Sandbox::new(&extras).context("the benchmark needs boj9328 and boj1194")?;
        let workspace = Workspace::new(sandbox.root.clone(), sandbox.root.clone());
        Ok(Self {
            runner: Runner::start(&workspace)?,
            workspace,
            sandbox,
        })
    }

    /// Builds any file of the sandbox just as a submission is built.
    pub fn build(&self, file: &str) -> Result<Program> {
        let mut source = Problem::load(&self.workspace, &ProblemId::numbered(1194))?.solution();
        source.main = self.workspace.at(file);
        let recipe = Recipe {
            source,
            checks: Checks::default(),
            layout: Layout::Compact,
            name: format!("bench/{}", file.replace('/', "-")),
        };
        let program = Builder::new(&self.workspace).program(&recipe, &self.runner.scratch)?;
        program.map_err(|error| anyhow!("{file} does not compile:\n{error}"))
    }

    /// Runs a program that must succeed.
    pub fn run(&mut self, program: &Path, arguments: &[&str], input: &Path) -> Result<Outcome> {
        let limits = Limits {
            file_bytes: 400 * MEGABYTE,
            exact_memory: true,
            ..Limits::GENEROUS.with_time(Duration::from_secs(60))
        };
        let mut spec = Spec::new(program, limits).reading(input);
        spec.arguments = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        let outcome = self.runner.run(&spec)?;
        ensure!(
            outcome.measured.ending == Ending::Exited(0),
            "{arguments:?} failed: {}",
            outcome.stderr
        );
        Ok(outcome)
    }

    /// How long a script takes, and what it prints.
    pub fn time_script(&self, line: &str, status: i32) -> Result<(Duration, String)> {
        time(self.sandbox.script(line), status)
    }

    /// How long the judge's command alone takes on this text.
    pub fn time_bare_compile(&self, text: &str) -> Result<Duration> {
        self.sandbox.write("bare/Main.rs", text)?;
        let compiler = Compiler::from_environment(&self.workspace);
        compiler.version()?; // so that asking for it is over before the timing
        let mut command = compiler.command();
        command
            .args(judge_arguments("2021"))
            .current_dir(self.sandbox.root.join("bare"));
        Ok(time(command, 0)?.0)
    }
}

fn time(mut command: Command, status: i32) -> Result<(Duration, String)> {
    let started = Instant::now();
    let output = command.output()?;
    let elapsed = started.elapsed();
    let text = String::from_utf8(output.stdout)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.code() == Some(status),
        "{command:?}: {text}{complaint}"
    );
    Ok((elapsed, text))
}

/// The least of each of the times that `round` gives, in milliseconds.
pub fn best_of<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[Duration; N]>,
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, time) in best.iter_mut().zip(round()?) {
            *best = best.min(time.as_secs_f64() * 1000.0);
        }
    }
    Ok(best)
}

pub fn peak_megabytes(outcome: &Outcome) -> f64 {
    outcome.measured.peak_bytes as f64 / MEGABYTE as f64
}

/// `columns` are parted by `|`.
pub fn print_heading(columns: &str) {
    println!(
        "\n| {columns} |\n|{}",
        " --- |".repeat(columns.split('|').count())
    );
}
