//! The scanner and the printer against std, in the whole programs of `common/examples/io.rs`, and
//! what they add to a submission.

use crate::lab::{best_of, peak_megabytes, print_heading, Lab};
use anyhow::{ensure, Result};
use std::path::Path;

const A_PLUS_B: &str = "#[allow(unused_imports)]
use common::buffered::{print, println};
use common::{Printer, Scanner};

fn main() {
    let mut input = Scanner::stdin();
    let mut out = Printer::stdout();

    let (a, b): (i64, i64) = input.read();
    out.println(a + b);
}
";

pub fn measure(lab: &mut Lab) -> Result<()> {
    whole_programs(lab)?;
    a_plus_b(lab)
}

fn whole_programs(lab: &mut Lab) -> Result<()> {
    let example = lab.build("common/examples/io.rs")?;
    let programs = &example.executable;
    let no_input = Path::new("/dev/null");
    let names = String::from_utf8(lab.run(programs, &[], no_input)?.stdout)?;
    print_heading("program | common, ms | std, ms | ratio | common, peak MB | std, peak MB");
    for name in names.lines() {
        let text = lab.run(programs, &[name, "input"], no_input)?.stdout;
        let input = lab.runner.file("input", &text)?;
        let (mut our_peak, mut std_peak) = (0.0, 0.0);
        let [ours, std] = best_of(15, || {
            let ours = lab.run(programs, &[name, "common"], &input)?;
            let std = lab.run(programs, &[name, "std"], &input)?;
            ensure!(
                ours.stdout == std.stdout,
                "common and std disagree on {name}"
            );
            our_peak = peak_megabytes(&ours).max(our_peak);
            std_peak = peak_megabytes(&std).max(std_peak);
            Ok([ours.measured.wall, std.measured.wall])
        })?;
        let ratio = std / ours;
        println!("| {name} | {ours:.1} | {std:.1} | {ratio:.1}x | {our_peak:.1} | {std_peak:.1} |");
    }
    Ok(())
}

fn a_plus_b(lab: &Lab) -> Result<()> {
    lab.sandbox.write("boj1194/src/main.rs", A_PLUS_B)?;
    let (_, submission) = lab.time_script("bundle 1194", 0)?;
    let [ours, empty] = best_of(25, || {
        let ours = lab.time_bare_compile(&submission)?;
        Ok([ours, lab.time_bare_compile("fn main() {}")?])
    })?;
    print_heading("submission | KB | compile, ms | an empty program, ms | ratio");
    let kilobytes = submission.len() as f64 / 1024.0;
    let ratio = ours / empty;
    println!("| A + B | {kilobytes:.1} | {ours:.0} | {empty:.0} | {ratio:.1}x |");
    Ok(())
}
