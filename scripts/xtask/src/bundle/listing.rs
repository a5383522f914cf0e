//! Source files, and the generated text with the way back to them.

use super::syntax::{for_each_leaf, lex, on_one_line};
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
        Self {
            path,
            newlines: text.match_indices('\n').map(|(at, _)| at).collect(),
            text,
        }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.newlines.partition_point(|&newline| newline < offset)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line_at(offset))
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct LineMap {
    /// From this generated line on, lines come from this file and line on.
    runs: Vec<(usize, PathBuf, usize)>,
    /// These columns of this generated line were squeezed together from this file and line.
    squeezed: Vec<(Range<usize>, usize, PathBuf, usize)>,
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

impl LineMap {
    fn origin(&self, line: usize) -> Option<(&PathBuf, usize)> {
        let (first, path, source_line) = self.runs.iter().rfind(|entry| entry.0 <= line)?;
        Some((path, source_line + line - first))
    }

    /// Points each `Main.rs:LINE` in `message` at the user's own file and line.
    pub fn translate(&self, message: &str) -> String {
        let relocate = |piece: &str| {
            let (line, rest) = leading_number(piece)?;
            let (column, after_column) = rest
                .strip_prefix(':')
                .and_then(leading_number)
                .unwrap_or((0, rest));
            Some(
                match self
                    .squeezed
                    .iter()
                    .find(|entry| entry.1 == line && entry.0.contains(&column))
                {
                    Some((_, _, path, line)) => format!("{}:{line}{after_column}", path.display()),
                    None => self
                        .origin(line)
                        .map(|(path, line)| format!("{}:{line}{rest}", path.display()))?,
                },
            )
        };
        let marker = format!("{FILE_NAME}:");
        let mut pieces = message.split(&marker);
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |done, piece| {
            done + &relocate(piece).unwrap_or_else(|| marker.clone() + piece)
        })
    }

    /// Also renumbers the margin of the lines that rustc quotes.
    pub fn translate_diagnostics(&self, message: &str) -> String {
        let renumber = |text: &str| {
            let (line, rest) =
                leading_number(text.trim_start()).filter(|(_, rest)| rest.starts_with(' '))?;
            Some(format!(
                "{:>1$}{rest}\n",
                self.origin(line)?.1,
                text.len() - rest.len()
            ))
        };
        let renumber = |text: &str| renumber(text).unwrap_or_else(|| format!("{text}\n"));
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
            self.lines
                .runs
                .push((line, source.path.clone(), source_line));
        }
        self.push(text);
    }

    pub fn copy(&mut self, source: &Source, span: Range<usize>) {
        let text = &source.text[span.clone()];
        let text = if self.at_block_start {
            text.trim_start_matches(['\r', '\n'])
        } else {
            text
        };
        self.push_for(source, span.end - text.len(), text);
    }

    /// Appends the code of `other` to the current line, without its comments.
    pub fn squeeze(&mut self, other: Listing) {
        let (source, mut previous_end) = (Source::new(PathBuf::new(), other.text), 0);
        let mut column = 1 + self.text.chars().rev().take_while(|&c| c != '\n').count();
        for_each_leaf(&lex(&source.text).unwrap_or_default(), &mut |span| {
            let text = " ".repeat(usize::from(span.start > previous_end))
                + &on_one_line(&source.text[span.clone()]);
            let columns = column..column + text.chars().count();
            (column, previous_end) = (columns.end, span.end);
            if let Some((path, line)) = other.lines.origin(source.line_at(span.start)) {
                self.lines
                    .squeezed
                    .push((columns, self.newlines + 1, path.clone(), line));
            }
            self.push(&text);
        });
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
