//! The only place that words a result. Each call returns text that fits a screen, for a command to print.

mod diagnosis;
mod diff;
mod judgement;
mod problems;
mod stress;
mod text;

pub use problems::{Skip, Standing, Summary};
pub use stress::show_progress;
pub use text::printable;

use crate::workspace::Workspace;
use std::io::IsTerminal;

const GREEN: u8 = 32;
const RED: u8 = 31;

#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// Suggested commands are spelt for the folder that the user is in.
    workspace: &'a Workspace,
    has_colour: bool,
}

impl<'a> Report<'a> {
    pub fn new(workspace: &'a Workspace, stream: &dyn IsTerminal) -> Self {
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self {
            workspace,
            has_colour: stream.is_terminal() && !is_unwanted,
        }
    }

    fn paint(self, colour: u8, text: &str) -> String {
        if self.has_colour {
            format!("\x1b[{colour}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }
}

/// Why a command could not do its job.
pub fn error(error: &anyhow::Error) -> String {
    text::excerpt(&format!("error: {error:#}"), text::MESSAGE_LINES, "")
}

#[cfg(test)]
mod tests;
