//! Judges a solution by its dialogue with `interactor.rs`.

use super::{ruling, Crash, Finding, Judgement};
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
    Ok(Dialogue {
        solution,
        interactor: ruling::spec(runner, interactor, limits, input)?,
        is_recorded: false,
    })
}

pub fn judge(
    runner: &mut Runner,
    interactor: &Program,
    solution: Spec,
    input: &str,
) -> Result<Judgement> {
    let conversation = runner.converse(dialogue(runner, interactor, solution, input)?)?;
    Ok(Judgement {
        finding: finding(&conversation, interactor),
        outcome: conversation.solution,
    })
}

/// A rejection stands, whatever the solution did after it. An acceptance still needs a clean end.
pub fn finding(conversation: &Conversation, interactor: &Program) -> Finding {
    let ruling = ruling::finding(interactor, &conversation.interactor);
    let crash = Crash::of(&conversation.solution, u64::MAX);
    let interactors_crash = Crash::of(&conversation.interactor, u64::MAX);
    if interactors_crash.is_some_and(Crash::is_over_a_limit) {
        // An endless token or endless questions exhaust both, and then the solution is to blame.
        return crash
            .filter(|crash| crash.is_over_a_limit())
            .map_or(ruling, Finding::Crash);
    }
    match conversation.close {
        Close::Deadlock => Finding::Deadlock,
        Close::Unread => Finding::RepliesUnread,
        Close::Decided if !ruling.is_accepted() => ruling,
        Close::Decided | Close::Undecided => crash.map_or(Finding::Accepted, Finding::Crash),
    }
}
