//! Words what running a failure again has shown.

use super::text::{counted, line, printable, section};
use super::Report;
use crate::judge::{without_panic_noise, Diagnosis, Overflow, Replay};
use crate::process::{Speaker, Transcript};

impl Report<'_> {
    pub fn diagnosis(self, diagnosis: &Diagnosis) -> String {
        let mut text = panic_caller(diagnosis.panic_caller.as_deref());
        match &diagnosis.replay {
            Some(Replay::Recorded(transcript)) => text += &dialogue(transcript),
            Some(Replay::DidNotRecur) => {
                text +=
                    &line("it comes and goes: the runs made to record the dialogue did not fail")
            }
            Some(Replay::Stuck(transcript)) => {
                text += &(dialogue(transcript) + &other_cause_of_deadlock(transcript))
            }
            None => {}
        }
        if diagnosis.passes_without_final_blank_lines {
            text += &line("a possible cause: it passes without the blank line that ends the input");
            text += &line("If the problem's input has no such line, delete it from the sample");
        }
        if let Some(error) = &diagnosis.debug_build_error {
            text += &section("it does not compile with debug assertions", error);
        }
        text += &section(
            "with debug assertions",
            &without_panic_noise(&diagnosis.debug_output),
        );
        if let Some(found) = &diagnosis.overflow {
            text += &line(&format!("a lead: {}", overflow(found)));
            text += &line(
                "The judge's build wraps silently. If you meant that, use a wrapping_ call to see past it",
            );
        }
        text
    }
}

pub(super) fn panic_caller(caller: Option<&str>) -> String {
    caller.map_or(String::new(), |caller| {
        line(&format!("the solution's call is at {caller}"))
    })
}

fn other_cause_of_deadlock(transcript: &Transcript) -> String {
    match transcript.last_lines.last() {
        Some((Speaker::Interactor, _)) => String::new(),
        Some((Speaker::Solution, _)) => line(
            "If that was all it had to say, it reads too much, or the interactor did not flush",
        ),
        None => line("If the interactor speaks first, that is the one that did not flush"),
    }
}

pub(super) fn overflow(overflow: &Overflow) -> String {
    let mut text = format!("integer overflow at {}", overflow.place);
    if let Some(caller) = &overflow.caller {
        text += &format!(", called from {caller}");
    }
    format!("{text} ({})", overflow.message)
}

fn dialogue(transcript: &Transcript) -> String {
    if transcript.last_lines.is_empty() {
        return line("neither side printed anything");
    }
    let mut text = line("the dialogue:");
    if transcript.earlier_lines > 0 {
        text += &line(&format!(
            "  ... {}",
            counted(transcript.earlier_lines, "earlier line")
        ));
    }
    for (speaker, words) in &transcript.last_lines {
        let name = match speaker {
            Speaker::Solution => "solution:",
            Speaker::Interactor => "interactor:",
        };
        text += &line(&format!("  {name:<11} {}", printable(words)));
    }
    text
}
