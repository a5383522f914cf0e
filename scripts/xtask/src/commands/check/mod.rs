//! `check.sh`

mod one;

use super::{unexpected, Status};
use crate::compile::Builder;
use crate::desktop::watch::Watcher;
use crate::problem::find::{self, Survey};
use crate::problem::{folder_of, is_unfinished, samples, ProblemId};
use crate::process::{on_every_core, Runner};
use crate::report::{Report, Skip, Standing};
use crate::workspace::{Location, Workspace};
use anyhow::{ensure, Result};
use lexopt::prelude::*;
use one::Check;
use std::io::{stdout, IsTerminal};
use std::sync::Mutex;

pub const HELP: &str = "\
Compiles a solution as the judge does, and runs it on its samples.

Usage: ./scripts/check.sh [PROBLEM...] [--watch] [--copy] [--tests PATH]

  PROBLEM       A name such as boj9328 or 9328, or the problem's folder. If you leave it out, the
                problem whose folder you are in is checked. Anywhere else, all problems are checked.
  --watch       Check again whenever you save the solution, a library or a sample.
  --copy        Copy the submission to the clipboard if every sample passes.
  --tests PATH  Use the tests in this folder, or this one input file, instead of the samples.
";

#[derive(Default)]
struct Options {
    names: Vec<String>,
    watch: bool,
    copy: bool,
    tests: Option<Location>,
}

/// The problems to check.
struct Selection {
    survey: Survey,
    is_everything: bool,
}

pub fn run(workspace: &Workspace, parser: lexopt::Parser) -> Result<Status> {
    let options = parse(workspace, parser)?;
    let selection = select(workspace, &options)?;
    if !options.watch {
        return check(workspace, &Builder::new(workspace), &selection, &options);
    }
    let mut watcher = Watcher::new(folders_to_watch(workspace, &selection, &options));
    loop {
        watcher.mark();
        let builder = Builder::new(workspace);
        check(workspace, &builder, &selection, &options)?;
        watcher.add_files(builder.into_files_used());
        println!("watching for changes; Ctrl-C stops");
        watcher.wait_for_change();
        print!(
            "{}",
            if stdout().is_terminal() {
                "\x1b[H\x1b[2J"
            } else {
                "\n"
            }
        );
    }
}

fn parse(workspace: &Workspace, mut parser: lexopt::Parser) -> Result<Options> {
    let mut options = Options::default();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("watch") => options.watch = true,
            Long("copy") => options.copy = true,
            Long("tests") => options.tests = Some(workspace.argument(parser.value()?.as_ref())),
            Value(name) => options.names.push(name.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    if let Some(tests) = &options.tests {
        ensure!(tests.exists(), "there is no file or folder {tests}");
    }
    Ok(options)
}

fn select(workspace: &Workspace, options: &Options) -> Result<Selection> {
    let mut survey = Survey::default();
    for name in &options.names {
        survey.problems.push(find::named(workspace, name)?);
    }
    if survey.problems.is_empty() {
        survey
            .problems
            .extend(find::containing(workspace, workspace.typed_in())?);
    }
    let is_everything = survey.problems.is_empty();
    if is_everything {
        survey = find::survey(workspace)?;
    }
    ensure!(
        !survey.problems.is_empty() || !survey.strays.is_empty(),
        "there are no problems yet. To start one: {} 1000",
        workspace.script("new")
    );
    ensure!(
        !options.copy || survey.problems.len() == 1,
        "--copy works with one problem at a time. Name one problem"
    );
    ensure!(
        options.tests.is_none() || !is_everything,
        "--tests needs a problem's name"
    );
    Ok(Selection {
        survey,
        is_everything,
    })
}

fn folders_to_watch(
    workspace: &Workspace,
    selection: &Selection,
    options: &Options,
) -> Vec<Location> {
    let mut folders: Vec<Location> = options.tests.iter().cloned().collect();
    for id in &selection.survey.problems {
        folders.push(folder_of(workspace, id));
        folders.extend(samples::folders(workspace, id));
    }
    folders
}

fn check(
    workspace: &Workspace,
    builder: &Builder,
    selection: &Selection,
    options: &Options,
) -> Result<Status> {
    let report = Report::new(workspace, &stdout());
    let check = Check {
        workspace,
        builder,
        report,
        tests: options.tests.as_ref(),
        copy: options.copy,
        may_skip: selection.is_everything,
    };
    if let ([id], false) = (&selection.survey.problems[..], selection.is_everything) {
        let standing = check.problem(id, &mut Runner::start(workspace)?, &mut stdout())?;
        return Ok(status(&[standing]).unwrap_or(Status::Unable));
    }

    let mut summary: Vec<(String, Standing)> = Vec::new();
    for (id, standing) in check_on_every_core(&check, &selection.survey.problems)? {
        summary.push((id.to_string(), standing));
    }
    for stray in &selection.survey.strays {
        print!("{}", report.stray(stray));
        summary.push((format!("{:?}", stray.folder), Standing::Unable));
    }
    print!("{}", report.summary(&summary));
    let standings: Vec<Standing> = summary.into_iter().map(|(_, standing)| standing).collect();
    if let Some(status) = status(&standings) {
        return Ok(status);
    }
    // An extra run on an old compiler may have nothing to do. Any other check must judge something.
    let needs_newer_rust = standings.contains(&Standing::Skipped(Skip::NeedsNewerRust));
    if needs_newer_rust && builder.compiler.is_chosen() {
        return Ok(Status::Passed);
    }
    println!("error: nothing was judged");
    Ok(Status::Unable)
}

fn check_on_every_core<'a>(
    check: &Check,
    ids: &'a [ProblemId],
) -> Result<Vec<(&'a ProblemId, Standing)>> {
    let mut queue: Vec<&ProblemId> = ids.iter().collect();
    // Those in the cache go first. If they do not all fit, the others would push them out.
    queue.sort_by_cached_key(|id| !check.builder.remembers(id));
    let queue = Mutex::new(queue.into_iter());
    let next = || queue.lock().expect("no check panics").next();
    let done = Mutex::new(Vec::new());
    on_every_core(check.workspace, ids.len(), |runner| {
        while let Some(id) = next() {
            let mut text = Vec::new();
            let standing = if check.may_skip && is_unfinished(check.workspace, id) {
                text.extend(check.report.unfinished(id).bytes());
                Standing::Skipped(Skip::Unfinished)
            } else {
                check.problem(id, runner, &mut text)?
            };
            let mut done = done.lock().expect("no check panics");
            done.push((id, standing));
            print!(
                "[{}/{}] {}",
                done.len(),
                ids.len(),
                String::from_utf8_lossy(&text)
            );
        }
        Ok(())
    })?;
    let mut done = done.into_inner().expect("no check panics");
    done.sort_by_key(|&(id, _)| id);
    Ok(done)
}

/// `None` if every problem was skipped.
fn status(standings: &[Standing]) -> Option<Status> {
    let status = |standing: &Standing| match standing {
        Standing::Passed => Some(Status::Passed),
        Standing::Failed => Some(Status::Failed),
        Standing::Unable => Some(Status::Unable),
        Standing::Skipped(_) => None,
    };
    standings.iter().filter_map(status).max()
}
