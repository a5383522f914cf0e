//! `stress.sh`

mod shrink;

use super::debugger::Debugger;
use super::{new::template, one_problem, Status};
use crate::bundle::hash;
use crate::compile::{Program, Role};
use crate::problem::{read_text, Problem};
use crate::run::{on_every_core, Limits, Runner};
use crate::verdict::{build_helper, failure, Judge, Judgement, Verdict};
use crate::{report, samples};
use anyhow::{bail, ensure, Context, Result};
use shrink::Choice;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Shrinking mostly ends well before this, but each try of a TLE takes the whole time limit.
const LONGEST_SHRINK: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// boj9328, 9328 or boj9328/. Inside a problem's folder it may be left out
    problem: Option<String>,
    /// Repeat an earlier run [default: a new seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search
    #[arg(long, value_name = "S", default_value_t = 10.0)]
    seconds: f64,
}

struct Tester<'a> {
    judge: Judge<'a>,
    generator: Program,
    naive: Program,
    seed: u64,
}

struct Counterexample {
    input: String,
    answer: String,
    judgement: Judgement,
}

pub fn run(arguments: &Arguments, typed_in: &Path) -> Result<Status> {
    let problem = one_problem(arguments.problem.as_deref(), typed_in, "stress")?;
    let duration = Duration::try_from_secs_f64(arguments.seconds)
        .ok()
        .filter(|duration| !duration.is_zero());
    let duration = duration.context("--seconds must be above 0")?;
    ensure!(
        !problem.settings.interactive,
        "stress.sh cannot judge an interactive problem"
    );
    create_missing_files(&problem)?;
    let seed = arguments
        .seed
        .unwrap_or_else(|| hash(format!("{:?}", Instant::now()).as_bytes()) % 1_000_000);
    println!("{}: seed {seed}", problem.name);

    let mut runner = Runner::start()?;
    let (judge, generator, naive) = std::thread::scope(|scope| {
        let (problem, scratch) = (&problem, &runner.scratch);
        let helpers = [Role::Generator, Role::Naive]
            .map(|role| scope.spawn(move || build_helper(problem, role, scratch)));
        let judge = Judge::new(problem, scratch);
        let [generator, naive] = helpers.map(|helper| helper.join().expect("a build panicked"));
        (judge, generator, naive)
    });
    let mut tester = Tester {
        judge: judge?,
        generator: generator?,
        naive: naive?,
        seed,
    };
    let Some((case, found)) = tester.search(duration)? else {
        return Ok(Status::Passed);
    };
    println!(
        "case {} fails, with an input of {} bytes; shrinking",
        case + 1,
        found.input.len()
    );
    // Or a TLE or an MLE would shrink to the very limit, and pass the next check.
    tester.judge.slack = 2;
    let Counterexample {
        input,
        answer,
        judgement,
    } = tester.shrink(&mut runner, case, found);

    print!(
        "{}",
        report::headline("counterexample", &judgement, &problem.settings)
    );
    print!("{}", report::details(&judgement, &input, &answer));
    let input_path = runner.file("input", input.as_bytes())?;
    print!(
        "{}",
        Debugger::default().explain(&problem, &judgement, &mut runner, &input_path)?
    );
    println!(
        "{}",
        samples::add(
            &problem.samples_folder(),
            samples::STRESS_PREFIX,
            &input,
            &answer
        )?
    );
    Ok(Status::Failed)
}

fn create_missing_files(problem: &Problem) -> Result<()> {
    let mut created = String::new();
    for (role, name, task) in [
        (Role::Generator, "generate", "print one random valid input"),
        (
            Role::Naive,
            "naive",
            "solve the problem in the plainest way, however slowly",
        ),
    ] {
        let (path, manifest) = (role.source(problem), problem.file("Cargo.toml"));
        if path.exists() {
            continue;
        }
        let text = template(&format!("{name}.rs"))?;
        fs::create_dir_all(problem.file("stress"))?;
        File::create_new(&path)?.write_all(text.as_bytes())?;
        if !read_text(&manifest)?.contains(&format!("stress/{name}.rs")) {
            let example = format!(
                "\n[[example]]\nname = \"{}-{name}\"\npath = \"stress/{name}.rs\"\n",
                problem.name
            );
            File::options()
                .append(true)
                .open(manifest)?
                .write_all(example.as_bytes())?;
        }
        created += &format!("\n  {}: {task}", path.display());
    }
    ensure!(
        created.is_empty(),
        "there is nothing to test with yet. Fill in these new files, then run it again:{created}"
    );
    Ok(())
}

