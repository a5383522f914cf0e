//! Asks `checker.rs` about an output.

use super::ruling::Ruling;
use super::{Case, Finding, HelperFailure, HelperFault, ANSWER_FILE, INPUT_FILE, OUTPUT_FILE};
use crate::compile::Program;
use crate::process::{Limits, Runner, Spec};
use anyhow::Result;
use xtask_text::without_final_blank_lines;

/// In the order of the checker's arguments.
const FILES: [&str; 3] = [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE];
/// A checker that accepts an output beside this has no use for an answer.
const NO_ANSWER: &[u8] = b"no-answer-is-known\n";

pub fn judge(
    runner: &mut Runner,
    checker: &Program,
    case: &Case,
    output: &[u8],
) -> Result<Finding> {
    let input = case.input.as_bytes();
    let Some(answer) = &case.answer else {
        return judge_without_answer(runner, checker, input, output);
    };
    let answer = without_final_blank_lines(answer).as_bytes();
    let finding = ask(runner, checker, [input, output, answer])?;
    if !matches!(finding, Finding::Rejected { .. }) {
        return Ok(finding);
    }
    // A rejection counts only from a checker that accepts the answer itself.
    Ok(match ask(runner, checker, [input, answer, answer])? {
        Finding::Accepted => finding,
        Finding::Rejected { said, .. } => Finding::HelperFailed(HelperFailure::new(
            checker,
            HelperFault::RejectsTheAnswer,
            &said,
        )),
        failure => failure,
    })
}

fn judge_without_answer(
    runner: &mut Runner,
    checker: &Program,
    input: &[u8],
    output: &[u8],
) -> Result<Finding> {
    if run(runner, checker, [input, output, NO_ANSWER])?.accepts() {
        return Ok(Finding::Accepted);
    }
    // The output is wrong, or the checker needs an answer. As its own answer, only the first can fail it.
    let mut ruling = run_naming_files(runner, checker, [input, output, output])?;
    if ruling.accepts() {
        return Ok(Finding::Unanswered);
    }
    ruling.said = ruling.said.replace(ANSWER_FILE, OUTPUT_FILE);
    Ok(ruling.into_finding(checker))
}

fn ask(runner: &mut Runner, checker: &Program, texts: [&[u8]; 3]) -> Result<Finding> {
    Ok(run_naming_files(runner, checker, texts)?.into_finding(checker))
}

/// `Scanner::new` calls any file "input". To learn which it means, the checker runs again with one
/// blank line before the first file, two before the second and three before the third.
fn run_naming_files(runner: &mut Runner, checker: &Program, texts: [&[u8]; 3]) -> Result<Ruling> {
    let mut ruling = run(runner, checker, texts)?;
    if ruling.unnamed_failure().is_some() {
        let shifted = [0, 1, 2].map(|nth| ["\n".repeat(nth + 1).as_bytes(), texts[nth]].concat());
        let probe = run(runner, checker, shifted.each_ref().map(Vec::as_slice))?;
        ruling.name_the_file(match ruling.lines_until(&probe) {
            Some(shift @ 1..=3) => FILES[shift - 1],
            _ => "a file that Scanner::open would name,",
        });
    }
    Ok(ruling)
}

fn run(runner: &mut Runner, checker: &Program, texts: [&[u8]; 3]) -> Result<Ruling> {
    let mut spec = Spec::new(&checker.executable, Limits::GENEROUS);
    for (name, text) in FILES.into_iter().zip(texts) {
        spec = spec.with_path_argument(&runner.file(name, text)?);
    }
    Ok(Ruling::of(&runner.run(&spec)?))
}
