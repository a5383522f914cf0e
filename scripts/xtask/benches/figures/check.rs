//! `check.sh`, as users call it.

use crate::lab::{best_of, print_heading, Lab};
use anyhow::Result;
use walkdir::WalkDir;

pub fn measure(lab: &mut Lab) -> Result<()> {
    print_heading("workspace | bare compile, ms | edit to verdict | nothing changed");
    edit_to_verdict(lab, "2 problems")?;
    for number in 20_000..20_998 {
        add_problem(
            lab,
            number,
            &format!("fn main() {{ println!(\"{number}\") }}"),
            &number.to_string(),
        )?;
    }
    edit_to_verdict(lab, "1,000 problems")?;

    let first = lab.time_script("check", 0)?.0.as_secs_f64();
    let again = lab.time_script("check", 0)?.0.as_secs_f64();
    let files = WalkDir::new(lab.workspace.cache()).into_iter().flatten();
    let bytes: u64 = files
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    println!("\nChecking all 1,000 (998 of them one line long): {first:.0} s at first, {again:.1} s again.");
    println!("The cache then holds {} MB.", bytes >> 20);
    long_output(lab)
}

fn add_problem(lab: &Lab, number: u32, solution: &str, answer: &str) -> Result<()> {
    let manifest = lab
        .sandbox
        .read("boj1194/Cargo.toml")?
        .replace("1194", &number.to_string());
    lab.sandbox.write(
        &format!("boj{number}/Cargo.toml"),
        manifest.replace("= 2000", "= 10000"),
    )?;
    lab.sandbox
        .write(&format!("boj{number}/src/main.rs"), solution)?;
    lab.sandbox.write(&format!("samples/{number}/1.in"), "")?;
    lab.sandbox
        .write(&format!("samples/{number}/1.out"), answer)
}

fn edit_to_verdict(lab: &Lab, workspace: &str) -> Result<()> {
    let mut solution = lab.sandbox.read("boj9328/src/main.rs")?;
    let [bare, edited, unchanged] = best_of(9, || {
        solution += "// An edit.\n";
        lab.sandbox.write("boj9328/src/main.rs", &solution)?;
        let edited = lab.time_script("check 9328", 0)?.0;
        let unchanged = lab.time_script("check 9328", 0)?.0;
        let bare = lab.time_bare_compile(&lab.time_script("bundle 9328", 0)?.1)?;
        Ok([bare, edited, unchanged])
    })?;
    println!(
        "| {workspace} | {bare:.0} | {:.2}x | {:.2}x |",
        edited / bare,
        unchanged / bare
    );
    Ok(())
}

fn long_output(lab: &Lab) -> Result<()> {
    let solution = r#"fn main() { print!("{}", "123456789\n".repeat(5_000_000) + "wrong") }"#;
    add_problem(
        lab,
        1,
        solution,
        &("123456789\n".repeat(5_000_000) + "right"),
    )?;
    let [milliseconds] = best_of(3, || Ok([lab.time_script("check 1", 1)?.0]))?;
    println!("Reporting a 50 MB output whose last line is wrong: {milliseconds:.0} ms.");
    Ok(())
}
