//! The scanner against std, on the inputs of `common/examples/reading.rs`.

use crate::lab::{best_of, peak_megabytes, print_heading, Lab};
use anyhow::{ensure, Result};
use std::path::Path;

const COUNT: &str = "3000000";

pub fn measure(lab: &mut Lab) -> Result<()> {
    let program = lab.build("common/examples/reading.rs")?;
    let reading = &program.executable;
    let no_input = Path::new("/dev/null");
    let kinds = String::from_utf8(lab.run(reading, &[], no_input)?.stdout)?;
    print_heading("input | scanner, ms | std, ms | ratio | peak MB");
    for kind in kinds.lines() {
        let text = lab.run(reading, &[kind, COUNT, "write"], no_input)?.stdout;
        let input = lab.runner.file("input", &text)?;
        let mut peak: f64 = 0.0;
        let [ours, std] = best_of(11, || {
            let ours = lab.run(reading, &[kind, COUNT, "scanner"], &input)?;
            let std = lab.run(reading, &[kind, COUNT, "std"], &input)?;
            ensure!(
                ours.stdout == std.stdout,
                "the scanner and std disagree on {kind}"
            );
            peak = peak.max(peak_megabytes(&ours));
            Ok([ours.measured.wall, std.measured.wall])
        })?;
        println!(
            "| {kind} | {ours:.1} | {std:.1} | {:.1}x | {peak:.1} |",
            std / ours
        );
    }
    Ok(())
}
