//! `stress.sh`

use super::{give_up, one_problem, unexpected, Status};
use crate::compile::Builder;
use crate::judge::{Arbiter, Case, Debugger};
use crate::problem::samples::{self, Origin};
use crate::problem::{create, Helper, Problem};
use crate::process::Runner;
use crate::report::{show_progress, Report, Skip};
use crate::stress::{
    Counterexample, Failure, Found, LargestFailure, Progress, Search, Tester, MOST_IN_FIRST_SEARCH,
};
use crate::workspace::{Location, Workspace};
use anyhow::{bail, ensure, Context, Result};
use lexopt::prelude::*;
use std::hash::{BuildHasher, RandomState};
use std::io::stdout;
use std::time::{Duration, Instant};

pub const HELP: &str = "\
Searches random inputs for a small one on which the solution fails, and tries the largest inputs.

Usage: ./scripts/stress.sh PROBLEM [--seed N] [--seconds S]

  PROBLEM      A name such as boj9328 or 9328, or the problem's folder. You can leave it out there.
  --seed N     Repeat the run that had this seed. By default, every run has a new seed.
  --seconds S  Search for this long. The default is 10.
";

/// A longer counterexample would weigh on the repository, and is kept under `target/`.
const LONGEST_SAMPLE: usize = 128 << 10;

struct Options {
    name: Option<String>,
    seed: u64,
    duration: Duration,
}

pub fn run(workspace: &Workspace, parser: lexopt::Parser) -> Result<Status> {
    let options = parse(parser)?;
    let builder = Builder::new(workspace);
    let problem = one_problem(workspace, options.name.as_deref(), "stress")?;
    let report = Report::new(workspace, &stdout());
    ensure_generator(&problem)?;
    println!("{}: seed {}", problem.id, options.seed);

    let mut runner = Runner::start(workspace)?;
    let tester = match Tester::new(&builder, &problem, &runner.scratch, options.seed)? {
        Ok(tester) => tester,
        Err(failure) => return Ok(give_up(workspace, &failure)),
    };
    if tester.judge.lacks_its_interactor() {
        bail!(report.skip_reason(&problem, Skip::NoInteractor));
    }
    let mut hunt = Hunt {
        tester: &tester,
        runner: &mut runner,
        debugger: Debugger::new(&builder, &tester.judge),
        report,
    };
    hunt.run(options.duration)
}

fn parse(mut parser: lexopt::Parser) -> Result<Options> {
    let mut name: Option<String> = None;
    let mut seed: u64 = RandomState::new().hash_one(0) % 1_000_000;
    let mut seconds: f64 = 10.0;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("seed") => seed = parser.value()?.parse().context("--seed")?,
            Long("seconds") => seconds = parser.value()?.parse().context("--seconds")?,
            Value(value) if name.is_none() => name = Some(value.string()?),
            _ => return Err(unexpected(argument)),
        }
    }
    ensure!(
        seconds > 0.0 && seconds <= 1e9,
        "--seconds must be above 0, and at most 1e9"
    );
    Ok(Options {
        name,
        seed,
        duration: Duration::from_secs_f64(seconds),
    })
}

fn ensure_generator(problem: &Problem) -> Result<()> {
    if problem.helper(Helper::Generator)?.is_some() {
        return Ok(());
    }
    let folder = problem.folder();
    create::helper(problem.workspace, &problem.id, Helper::Generator)?;
    let mut tasks = format!(
        "  {}: print one random valid input",
        folder.join(Helper::Generator.file())
    );
    if problem.helper(Helper::Naive)?.is_none() && problem.helper(Helper::Interactor)?.is_none() {
        create::helper(problem.workspace, &problem.id, Helper::Naive)?;
        let naive = folder.join(Helper::Naive.file());
        tasks += &format!("\n  {naive}: solve the problem in the simplest way, even if it is slow");
    }
    bail!("stress testing needs these new files. Fill them in, and then run this command again:\n{tasks}")
}

fn on_progress(progress: Progress) {
    show_progress(Some(progress));
}

struct Hunt<'a> {
    tester: &'a Tester<'a>,
    runner: &'a mut Runner,
    debugger: Debugger<'a>,
    report: Report<'a>,
}

