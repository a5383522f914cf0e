//! Runs `stress/generate.rs`. Its arguments and files are described in `common/src/random/source.rs`.

use super::shrink::{Choice, Generated};
use crate::compile::Program;
use crate::judge::{Crash, HelperFailure, HelperFault};
use crate::process::{Limits, Runner, Spec};
use anyhow::Result;
use std::time::Duration;
use xtask_text::tidy;

/// From 0, where a range gives only its few simplest values, to 100, where it is whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub values: u64,
    pub sizes: u64,
}

/// It determines an input.
pub struct Draw {
    seed: u64,
    /// The generator's second argument.
    extent: String,
    time: Duration,
}

impl Draw {
    /// No size is more than `most` above its lower bound.
    pub fn scaled(seed: u64, scale: Scale, most: u64) -> Self {
        Self {
            seed,
            extent: format!("{},{},{most}", scale.values, scale.sizes),
            time: Limits::GENEROUS.cpu,
        }
    }

    pub fn largest(seed: u64, extent: &str) -> Self {
        Self {
            seed,
            extent: extent.to_owned(),
            // std's `println!` makes a system call for each of millions of lines.
            time: Duration::from_secs(30),
        }
    }
}

/// What a helper printed, as it would be read back from a sample.
pub struct Printed {
    pub text: String,
    pub cpu: Duration,
}

pub fn run_helper(
    runner: &mut Runner,
    program: &Program,
    spec: &Spec,
) -> Result<Result<Printed, HelperFailure>> {
    let outcome = runner.run(spec)?;
    if let Some(crash) = Crash::of(&outcome, spec.limits.file_bytes - 1) {
        return Ok(Err(HelperFailure::new(
            program,
            HelperFault::Crash(crash),
            &outcome.stderr,
        )));
    }
    Ok(Ok(Printed {
        text: tidy(String::from_utf8_lossy(&outcome.stdout).into_owned()),
        cpu: outcome.measured.cpu,
    }))
}

pub struct Generator {
    pub program: Program,
}

impl Generator {
    pub fn print(
        &self,
        runner: &mut Runner,
        draw: &Draw,
    ) -> Result<Result<Printed, HelperFailure>> {
        self.run(runner, &self.spec(draw))
    }

    /// The input with the choices behind it. Those are taken from `replay`, or else drawn afresh.
    pub fn record(
        &self,
        runner: &mut Runner,
        draw: &Draw,
        replay: Option<&[Choice]>,
    ) -> Result<Result<Generated, HelperFailure>> {
        let record = runner.file("record", b"")?;
        let mut spec = self.spec(draw).with_path_argument(&record);
        if let Some(choices) = replay {
            let lines: String = choices.iter().map(write_choice).collect();
            spec = spec.with_path_argument(&runner.file("replay", lines.as_bytes())?);
        }
        let printed = self.run(runner, &spec)?;
        let record = std::fs::read_to_string(record)?;
        Ok(printed.map(|printed| Generated {
            input: printed.text,
            choices: record.lines().filter_map(read_choice).collect(),
            was_set_free: record.lines().any(|line| line == "free"),
        }))
    }

    /// A failure comes with the arguments that repeat it.
    fn run(&self, runner: &mut Runner, spec: &Spec) -> Result<Result<Printed, HelperFailure>> {
        Ok(
            run_helper(runner, &self.program, spec)?.map_err(|failure| HelperFailure {
                arguments: Some(spec.arguments[..2].join(" ")),
                ..failure
            }),
        )
    }

    fn spec(&self, draw: &Draw) -> Spec {
        let limits = Limits::GENEROUS.with_time(draw.time);
        Spec {
            arguments: vec![draw.seed.to_string(), draw.extent.clone()],
            ..Spec::new(&self.program.executable, limits)
        }
    }
}

fn write_choice(choice: &Choice) -> String {
    format!("{} {}\n", choice.place, choice.value)
}

fn read_choice(line: &str) -> Option<Choice> {
    let (place, value) = line.split_once(' ')?;
    Some(Choice {
        place: place.parse().ok()?,
        value: value.parse().ok()?,
    })
}
