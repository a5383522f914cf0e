//! Copies tokens and applies edits, noting where each piece of text came from.

use super::edits::{Change, Edit, Passage};
use crate::bundle::line_map::{LineMap, Origin, Position};
use crate::bundle::program::{Program, MAIN_FILE};
use crate::bundle::Listing;
use std::ops::Range;
use xtask_syntax::{literal, FileId, TokenId, TokenKind};

/// A backtrace has 16 bits for a column. This leaves room for the token that crosses the limit.
const LONGEST_LINE: u32 = 30_000;

/// What becomes of the whitespace and comments between two tokens. Tokens that touch always stay
/// touching.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// They stay, and an edit leaves the number of lines alone.
    Verbatim,
    /// They stay, but for those of what is cut.
    Readable,
    /// They become one space, or now and then a line end.
    Compact,
    /// They become one space, and no token may span lines.
    OneLine,
}

pub struct Printer<'a> {
    program: &'a Program,
    text: String,
    lines: LineMap,
    position: Position,
    /// Whether the next gap of compact code should be a line end.
    wants_line_end: bool,
    /// What to do about the gap before a token, if not just to write it.
    gap: Option<(TokenId, Gap)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Skip,
    /// A comment at its start belongs to an item that was cut.
    Trim,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            text: String::new(),
            lines: LineMap::new(
                program
                    .sources
                    .iter()
                    .map(|source| source.shown.clone())
                    .collect(),
            ),
            position: Position::FIRST,
            wants_line_end: false,
            gap: None,
        }
    }

    pub fn length(&self) -> usize {
        self.text.len()
    }

    pub fn finish(self, solution_end: usize) -> Listing {
        Listing {
            text: self.text,
            lines: self.lines,
            solution_end,
        }
    }

    pub fn main_file(&mut self, passage: &Passage) {
        let edge = passage.tokens.start - 1;
        // A byte order mark takes up no column.
        self.text += self.source(MAIN_FILE, 0..self.program.syntax.tokens[edge].bytes.end);
        self.note_origin(MAIN_FILE, edge);
        self.passage(passage, Style::Verbatim);
        self.write_gap(MAIN_FILE, passage.tokens.end, Style::Verbatim);
    }

    /// An item of the solution, on lines of its own.
    pub fn item(&mut self, passage: &Passage) {
        self.gap = Some((passage.tokens.start, Gap::Skip));
        self.passage(passage, Style::Readable);
        self.own_text("\n");
    }

    /// A whole file, as the body of a module.
    pub fn braced(&mut self, passage: &Passage, style: Style) {
        if style == Style::Readable {
            self.push("{\n");
        } else {
            self.push("{ ");
            self.gap = Some((passage.tokens.start, Gap::Skip));
        }
        self.passage(passage, style);
        self.write_gap(passage.file, passage.tokens.end, style);
        self.push("}");
    }

    pub fn start_paragraph(&mut self) {
        if !self.text.ends_with('\n') {
            self.push("\n");
        }
        self.own_text("\n");
    }

    pub fn own_line(&mut self, text: &str) {
        if !text.is_empty() {
            self.own_text(text.trim_end());
            self.push("\n");
        }
    }

    /// Text that stands for nothing in the user's files.
    pub fn own_text(&mut self, text: &str) {
        self.lines.note(self.position, None);
        self.push(text);
    }

    fn passage(&mut self, passage: &Passage, style: Style) {
        let mut at = passage.tokens.start;
        for edit in &passage.edits {
            self.copy(passage.file, at..edit.tokens.start, style);
            self.apply(edit, passage.file, style);
            at = edit.tokens.end;
        }
        self.copy(passage.file, at..passage.tokens.end, style);
    }

    fn apply(&mut self, Edit { tokens, change }: &Edit, file: FileId, style: Style) {
        match change {
            Change::LineBreak => {
                let wanted_anyway = std::mem::replace(&mut self.wants_line_end, true);
                self.replace(file, tokens.clone(), "", style);
                self.wants_line_end &= wanted_anyway;
            }
            Change::CutItem => {
                let touched = self.gap == Some((tokens.start, Gap::Skip))
                    || self.gap_before(file, tokens.start).is_empty();
                self.gap = Some((tokens.end, if touched { Gap::Skip } else { Gap::Trim }));
            }
            Change::CutAttribute => {
                self.replace(file, tokens.clone(), "", style);
                if style != Style::Verbatim {
                    self.gap = Some((tokens.end, Gap::Skip));
                }
            }
            Change::Replace(text) => self.replace(file, tokens.clone(), text, style),
            Change::Inline(inner) => {
                self.replace(file, tokens.clone(), " ", style);
                self.braced(
                    inner,
                    if style == Style::Verbatim {
                        Style::OneLine
                    } else {
                        style
                    },
                );
                self.note_origin(file, tokens.start);
            }
        }
    }

    fn replace(&mut self, file: FileId, tokens: Range<TokenId>, text: &str, style: Style) {
        self.write_gap(file, tokens.start, style);
        self.note_origin(file, tokens.start);
        if style == Style::OneLine && text.starts_with('"') {
            self.push(&literal::in_plain_ascii(text));
        } else {
            self.push(text);
        }
        if tokens.is_empty() {
            self.gap = Some((tokens.start, Gap::Skip));
        } else if style == Style::Verbatim {
            let all = &self.program.syntax.tokens;
            let replaced = self.source(
                file,
                all[tokens.start].bytes.start..all[tokens.end - 1].bytes.end,
            );
            self.push(&"\n".repeat(replaced.matches('\n').count()));
        }
    }

    fn copy(&mut self, file: FileId, tokens: Range<TokenId>, style: Style) {
        for at in tokens {
            self.write_gap(file, at, style);
            self.note_origin(file, at);
            let token = &self.program.syntax.tokens[at];
            let text = self.source(file, token.bytes.clone());
            match (token.kind, style) {
                (TokenKind::Doc, Style::Compact | Style::OneLine) => {
                    self.push(&literal::doc_as_attribute(text))
                }
                (TokenKind::Quoted, Style::OneLine) => self.push(&literal::in_plain_ascii(text)),
                _ => self.push(text),
            }
        }
    }

    fn write_gap(&mut self, file: FileId, before: TokenId, style: Style) {
        let text = self.gap_before(file, before);
        let treatment = match self.gap.take() {
            Some((at, treatment)) if at == before => Some(treatment),
            _ => None,
        };
        if text.is_empty() || treatment == Some(Gap::Skip) {
            return;
        }
        self.push(match style {
            Style::Readable if treatment == Some(Gap::Trim) => without_leading_comment(text),
            Style::Verbatim | Style::Readable => text,
            Style::Compact if self.wants_line_end || self.position.column > LONGEST_LINE => "\n",
            Style::Compact | Style::OneLine => " ",
        });
    }

    fn gap_before(&self, file: FileId, at: TokenId) -> &'a str {
        let tokens = &self.program.syntax.tokens;
        self.source(file, tokens[at - 1].bytes.end..tokens[at].bytes.start)
    }

    fn source(&self, file: FileId, bytes: Range<usize>) -> &'a str {
        &self.program.syntax.files[file].text[bytes]
    }

    fn note_origin(&mut self, file: FileId, at: TokenId) {
        let token = &self.program.syntax.tokens[at];
        let position = Position {
            line: token.line,
            column: token.column,
        };
        self.lines
            .note(self.position, Some(Origin { file, position }));
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        for character in text.chars() {
            if character == '\n' {
                self.position = Position {
                    line: self.position.line + 1,
                    column: 1,
                };
                self.wants_line_end = false;
            } else {
                self.position.column += 1;
                // Errors count columns in characters, panics in cells of a screen, and backtraces
                // in bytes. They disagree after any other character, so little may follow one on
                // its line.
                self.wants_line_end |= !matches!(character, ' '..='~');
            }
        }
    }
}

fn without_leading_comment(gap: &str) -> &str {
    match gap.find('\n') {
        Some(line_end) if gap[..line_end].trim_start().starts_with("//") => &gap[line_end..],
        _ => gap,
    }
}
