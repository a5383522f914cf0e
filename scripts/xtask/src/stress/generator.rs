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

/// What the values are in a largest input.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Values {
    #[default]
    Random,
    Equal,
    Lowest,
    Highest,
    Ends,
}

impl Values {
    pub const ALL: [Self; 5] = [
        Self::Random,
        Self::Equal,
        Self::Lowest,
        Self::Highest,
        Self::Ends,
    ];

    fn word(self) -> &'static str {
        match self {
            Self::Random => "largest",
            Self::Equal => "largest-equal",
            Self::Lowest => "largest-lowest",
            Self::Highest => "largest-highest",
            Self::Ends => "largest-ends",
        }
    }
}

/// A kind of largest input.
#[derive(Clone, Copy, Default)]
pub struct Large {
    pub values: Values,
    /// The generator takes any number, and goes round its shapes.
    pub tree_shape: u64,
    pub held: Option<Held>,
}

/// The one size that is not at its upper bound.
#[derive(Clone, Copy)]
pub struct Held {
    pub place: u64,
    /// How far up its range it is.
    pub percent: u64,
}

#[derive(Clone, Copy)]
pub enum Extent {
    /// No size is more than `most` above its lower bound.
    Scaled {
        scale: Scale,
        most: u64,
    },
    Largest(Large),
}

/// It determines an input.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub extent: Extent,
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
    pub fn print(&self, runner: &mut Runner, draw: Draw) -> Result<Result<Printed, HelperFailure>> {
        self.run(runner, &self.spec(draw))
    }

    /// The input with the choices behind it. Those are taken from `replay`, or else drawn afresh.
    pub fn record(
        &self,
        runner: &mut Runner,
        draw: Draw,
        replay: Option<&[Choice]>,
    ) -> Result<Result<Generated, HelperFailure>> {
        let record = runner.file("record", b"")?;
        let mut spec = self.spec(draw).with_path_argument(&record);
        if let Some(choices) = replay {
            let lines: String = choices.iter().map(write_choice).collect();
            spec = spec.with_path_argument(&runner.file("replay", lines.as_bytes())?);
        }
        let printed = self.run(runner, &spec)?;
        let choices = std::fs::read_to_string(record)?
            .lines()
            .filter_map(read_choice)
            .collect();
        Ok(printed.map(|printed| Generated {
            input: printed.text,
            choices,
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

    fn spec(&self, draw: Draw) -> Spec {
        let mut spec = Spec::new(&self.program.executable, Limits::GENEROUS);
        let extent = match draw.extent {
            Extent::Scaled { scale, most } => format!("{},{},{most}", scale.values, scale.sizes),
            Extent::Largest(large) => {
                // `println!` makes a system call for each of millions of lines.
                spec.limits = spec.limits.with_time(Duration::from_secs(30));
                let held = large.held.map_or(String::new(), |held| {
                    format!(",{},{}", held.place, held.percent)
                });
                format!("{},{}{held}", large.values.word(), large.tree_shape)
            }
        };
        spec.arguments = vec![draw.seed.to_string(), extent];
        spec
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
