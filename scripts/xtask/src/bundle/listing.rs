//! Source files, and the generated text with the way back to them.

use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::PathBuf;

/// What the judge calls the submission, and so what compiler errors and panics mention.
pub const FILE_NAME: &str = "Main.rs";

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    newlines: Vec<usize>,
}

impl Source {
    pub fn new(path: PathBuf, text: String) -> Self {
        Self { path, newlines: text.match_indices('\n').map(|(at, _)| at).collect(), text }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.newlines.partition_point(|&newline| newline < offset)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line_at(offset))
    }
}

/// Each entry says that from this generated line on, lines come from this file and line on.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct LineMap(Vec<(usize, PathBuf, usize)>);

impl LineMap {
    fn origin(&self, line: usize) -> Option<(&PathBuf, usize)> {
        let (first, path, source_line) = self.0.iter().rfind(|entry| entry.0 <= line)?;
        Some((path, source_line + line - first))
    }

    /// Splits off a leading line number, and finds where that line came from.
    fn leading<'a>(&self, text: &'a str) -> Option<(&PathBuf, usize, &'a str)> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let (path, line) = self.origin(text[..text.len() - rest.len()].parse().ok()?)?;
        Some((path, line, rest))
    }

    /// Points each `Main.rs:LINE` in `message` at the user's own file and line.
    pub fn translate(&self, message: &str) -> String {
        let marker = format!("{FILE_NAME}:");
        let mut pieces = message.split(&marker);
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |done, piece| match self.leading(piece) {
            Some((path, line, rest)) => done + &format!("{}:{line}{rest}", path.display()),
            None => done + &marker + piece,
        })
    }

    /// Also renumbers the margin of the lines that rustc quotes.
    pub fn translate_diagnostics(&self, message: &str) -> String {
        let renumber = |text: &str| match self.leading(text.trim_start()) {
            Some((_, line, rest)) if rest.starts_with(' ') => {
                format!("{line:>0$}{rest}\n", text.len() - rest.len())
            }
            _ => format!("{text}\n"),
        };
        self.translate(&message.lines().map(renumber).collect::<String>())
    }
}

#[derive(Default)]
pub struct Listing {
    pub text: String,
    pub lines: LineMap,
    newlines: usize,
    /// Whether to drop blank lines, which removed docs leave at the top of a module.
    at_block_start: bool,
}

impl Listing {
    pub fn push(&mut self, text: &str) {
        self.at_block_start &= text.is_empty();
        self.text += text;
        self.newlines += text.matches('\n').count();
    }

    /// Appends `text`, which stands for what is at `offset` in `source`.
    pub fn push_for(&mut self, source: &Source, offset: usize, text: &str) {
        // Text that opens with a line end says nothing about the line that it ends.
        let skip = usize::from(text.starts_with(['\r', '\n']));
        let (line, source_line) = (self.newlines + 1 + skip, source.line_at(offset) + skip);
        if !text.is_empty() && self.lines.origin(line) != Some((&source.path, source_line)) {
            self.lines.0.push((line, source.path.clone(), source_line));
        }
        self.push(text);
    }

    pub fn copy(&mut self, source: &Source, span: Range<usize>) {
        let text = &source.text[span.clone()];
        let text = if self.at_block_start { text.trim_start_matches(['\r', '\n']) } else { text };
        self.push_for(source, span.end - text.len(), text);
    }

    pub fn start_block(&mut self) {
        self.push("\n");
        self.at_block_start = true;
    }

    pub fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.push("\n");
        }
    }
}
