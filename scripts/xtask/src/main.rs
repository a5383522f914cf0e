//! The command line. Each `scripts/NAME.sh` runs the subcommand of its name.

use anyhow::{Context, Result};
use clap::Parser;
use std::process::ExitCode;
use xtask::commands::{bench, bundle, check, new, stress, Status};
use xtask::problem::ROOT_VARIABLE;
use xtask::run::warden;

#[derive(Parser)]
enum Command {
    /// Judges submissions on their samples
    #[command(override_usage = "./scripts/check.sh [PROBLEM...] [--watch] [--copy]")]
    Check(check::Arguments),
    /// Prints the one file to paste into the judge
    #[command(override_usage = "./scripts/bundle.sh PROBLEM [--copy]")]
    Bundle(bundle::Arguments),
    /// Starts a problem, or adds samples to one
    #[command(
        override_usage = "./scripts/new.sh NUMBER [--paste]\n       ./scripts/new.sh --listen [--port N]"
    )]
    New(new::Arguments),
    /// Hunts for a small input on which a solution fails
    #[command(override_usage = "./scripts/stress.sh PROBLEM [--seed N] [--seconds S]")]
    Stress(stress::Arguments),
    /// Measures the figures in docs/performance.md
    #[command(override_usage = "./scripts/bench.sh [PART...]")]
    Bench(bench::Arguments),
}

fn run() -> Result<Status> {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == warden::COMMAND)
    {
        return warden::serve().map(|()| Status::Passed);
    }
    let command = Command::parse();
    let typed_in = std::env::current_dir()?;
    std::env::set_current_dir(
        std::env::var_os(ROOT_VARIABLE).context("run this through scripts/*.sh")?,
    )?;
    // SAFETY: this restores a default. Output into a closed pipe, as with `| head`, then ends the command quietly.
    if !matches!(command, Command::New(_)) {
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    }
    xtask::compile::notice_compiler();
    match command {
        Command::Check(arguments) => check::run(&arguments, &typed_in),
        Command::Bundle(arguments) => bundle::run(&arguments, &typed_in),
        Command::New(arguments) => new::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments, &typed_in),
        Command::Bench(arguments) => bench::run(&arguments),
    }
}

fn main() -> ExitCode {
    let status = run().unwrap_or_else(|error| {
        let (status, message) = Status::explain(&error);
        eprint!("{message}");
        status
    });
    ExitCode::from(status as u8)
}
