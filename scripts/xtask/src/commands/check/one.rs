//! Checks one problem.

use crate::compile::Builder;
use crate::desktop::clipboard;
use crate::judge::{Debugger, Finding, Judge, Uncompilable};
use crate::problem::samples::{Sample, Samples};
use crate::problem::{Problem, ProblemId};
use crate::process::Runner;
use crate::report::{self, Report, Skip, Standing};
use crate::workspace::{Location, Workspace};
use anyhow::{bail, Result};
use std::io::Write;

/// Later failures get a headline only.
const MOST_EXPLAINED: usize = 3;

pub struct Check<'a> {
    pub workspace: &'a Workspace,
    pub builder: &'a Builder<'a>,
    pub report: Report<'a>,
    /// A folder or a file to judge on, instead of the samples.
    pub tests: Option<&'a Location>,
    pub copy: bool,
    /// Whether a problem that cannot be judged yet is passed over, as opposed to being an error.
    pub may_skip: bool,
}

impl Check<'_> {
    /// Whatever goes wrong with the problem is written to `out`, so that it stops no other's check.
    pub fn problem(
        &self,
        id: &ProblemId,
        runner: &mut Runner,
        out: &mut dyn Write,
    ) -> Result<Standing> {
        let problem = Problem::load(self.workspace, id);
        let title = problem
            .as_ref()
            .map_or("", |problem| &problem.settings.title);
        write!(out, "{}", self.report.title(id, title))?;
        match problem.and_then(|problem| self.build_and_judge(&problem, runner, out)) {
            Ok(standing) => Ok(standing),
            Err(error) => {
                write!(out, "{}", report::error(&error))?;
                Ok(Standing::Unable)
            }
        }
    }

    fn build_and_judge(
        &self,
        problem: &Problem,
        runner: &mut Runner,
        out: &mut dyn Write,
    ) -> Result<Standing> {
        if let Some(version) = &problem.rust_version {
            if self.builder.compiler.is_older_than(version)? {
                return self.skip(problem, Skip::NeedsNewerRust, out);
            }
        }
        let judge = match Judge::new(self.builder, problem, &runner.scratch)? {
            Ok(judge) => judge,
            Err(failure) => {
                write!(out, "{}", self.report.uncompilable(&failure))?;
                return Ok(match failure {
                    Uncompilable::Solution(_) => Standing::Failed,
                    Uncompilable::Helper(..) => Standing::Unable,
                });
            }
        };
        write!(
            out,
            "{}",
            self.report.bundling_note(&judge.submission.bundled)
        )?;
        if judge.lacks_its_interactor() {
            return self.skip(problem, Skip::NoInteractor, out);
        }
        let found = match self.tests {
            Some(folder) if folder.path().is_dir() => Samples::in_folder(folder)?,
            Some(file) => Samples::of_file(file)?,
            None => Samples::of(self.workspace, &problem.id)?,
        };
        write!(out, "{}", self.report.other_files(&found.other_files))?;
        if found.samples.is_empty() {
            if let Some(tests) = self.tests {
                bail!("there is no test data in {tests}. Name the files like 1.in and 1.out");
            }
            return self.skip(problem, Skip::NoSamples, out);
        }

        let standing = self.judge_samples(&judge, &found.samples, runner, out)?;
        if self.copy && standing == Standing::Passed {
            clipboard::copy(&judge.submission.bundled)?;
        } else if self.copy {
            writeln!(out, "  nothing was copied")?;
        }
        Ok(standing)
    }

    fn skip(&self, problem: &Problem, skip: Skip, out: &mut dyn Write) -> Result<Standing> {
        if !self.may_skip {
            bail!(self.report.skip_reason(problem, skip));
        }
        write!(out, "{}", self.report.skipped(problem, skip))?;
        Ok(Standing::Skipped(skip))
    }

    fn judge_samples(
        &self,
        judge: &Judge,
        samples: &[Sample],
        runner: &mut Runner,
        out: &mut dyn Write,
    ) -> Result<Standing> {
        let report = self.report;
        let width = samples
            .iter()
            .map(|sample| sample.name.chars().count())
            .max()
            .unwrap_or(0);
        let debugger = Debugger::new(self.builder, judge);
        let mut passed = 0;
        let mut failed = 0;
        let mut not_passed: usize = 0;
        for sample in samples {
            let case = match judge.case_of(sample) {
                Ok(case) => case,
                Err(error) => {
                    write!(
                        out,
                        "{}",
                        report.unreadable_sample(&sample.name, width, &error)
                    )?;
                    continue;
                }
            };
            let judgement = judge.judge(runner, &case)?;
            write!(
                out,
                "{}",
                report.headline(&sample.name, width, &judgement, &judge.problem.settings)
            )?;
            if judgement.finding.is_accepted() {
                passed += 1;
                continue;
            }
            not_passed += 1;
            failed += usize::from(judgement.finding.is_failure());
            if let Finding::Unanswered = judgement.finding {
                write!(out, "{}", report.missing_answer(sample))?;
            }
            if not_passed <= MOST_EXPLAINED {
                write!(out, "{}", report.details(judge.problem, &case, &judgement))?;
                write!(
                    out,
                    "{}",
                    report.diagnosis(&debugger.diagnose(runner, &case, &judgement)?)
                )?;
            }
        }
        write!(
            out,
            "{}",
            report.tally(
                passed,
                samples.len(),
                not_passed.saturating_sub(MOST_EXPLAINED)
            )
        )?;
        Ok(if passed + failed < samples.len() {
            Standing::Unable
        } else if failed > 0 {
            Standing::Failed
        } else {
            Standing::Passed
        })
    }
}