impl Tester<'_> {
    /// The failing case with the lowest number, so that timing has no say in which is found.
    fn search(&self, duration: Duration) -> Result<Option<(u64, Counterexample)>> {
        let (next, started) = (AtomicU64::new(0), Instant::now());
        let failures: Mutex<Vec<(u64, Result<Counterexample>)>> = Mutex::default();
        on_every_core(usize::MAX, |runner| {
            while failures.lock().unwrap().is_empty()
                && (started.elapsed() < duration || next.load(Relaxed) == 0)
            {
                let case = next.fetch_add(1, Relaxed);
                if case % 64 == 0 {
                    report::progress(&format!(
                        "{case} cases in {} s",
                        started.elapsed().as_secs()
                    ));
                }
                let tried = self
                    .generate(runner, case, &[])
                    .and_then(|input| self.test(runner, input));
                failures
                    .lock()
                    .unwrap()
                    .extend(tried.transpose().map(|failure| (case, failure)));
            }
            Ok(())
        })?;
        report::progress("");
        let first = failures
            .into_inner()?
            .into_iter()
            .min_by_key(|failure| failure.0);
        if first.is_none() {
            let (cases, seconds) = (next.into_inner(), started.elapsed().as_secs_f64());
            println!(
                "no counterexample in {cases} cases ({:.0} a second)",
                cases as f64 / seconds
            );
        }
        first
            .map(|(case, failure)| Ok((case, failure?)))
            .transpose()
    }

    /// `files` are where to record the generator's choices, and then where to replay them from.
    fn generate(&self, runner: &mut Runner, case: u64, files: &[&str]) -> Result<String> {
        let seed = hash(&[self.seed, case].map(u64::to_le_bytes).concat());
        // Most cases grow slowly and stay small. One in eight grows fast, or a slow naive solution would
        // leave no time for large values.
        let size = if case % 8 == 7 {
            100.min(2 * case)
        } else {
            (seed >> 32) % (1 + 100.min(case / 5))
        };
        let (seed, size) = (seed.to_string(), size.to_string());
        self.helper(
            runner,
            Role::Generator,
            &[&[seed.as_str(), &size], files].concat(),
            Path::new("/dev/null"),
        )
    }

    fn test(&self, runner: &mut Runner, input: String) -> Result<Option<Counterexample>> {
        let path = runner.file("input", input.as_bytes())?;
        let answer = self.helper(runner, Role::Naive, &[], &path);
        let answer =
            answer.or_else(|error| bail!("{error}{}", report::section("input", &input)))?;
        let judgement = self.judge.judge(runner, &path, Some(&answer))?;
        Ok(
            (judgement.verdict != Some(Verdict::AC)).then_some(Counterexample {
                input,
                answer,
                judgement,
            }),
        )
    }

    /// What a helper prints, as it would be read back from a sample.
    fn helper(
        &self,
        runner: &mut Runner,
        role: Role,
        arguments: &[&str],
        input: &Path,
    ) -> Result<String> {
        let program = if role == Role::Naive {
            &self.naive
        } else {
            &self.generator
        };
        let outcome = runner.run(&program.executable, arguments, input, Limits::GENEROUS)?;
        if let Some((_, cause)) = failure(&outcome, Limits::GENEROUS.file_bytes - 1) {
            let stderr = report::without_panic_noise(&program.lines.translate(&outcome.stderr));
            let (source, stderr) = (
                role.source(self.judge.problem),
                report::section("standard error", &stderr),
            );
            bail!(
                "{} failed, so nothing was saved: {cause}\n{stderr}",
                source.display()
            );
        }
        Ok(samples::tidy(&String::from_utf8_lossy(&outcome.stdout)))
    }

    /// The generator's input and the choices behind it, when it replays `choices` or, with none, draws afresh.
    fn record(
        &self,
        runner: &mut Runner,
        case: u64,
        choices: Option<&[Choice]>,
    ) -> Result<(String, Vec<Choice>)> {
        let lines = choices
            .unwrap_or_default()
            .iter()
            .map(|choice| format!("{} {}\n", choice.place, choice.value));
        runner.file("replay", lines.collect::<String>().as_bytes())?;
        let recorded = runner.file("record", b"")?;
        let input = self.generate(
            runner,
            case,
            if choices.is_some() {
                &["record", "replay"]
            } else {
                &["record"]
            },
        )?;
        let parse = |line: &str| {
            let (place, value) = line.split_once(' ')?;
            Some(Choice {
                place: place.parse().ok()?,
                value: value.parse().ok()?,
            })
        };
        Ok((
            input,
            read_text(&recorded)?.lines().filter_map(parse).collect(),
        ))
    }

    fn shrink(&self, runner: &mut Runner, case: u64, mut best: Counterexample) -> Counterexample {
        let (deadline, mut passing) = (Instant::now() + LONGEST_SHRINK, HashSet::new());
        let Ok((_, choices)) = self.record(runner, case, None) else {
            return best;
        };
        shrink::shrink(choices, deadline, |candidate, current| {
            // A candidate on which a helper fails is no counterexample.
            let (input, made) = self.record(runner, case, Some(candidate)).ok()?;
            let simpler =
                (input.len(), shrink::weight(&made)) < (best.input.len(), shrink::weight(current));
            let id = hash(input.as_bytes());
            let fails = simpler
                && !passing.contains(&id)
                && (input == best.input
                    || match self.test(runner, input) {
                        Ok(Some(smaller)) => {
                            report::progress(&format!("{} bytes", smaller.input.len()));
                            best = smaller;
                            true
                        }
                        _ => !passing.insert(id),
                    });
            Some((made, fails))
        });
        report::progress("");
        best
    }
}
