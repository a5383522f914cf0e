//! Shows the lines at which an output and its answer differ.

use super::text::{line, printable};
use super::{Report, GREEN, RED};
use xtask_text::{Difference, Snippet};

impl Report<'_> {
    /// With `show_whitespace`, every line shows it. Otherwise only those that differ in nothing else.
    pub(super) fn diff(self, differences: &[Difference], show_whitespace: bool) -> String {
        let Some(first) = differences.first() else {
            return String::new();
        };
        let mut text = line(&format!(
            "line {} differs (- expected, + printed):",
            first.line
        ));
        for difference in differences {
            let show = |side: &Option<Snippet>| {
                snippet(side.as_ref(), show_whitespace || difference.is_whitespace)
            };
            let expected = self.paint(GREEN, &format!("- {}", show(&difference.expected)));
            let printed = self.paint(RED, &format!("+ {}", show(&difference.printed)));
            text += &line(&format!("{:>4} {expected}", difference.line));
            text += &line(&format!("{:>4} {printed}", difference.line));
        }
        text
    }
}

fn snippet(snippet: Option<&Snippet>, show_whitespace: bool) -> String {
    let Some(snippet) = snippet else {
        return "(no such line)".to_owned();
    };
    let mut text = printable(&snippet.text).replace('\t', "→");
    if show_whitespace {
        text = text.replace(' ', "·");
    }
    if snippet.is_cut {
        text += "...";
    } else if show_whitespace {
        text += "↵";
    }
    if snippet.column > 1 {
        text = format!("(from column {}) {text}", snippet.column);
    }
    text
}
