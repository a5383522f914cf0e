//! Asks `checker.rs` about an output.

use super::{ruling, Case, Finding, HelperFailure, HelperFault};
use crate::compile::Program;
use crate::process::{Input, Limits, Runner};
use anyhow::Result;
use xtask_text::without_final_blank_lines;

pub fn judge(
    runner: &mut Runner,
    checker: &Program,
    case: &Case,
    output: &[u8],
) -> Result<Finding> {
    let answer = case.answer.as_deref().map(without_final_blank_lines);
    let finding = ask(runner, checker, &case.input, output, answer)?;
    let (Finding::Rejected { .. }, Some(text)) = (&finding, answer) else {
        return Ok(finding);
    };
    // A rejection counts only from a checker that accepts the answer itself.
    Ok(
        match ask(runner, checker, &case.input, text.as_bytes(), answer)? {
            Finding::Accepted => finding,
            Finding::Rejected { said, .. } => Finding::HelperFailed(HelperFailure::new(
                checker,
                HelperFault::RejectsTheAnswer,
                &said,
            )),
            failure => failure,
        },
    )
}

/// A missing answer can be opened. But once the checker reads from it, its ruling is worth nothing.
fn ask(
    runner: &mut Runner,
    checker: &Program,
    input: &str,
    output: &[u8],
    answer: Option<&str>,
) -> Result<Finding> {
    let mut spec = ruling::spec(runner, checker, Limits::GENEROUS, input)?
        .with_path_argument(&runner.file("output.txt", output)?);
    let answer_file = match answer {
        Some(text) => runner.file("answer.txt", text.as_bytes())?,
        None => {
            spec.input = Input::Placeholder;
            runner.link_to_stdin("answer.txt")?
        }
    };
    let outcome = runner.run(&spec.with_path_argument(&answer_file))?;
    if outcome.measured.has_read_placeholder {
        return Ok(Finding::Unanswered);
    }
    Ok(ruling::finding(checker, &outcome))
}
