//! Runs a failing input again with debug assertions, to show what the judge's build hides.

use crate::bundle::FILE_NAME;
use crate::compile::{build, Program, Role};
use crate::problem::Problem;
use crate::report::{section, without_panic_noise};
use crate::run::{Limits, Runner};
use crate::verdict::{Judgement, Verdict};
use anyhow::Result;
use std::path::Path;

/// Its build is made only when first needed.
#[derive(Default)]
pub struct Debugger(Option<Result<Program>>);

impl Debugger {
    pub fn explain(
        &mut self,
        problem: &Problem,
        judgement: &Judgement,
        runner: &mut Runner,
        input: &Path,
    ) -> Result<String> {
        let panicked = judgement.outcome.stderr.contains("panicked at");
        if !matches!(judgement.verdict, Some(Verdict::WA | Verdict::PE) | None) && !panicked {
            return Ok(String::new());
        }
        let program = match self
            .0
            .get_or_insert_with(|| build(problem, Role::Debug, &runner.scratch))
        {
            Ok(program) => program,
            Err(error) => {
                return Ok(section(
                    "it does not compile with debug assertions",
                    &error.to_string(),
                ))
            }
        };
        let limits = Limits {
            cpu_ms: 3 * u64::from(problem.settings.time_limit_ms),
            ..Limits::GENEROUS
        };
        let arguments = [
            "RUST_BACKTRACE=1",
            &format!(
                "./{}",
                program
                    .executable
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
            ),
        ];
        let stderr = runner
            .run(Path::new("/usr/bin/env"), &arguments, input, limits)?
            .stderr;
        let (said, backtrace) = stderr
            .split_once("stack backtrace:")
            .unwrap_or((&stderr, ""));
        let said = without_panic_noise(&program.lines.translate(said));
        let is_new = said != without_panic_noise(&judgement.outcome.stderr);
        let mut text = section("with debug assertions", if is_new { &said } else { "" });
        if let Some(panic) = said
            .strip_suffix("with overflow\n")
            .and_then(|said| said.rsplit_once("panicked at "))
        {
            // An overflow in `sum` or `pow` is reported inside std, so look for the caller.
            let caller = backtrace
                .lines()
                .find_map(|frame| Some(program.lines.translate(&frame[frame.find(FILE_NAME)?..])));
            let place = panic.1.split(":\n").next().unwrap_or_default();
            let place = caller
                .as_deref()
                .filter(|_| place.starts_with('/'))
                .unwrap_or(place);
            text +=
                &format!("      integer overflow at {place}; the judge's build wraps silently\n");
        }
        Ok(text)
    }
}
