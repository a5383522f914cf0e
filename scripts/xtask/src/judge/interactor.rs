//! Judges a solution by its dialogue with `interactor.rs`.

use super::ruling::Ruling;
use super::{input_file, Crash, Finding, Judgement, INPUT_FILE};
use crate::compile::Program;
use crate::process::{Close, Conversation, Dialogue, Limits, Runner, Spec};
use anyhow::Result;

pub fn dialogue(
    runner: &Runner,
    interactor: &Program,
    solution: Spec,
    input: &str,
) -> Result<Dialogue> {
    // It must outlast any dialogue that the solution has time for.
    let limits = Limits::GENEROUS.with_time(Limits::GENEROUS.cpu + 5 * solution.limits.cpu);
    let interactor = Spec::new(&interactor.executable, limits);
    Ok(Dialogue {
        solution,
        interactor: interactor.with_path_argument(&input_file(runner, input)?),
        is_recorded: false,
    })
}

pub fn judge(
    runner: &mut Runner,
    interactor: &Program,
    solution: Spec,
    input: &str,
) -> Result<Judgement> {
    let conversation = runner.converse(dialogue(runner, interactor, solution.clone(), input)?)?;
    let mut ruling = Ruling::of(&conversation.interactor);
    if ruling.unnamed_failure().is_some() {
        // That scanner reads either the solution's lines or the file, which a blank line would shift.
        let shifted = dialogue(runner, interactor, solution, &format!("\n{input}"))?;
        let probe = Ruling::of(&runner.converse(shifted)?.interactor);
        ruling.name_the_file(match ruling.lines_until(&probe) {
            Some(1) => INPUT_FILE,
            _ => "the solution's",
        });
    }
    Ok(Judgement {
        finding: finding(&conversation, ruling, interactor),
        outcome: conversation.solution,
    })
}

/// A rejection stands, whatever the solution did after it. An acceptance still needs a clean end.
pub fn finding(conversation: &Conversation, ruling: Ruling, interactor: &Program) -> Finding {
    match conversation.close {
        Close::Deadlock => Finding::Deadlock,
        Close::Decided if !ruling.accepts() => ruling.into_finding(interactor),
        Close::Decided | Close::Undecided => {
            Crash::of(&conversation.solution, u64::MAX).map_or(Finding::Accepted, Finding::Crash)
        }
    }
}
