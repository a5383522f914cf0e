//! `bench.sh`: measures the figures that the manual states, and prints them as Markdown tables.

mod bundle;
mod check;
mod io;
mod lab;
#[path = "../../tests/sandbox/mod.rs"]
mod sandbox;
mod solutions;
mod stress;

use anyhow::{ensure, Result};
use lab::Lab;

type Part = fn(&mut Lab) -> Result<()>;

const PARTS: &[(&str, Part)] = &[
    ("solutions", solutions::measure),
    ("io", io::measure),
    ("check", check::measure),
    ("bundle", bundle::measure),
    ("stress", stress::measure),
];

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let names: Vec<&str> = PARTS.iter().map(|&(name, _)| name).collect();
    let usage = format!(
        "Usage: ./scripts/bench.sh [PART...]\n\n  PART  {}. With none: all, in about ten minutes",
        names.join(", ")
    );
    if wanted.iter().any(|word| word == "--help" || word == "-h") {
        println!("Measures the figures that the manual states\n\n{usage}");
        return Ok(());
    }
    for word in &wanted {
        ensure!(
            names.contains(&word.as_str()),
            "there is no part {word:?}\n\n{usage}"
        );
    }
    for (name, measure) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure(&mut Lab::new()?)?;
        }
    }
    Ok(())
}
