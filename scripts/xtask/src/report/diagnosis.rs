//! Words what running a failure again has shown.

use super::text::{counted, line, printable, section};
use super::Report;
use crate::judge::{without_panic_noise, Diagnosis, Overflow, Replay};
use crate::process::{Speaker, Transcript};

pub(super) const WRAPS: &str =
    "On the judge, the value wraps around silently. If you want that, use a method like wrapping_add.";

impl Report<'_> {
    pub fn diagnosis(self, diagnosis: &Diagnosis) -> String {
        let mut text = panic_caller(diagnosis.panic_caller.as_deref());
        match &diagnosis.replay {
            Some(Replay::Recorded(transcript)) => text += &dialogue(transcript),
            Some(Replay::DidNotRecur) => {
                text +=
                    &line("the dialogue cannot be shown, because the failure did not happen again")
            }
            None => {}
        }
        if diagnosis.passes_without_final_blank_lines {
            text +=
                &line("hint: the solution passes without the blank line at the end of the input.");
            text += &line("If the problem's input has no such line, delete it from the sample.");
        }
        if let Some(error) = &diagnosis.debug_build_error {
            text += &section("the debug build does not compile", error);
        }
        text += &section(
            "standard error of the debug build",
            &without_panic_noise(&diagnosis.debug_output),
        );
        if let Some(found) = &diagnosis.overflow {
            text += &line(&format!("possible cause: {}", overflow(found)));
            text += &line(WRAPS);
        }
        text
    }
}

pub(super) fn panic_caller(caller: Option<&str>) -> String {
    caller.map_or(String::new(), |caller| {
        line(&format!("the solution's call is at {caller}"))
    })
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
