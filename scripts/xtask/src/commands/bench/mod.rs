//! `bench.sh`. Whatever is compared is timed turn by turn in one run.

mod programs;
pub mod sandbox;
mod scripts;

use super::Status;
use anyhow::Result;
use clap::ValueEnum;
use sandbox::Sandbox;

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Solutions,
    Scanner,
    Check,
    Stress,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure [default: all, in about five minutes]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let original = std::env::current_dir()?;
    for part in if arguments.parts.is_empty() {
        Part::value_variants()
    } else {
        &arguments.parts
    } {
        let extras = ["boj9328", "boj1194", "samples/9328", "samples/1194"];
        let sandbox = Sandbox::new(&original, &std::env::current_exe()?, &extras)?;
        std::env::set_current_dir(&sandbox.root)?;
        match part {
            Part::Solutions => programs::solutions(&sandbox),
            Part::Scanner => programs::scanner(&sandbox),
            Part::Check => scripts::check(&sandbox),
            Part::Stress => scripts::stress(&sandbox),
        }?;
    }
    Ok(Status::Passed)
}

/// The least of each of the times that `round` gives, in milliseconds.
fn best_of<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[std::time::Duration; N]>,
) -> Result<[f64; N]> {
    (0..rounds).try_fold([f64::INFINITY; N], |best, _| {
        let times = round()?;
        Ok(std::array::from_fn(|i| {
            best[i].min(times[i].as_secs_f64() * 1000.0)
        }))
    })
}

fn heading(columns: &str) {
    println!(
        "\n| {columns} |\n|{}",
        " --- |".repeat(columns.split('|').count())
    );
}
