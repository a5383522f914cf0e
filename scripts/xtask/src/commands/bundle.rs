//! `bundle.sh`

use super::{give_up, one_problem, unexpected, Status};
use crate::compile::{Builder, Checks, Recipe};
use crate::desktop::clipboard;
use crate::judge::Uncompilable;
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::Result;
use lexopt::prelude::*;
use std::io::stderr;

pub const HELP: &str = "\
Prints the submission: one file with your solution and the library code that it uses.

Usage: ./scripts/bundle.sh PROBLEM [--copy] [--readable]

  PROBLEM     A name such as boj9328 or 9328, or the problem's folder. You can leave it out there.
  --copy      Copy the submission to the clipboard instead of printing it.
  --readable  Keep the line breaks and the comments of library code.
";

pub fn run(workspace: &Workspace, mut parser: lexopt::Parser) -> Result<Status> {
    let mut name: Option<String> = None;
    let mut copy = false;
    let mut readable = false;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("copy") => copy = true,
            Long("readable") => readable = true,
            Value(value) if name.is_none() => name = Some(value.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    let builder = Builder::new(workspace);
    let problem = one_problem(workspace, name.as_deref(), "bundle")?;
    let mut recipe = Recipe::submission(&problem, Checks::default());
    if readable {
        recipe = recipe.readable();
    }
    let submission = match builder.build(&recipe)? {
        Ok(built) => built.into_bundled(),
        Err(error) => return Ok(give_up(workspace, &Uncompilable::Solution(error))),
    };
    eprint!(
        "{}",
        Report::new(workspace, &stderr()).bundling_note(&submission)
    );
    if copy {
        clipboard::copy(&submission)?;
    } else {
        print!("{}", submission.text);
    }
    Ok(Status::Passed)
}
