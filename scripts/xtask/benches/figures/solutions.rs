//! The two solutions against a plain search, on largest-size inputs from `common/examples/grids.rs`.

use crate::lab::{best_of, peak_megabytes, print_heading, Lab};
use anyhow::{ensure, Result};
use std::path::Path;

const SHAPES: [&str; 5] = ["open", "random", "letters", "maze", "snake"];
/// Below this many milliseconds, a difference from start-up is too near the noise to divide by.
const CLEAR_OF_NOISE: f64 = 0.3;

pub fn measure(lab: &mut Lab) -> Result<()> {
    print_heading(
        "input | submission, ms | plain search, ms | start-up, ms | ratio, less start-up | peak MB",
    );
    race(lab, "boj9328", "bench/queue.rs", 100)?;
    race(lab, "boj1194", "stress/naive.rs", 600)
}

fn race(lab: &mut Lab, problem: &str, rival: &str, rounds: usize) -> Result<()> {
    lab.sandbox.write("empty.rs", "fn main() {}")?;
    let empty = lab.build("empty.rs")?;
    let grids = lab.build("common/examples/grids.rs")?;
    let ours = lab.build(&format!("{problem}/src/main.rs"))?;
    let plain = lab.build(&format!("{problem}/{rival}"))?;
    for shape in SHAPES {
        let text = lab
            .run(&grids.executable, &[problem, shape], Path::new("/dev/null"))?
            .stdout;
        let input = lab.runner.file("input", &text)?;
        let mut peak: f64 = 0.0;
        let [ours, plain, start_up] = best_of(rounds, || {
            let ours = lab.run(&ours.executable, &[], &input)?;
            let plain = lab.run(&plain.executable, &[], &input)?;
            let empty = lab.run(&empty.executable, &[], &input)?;
            ensure!(
                ours.stdout == plain.stdout,
                "{problem} and {rival} disagree on {shape}"
            );
            peak = peak.max(peak_megabytes(&ours));
            Ok([ours, plain, empty].map(|outcome| outcome.measured.wall))
        })?;
        let ratio = if ours - start_up >= CLEAR_OF_NOISE {
            format!("{:.1}x", (plain - start_up) / (ours - start_up))
        } else {
            "within noise".to_owned()
        };
        println!(
            "| {problem} {shape} | {ours:.2} | {plain:.2} | {start_up:.2} | {ratio} | {peak:.1} |"
        );
    }
    Ok(())
}
