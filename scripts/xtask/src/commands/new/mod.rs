//! `new.sh`

mod listen;

use super::{unexpected, Status};
use crate::desktop::paste;
use crate::problem::create::{self, Creation};
use crate::problem::samples::{self, Origin, Samples};
use crate::problem::{find, folder_of, Helper, Problem, ProblemId, Settings};
use crate::report::Report;
use crate::workspace::Workspace;
use anyhow::{anyhow, bail, ensure, Context, Result};
use lexopt::prelude::*;
use std::io::stdout;

pub const HELP: &str = "\
Creates a problem, or adds files to one that exists. It never overwrites your work.

Usage: ./scripts/new.sh NUMBER[_NAME] [--paste] [--checker] [--interactor]
       ./scripts/new.sh --listen [--port N]

  NUMBER        The problem's number or URL. A name such as 1000_dfs creates a second solution.
  --paste       Ask for an example's input and output, and save them as the next sample.
  --checker     Add checker.rs, for a problem that has more than one right answer.
  --interactor  Add interactor.rs, which plays the judge's side of an interactive problem.
  --listen      Receive problems from the Competitive Companion browser extension until Ctrl-C.
  --port N      Listen on this port. The default is 10043.
";

#[derive(Default)]
struct Options {
    name: Option<String>,
    paste: bool,
    helpers: Vec<Helper>,
    listen: bool,
    port: Option<u16>,
}

pub fn run(workspace: &Workspace, parser: lexopt::Parser) -> Result<Status> {
    let options = parse(parser)?;
    if options.listen {
        return listen::serve(workspace, options.port);
    }
    let id = identify(workspace, options.name.as_deref())?;
    let inherited = settings_of_first_solution(workspace, &id)?;
    let creation = start(workspace, &id, &inherited.clone().unwrap_or_default())?;
    if creation == Creation::Created && inherited.is_none() {
        println!("set the problem's own limits in {id}/Cargo.toml");
    }
    for &helper in &options.helpers {
        ensure_no_rival(&Problem::load(workspace, &id)?, helper)?;
        let file = folder_of(workspace, &id).join(helper.file());
        match create::helper(workspace, &id, helper)? {
            Creation::Created => println!("created {file}. Edit it to fit this problem"),
            Creation::Existed => println!("{file} exists, and is left as it is"),
        }
    }
    if options.paste {
        paste_sample(workspace, &id)?;
    } else if Samples::of(workspace, &id)?.samples.is_empty() {
        println!(
            "to add a sample, run: {} {} --paste",
            workspace.script("new"),
            id.short()
        );
    }
    say_next_step(workspace, &id);
    Ok(Status::Passed)
}

fn parse(mut parser: lexopt::Parser) -> Result<Options> {
    let mut options = Options::default();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("paste") => options.paste = true,
            Long("checker") => options.helpers.push(Helper::Checker),
            Long("interactor") => options.helpers.push(Helper::Interactor),
            Long("listen") => options.listen = true,
            Long("port") => options.port = Some(parser.value()?.parse().context("--port")?),
            Value(name) if options.name.is_none() => options.name = Some(name.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    let is_for_one_problem = options.name.is_some() || options.paste || !options.helpers.is_empty();
    ensure!(
        !options.listen || !is_for_one_problem,
        "--listen takes no other argument but --port"
    );
    ensure!(
        options.listen || options.port.is_none(),
        "--port goes with --listen"
    );
    ensure!(
        options.helpers.len() < 2,
        "a problem has a checker or an interactor, not both"
    );
    Ok(options)
}

fn identify(workspace: &Workspace, name: Option<&str>) -> Result<ProblemId> {
    let new = workspace.script("new");
    let Some(name) = name else {
        bail!("name a problem: {new} 1000, or {new} --listen");
    };
    let is_usable = |id: &ProblemId| id.is_well_formed() || find::is_problem(workspace, id);
    let typed = ProblemId::typed(name.trim_end_matches('/')).filter(is_usable);
    typed.or_else(|| ProblemId::in_address(name)).with_context(|| {
        format!("{name:?} is not a Baekjoon problem number or URL. Try {new} 1000, or {new} 1000_dfs for a second solution")
    })
}

fn settings_of_first_solution(workspace: &Workspace, id: &ProblemId) -> Result<Option<Settings>> {
    let first = id.first_solution();
    if find::is_problem(workspace, id) || !find::is_problem(workspace, &first) {
        return Ok(None);
    }
    Ok(Some(Problem::load(workspace, &first)?.settings))
}

/// Creates the problem unless it exists, and says which.
fn start(workspace: &Workspace, id: &ProblemId, settings: &Settings) -> Result<Creation> {
    let creation = create::problem(workspace, id, settings)?;
    match creation {
        Creation::Created => println!(
            "created {id}/ with limits of {} ms and {} MB",
            settings.time_limit_ms, settings.memory_limit_mb
        ),
        Creation::Existed => println!("{id}/ exists, and is left as it is"),
    }
    if let Err(complaint) = create::update_lock_file(workspace)? {
        let report = Report::new(workspace, &stdout());
        eprint!(
            "{}",
            report.lock_file_not_updated(&find::survey(workspace)?.strays, &complaint)
        );
    }
    Ok(creation)
}

/// Only one thing can decide whether an output is right.
fn ensure_no_rival(problem: &Problem, helper: Helper) -> Result<()> {
    let file = helper.file();
    ensure!(
        problem.settings.tolerance().is_none(),
        "{file} would replace the tolerance in {}/Cargo.toml. Remove that first",
        problem.id
    );
    let other = if helper == Helper::Checker {
        Helper::Interactor
    } else {
        Helper::Checker
    };
    match problem.helper(other)? {
        Some(rival) => bail!("{file} would replace {}. Remove that first", rival.main),
        None => Ok(()),
    }
}

fn paste_sample(workspace: &Workspace, id: &ProblemId) -> Result<()> {
    let folder = samples::folder(workspace, id);
    let save = |input: &str, answer: Option<&str>| -> Result<()> {
        let added = samples::add(&folder, Origin::Example, input, answer)?;
        print!("{}", Report::new(workspace, &stdout()).added(&added));
        Ok(())
    };
    if has_interactor(workspace, id) {
        let input = paste::ask_again_if_blank("the test data that the interactor will read")?;
        return save(
            &input.context("no input was typed, so nothing was saved")?,
            None,
        );
    }
    let input = paste::ask_again_if_blank("the example's input")?.unwrap_or_default();
    let error = match paste::ask_again_if_blank("the example's output") {
        Ok(Some(answer)) if !answer.trim().is_empty() => return save(&input, Some(&answer)),
        Ok(_) => anyhow!("no output was typed"),
        Err(error) => error,
    };
    ensure!(!input.trim().is_empty(), "{error:#}, so nothing was saved");
    save(&input, None)?;
    bail!("{error:#}. The input was saved. Write its .out file, or paste the whole example again")
}

fn has_interactor(workspace: &Workspace, id: &ProblemId) -> bool {
    let interactor =
        Problem::load(workspace, id).and_then(|problem| problem.helper(Helper::Interactor));
    matches!(interactor, Ok(Some(_)))
}

fn say_next_step(workspace: &Workspace, id: &ProblemId) {
    println!(
        "write your solution in {id}/src/main.rs, then run: {} {id} --copy",
        workspace.script("check")
    );
}
