//! `new.sh`

mod listen;

use super::Status;
use crate::problem::{read_text, samples_folder, Settings};
use crate::samples;
use anyhow::{ensure, Context, Result};
use std::fs;
use std::io::{stdin, IsTerminal, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's number or address
    #[arg(conflicts_with = "listen")]
    number: Option<String>,
    /// Also ask for an example's input and output, and save them as the next sample
    #[arg(long, conflicts_with = "listen")]
    paste: bool,
    /// Take problems from the Competitive Companion browser extension until Ctrl-C
    #[arg(long)]
    listen: bool,
    /// The port to listen on
    #[arg(long, value_name = "N", default_value_t = 10043, requires = "listen")]
    port: u16,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    if arguments.listen {
        return listen::serve(arguments.port);
    }
    let given = arguments
        .number
        .as_deref()
        .context("name a problem: ./scripts/new.sh 1000, or ./scripts/new.sh --listen")?;
    let number = parse_number(given.trim_start_matches("boj").trim_end_matches('/'))
        .or_else(|| number_in_address(given));
    let number = number.with_context(|| {
        format!("{given:?} is not a Baekjoon number or address. Try: ./scripts/new.sh 1000")
    })?;
    let name = format!("boj{number}");
    let settings = Settings {
        time_limit_ms: 1000,
        memory_limit_mb: 256,
        ..Settings::default()
    };
    if create(number, &settings)? {
        println!("set the problem's own limits in {name}/Cargo.toml");
    }
    if arguments.paste {
        let input = ask("input")?;
        let answer = ask("output")?;
        ensure!(
            !answer.trim().is_empty(),
            "no output was typed, so nothing was saved"
        );
        println!(
            "{}",
            samples::add(&samples_folder(&name), "", &input, &answer)?
        );
    } else if samples::list(&samples_folder(&name))?.is_empty() {
        println!("add a sample: ./scripts/new.sh {number} --paste");
    }
    say_next_step(&name);
    Ok(Status::Passed)
}

fn say_next_step(name: &str) {
    println!("write {name}/src/main.rs, then: ./scripts/check.sh {name} --copy");
}

fn parse_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|&number| number > 0)
}

fn number_in_address(address: &str) -> Option<u32> {
    let rest = address
        .trim_start_matches("https://")
        .trim_start_matches("http://")
        .trim_start_matches("www.");
    let rest = rest
        .strip_prefix("acmicpc.net/problem/")
        .or(rest.strip_prefix("boj.kr/"))?;
    parse_number(rest.split(['?', '#']).next()?.trim_end_matches('/'))
}

fn ask(what: &str) -> Result<String> {
    println!("paste the example's {what}, then press Ctrl-D:");
    let (mut bytes, mut chunk) = (Vec::new(), [0; 8192]);
    // A terminal hands over whole lines. Anything less, be it nothing or half a line, means Ctrl-D.
    while let count @ 1.. = stdin().read(&mut chunk)? {
        bytes.extend(&chunk[..count]);
        if stdin().is_terminal() && !bytes.ends_with(b"\n") {
            println!();
            break;
        }
    }
    let text = String::from_utf8(bytes).context("cannot read the example")?;
    // Linux drops the rest of a typed line without a word.
    let cut = stdin().is_terminal() && text.lines().any(|line| line.len() >= 4095);
    ensure!(
        !cut,
        "the terminal cuts lines at 4,095 bytes, so nothing was saved. Save this example as files"
    );
    Ok(text)
}

pub(super) fn template(name: &str) -> Result<String> {
    read_text(&Path::new("scripts/templates").join(name))
}

/// Creates the problem unless it exists, says which, and returns whether it did.
fn create(number: u32, settings: &Settings) -> Result<bool> {
    let name = format!("boj{number}");
    let Settings {
        title,
        time_limit_ms,
        memory_limit_mb,
        interactive,
        ..
    } = settings;
    let is_new = !Path::new(&name).exists();
    if is_new {
        let fill = |name: &str| -> Result<String> {
            Ok(template(name)?
                .replace("{{number}}", &number.to_string())
                .replace("{{time-limit-ms}}", &time_limit_ms.to_string())
                .replace(
                    "{{memory-limit-mb}}",
                    &format!(
                        "{memory_limit_mb}{}",
                        if *interactive {
                            "\ninteractive = true"
                        } else {
                            ""
                        }
                    ),
                ))
        };
        // The title goes in last, and quoted, so that nothing in it is taken for a placeholder or for TOML.
        let manifest = fill("manifest.toml")?
            .replace("{{title}}", &toml::Value::from(title.as_str()).to_string());
        manifest
            .parse::<toml::Table>()
            .context("scripts/templates/manifest.toml does not give valid TOML")?;
        // The folder appears whole or not at all: half a crate would stop Cargo for every problem.
        let staging = tempfile::Builder::new().prefix(".new-").tempdir_in(".")?;
        let folder = staging.path().join(&name);
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), fill("main.rs")?)?;
        fs::rename(folder, &name).with_context(|| format!("cannot create {name}"))?;
        println!("created {name}/ with limits of {time_limit_ms} ms and {memory_limit_mb} MB");
    } else {
        ensure!(
            Path::new(&name).join("Cargo.toml").exists(),
            "{name} exists, but has no Cargo.toml. Move it away first"
        );
        println!("{name}/ exists, and is left as it is");
    }
    fs::create_dir_all(samples_folder(&name))?;
    // In a group of its own, Ctrl-C lets it finish.
    let cargo = Command::new("cargo")
        .args(["update", "--workspace", "--offline", "--quiet"])
        .process_group(0)
        .output();
    let cargo = cargo.context("cannot run cargo. Install Rust from https://rustup.rs")?;
    if !cargo.status.success() {
        eprint!(
            "Cargo.lock is not updated, because Cargo says:\n{}",
            String::from_utf8_lossy(&cargo.stderr)
        );
    }
    Ok(is_new)
}
