//! Each `scripts/NAME.sh` runs this program with `NAME` as its first argument.

use anyhow::{bail, Context, Result};
use lexopt::Parser;
use std::process::ExitCode;
use xtask::commands::{bundle, check, new, run, stress, Status};
use xtask::process::{end_quietly_on_a_closed_pipe, warden};
use xtask::report;
use xtask::workspace::Workspace;

type Command = fn(&Workspace, Parser) -> Result<Status>;

fn dispatch() -> Result<Status> {
    let mut parser = Parser::from_env();
    let name = parser.value().context("run this through scripts/*.sh")?;
    let (help, command): (&str, Command) = match name.to_str().unwrap_or_default() {
        "bundle" => (bundle::HELP, bundle::run),
        "check" => (check::HELP, check::run),
        "new" => (new::HELP, new::run),
        "run" => (run::HELP, run::run),
        "stress" => (stress::HELP, stress::run),
        warden::COMMAND => return warden::serve(parser.value()?.as_ref()).map(|()| Status::Passed),
        _ => bail!("there is no command {name:?}"),
    };
    let words = parser.raw_args()?;
    let has = |option: &str| words.as_slice().iter().any(|word| word == option);
    // The listener must outlive a browser that hangs up.
    if !has("--listen") {
        end_quietly_on_a_closed_pipe();
    }
    if has("--help") || has("-h") {
        print!("{help}");
        return Ok(Status::Passed);
    }
    command(&Workspace::from_environment()?, parser)
}

fn main() -> ExitCode {
    let status = dispatch().unwrap_or_else(|error| {
        eprint!("{}", report::error(&error));
        Status::Unable
    });
    ExitCode::from(status as u8)
}