impl Hunt<'_> {
    /// Half of the time is for small inputs. Then come the largest, and what is left is for any size.
    fn run(&mut self, duration: Duration) -> Result<Status> {
        let started = Instant::now();
        let mut search = Search::new(self.tester, &on_progress);
        if let Some(found) = search.run(started + duration / 2, MOST_IN_FIRST_SEARCH)? {
            return self.show_found(found);
        }
        if let Some(futility) = search.tally().futility() {
            show_progress(None);
            eprint!("{}", self.report.futile_search(self.tester, futility));
            return Ok(Status::Unable);
        }
        let deadline = started + duration.mul_f64(0.85);
        let largest = self.tester.try_largest(
            self.runner,
            &self.debugger,
            search.tally(),
            deadline,
            &on_progress,
        )?;
        if largest.is_ok() {
            if let Some(found) = search.run(started + duration, u64::MAX)? {
                return self.show_found(found);
            }
        }
        show_progress(None);
        print!("{}", self.report.searched(self.tester, search.tally()));
        match largest {
            Ok(largest) => print!(
                "{}",
                self.report
                    .largest(&self.tester.judge.problem.settings, &largest)
            ),
            Err(failure) => return self.show_largest_failure(failure),
        }
        Ok(Status::Passed)
    }

    fn show_found(&mut self, found: Found) -> Result<Status> {
        show_progress(None);
        match found {
            Found::Failure(failure) => self.shrink_and_save(*failure),
            Found::BrokenHelper(failure, input) => {
                eprint!("{}", self.report.broken_helper(&failure, input.as_deref()));
                Ok(Status::Unable)
            }
        }
    }

    fn shrink_and_save(&mut self, mut failure: Failure) -> Result<Status> {
        print!("{}", self.report.found(&failure));
        let shrunk = self
            .tester
            .shrink(self.runner, &mut failure, &on_progress)?;
        show_progress(None);
        print!("{}", self.report.shrunk(&shrunk));
        let Counterexample { case, judgement } = &failure.counterexample;
        self.explain("counterexample", &failure.counterexample)?;
        let confirmation = self.tester.confirm(self.runner, case)?;
        print!(
            "{}",
            self.report.unsteady(&judgement.finding, &confirmation)
        );

        let judge = &self.tester.judge;
        let can_be_checked = case.answer.is_some() || !matches!(judge.arbiter, Arbiter::Answer);
        if confirmation.is_steady() && can_be_checked && case.input.len() <= LONGEST_SAMPLE {
            let folder = samples::folder(judge.problem.workspace, &judge.problem.id);
            let added = samples::add(
                &folder,
                Origin::Counterexample,
                &case.input,
                case.answer.as_deref(),
            )?;
            print!("{}", self.report.added(&added));
        } else {
            print!("{}", self.report.kept(judge, &self.keep(case)?, false));
        }
        Ok(Status::Failed)
    }

    fn show_largest_failure(&mut self, failure: LargestFailure) -> Result<Status> {
        let judge = &self.tester.judge;
        match failure {
            LargestFailure::Run(kind, found, confirmation) => {
                print!("{}", self.report.largest_fails(&kind, &found.case));
                self.explain("largest", &found)?;
                print!(
                    "{}",
                    self.report
                        .unsteady(&found.judgement.finding, &confirmation)
                );
                print!(
                    "{}",
                    self.report.kept(judge, &self.keep(&found.case)?, false)
                );
            }
            LargestFailure::Overflow(kind, case, overflow) => {
                print!("{}", self.report.largest_fails(&kind, &case));
                print!("{}", self.report.largest_overflow(&overflow));
                print!("{}", self.report.kept(judge, &self.keep(&case)?, true));
            }
            LargestFailure::BrokenHelper(failure) => {
                eprint!("{}", self.report.broken_helper(&failure, None));
                return Ok(Status::Unable);
            }
        }
        Ok(Status::Failed)
    }

    fn explain(&mut self, name: &str, found: &Counterexample) -> Result<()> {
        let Counterexample { case, judgement } = found;
        let problem = self.tester.judge.problem;
        print!(
            "{}",
            self.report.headline(name, 0, judgement, &problem.settings)
        );
        print!("{}", self.report.details(problem, case, judgement));
        print!(
            "{}",
            self.report
                .diagnosis(&self.debugger.diagnose(self.runner, case, judgement)?)
        );
        Ok(())
    }

    /// Saves the case under `target/`, in a folder of its own. The result is its input's file.
    fn keep(&self, case: &Case) -> Result<Location> {
        let problem = self.tester.judge.problem;
        let fingerprint = xtask_text::hash(case.input.as_bytes()) >> 40;
        let name = format!("{}-{fingerprint:06x}", problem.id);
        let folder = problem.workspace.kept_inputs().join(name);
        let input_file = folder.join("1.in");
        input_file.replace(&case.input)?;
        if let Some(answer) = &case.answer {
            folder.join("1.out").replace(answer)?;
        }
        Ok(input_file)
    }
}
