//! The submission's text as it grows, with a note of where each piece came from.

use crate::bundle::line_map::{LineMap, Origin, Position};
use crate::bundle::program::Program;
use crate::bundle::Listing;
use std::ops::Range;
use xtask_syntax::{literal, would_join, Context, Syntax, Token, TokenId, TokenKind};

/// A backtrace has 16 bits for a column. This leaves room for the token that crosses the limit.
const LONGEST_LINE: u32 = 30_000;

/// What becomes of the whitespace and comments between two tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// They stay, and an edit leaves the number of lines alone.
    Verbatim,
    /// They stay, but for those of what is cut.
    Readable,
    /// They go, but for a space where one is needed, and now and then a line end.
    Compact,
    /// The same, with no line end even inside a token.
    OneLine,
}

/// What has happened to the gap before the next token.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Pending,
    Written,
    /// The item before it was cut, and a comment on that item's last line goes too.
    AfterCut,
}

pub struct Output<'a> {
    syntax: &'a Syntax,
    pub style: Style,
    text: String,
    lines: LineMap,
    position: Position,
    gap: Gap,
    /// The token that the text ends with, unless that was edited.
    last_copied: Option<TokenId>,
    /// Whether the next gap of compact code should be a line end.
    wants_line_end: bool,
}

impl<'a> Output<'a> {
    pub fn new(program: &'a Program) -> Self {
        let files = program.sources.iter().map(|source| source.shown.clone());
        Self {
            syntax: &program.syntax,
            style: Style::Verbatim,
            text: String::new(),
            lines: LineMap::new(files.collect()),
            position: Position::FIRST,
            gap: Gap::Pending,
            last_copied: None,
            wants_line_end: false,
        }
    }

    pub fn finish(self) -> Listing {
        Listing {
            text: self.text,
            lines: self.lines,
            source_size: self.syntax.texts.iter().map(String::len).sum(),
        }
    }

    pub fn start_main_file(&mut self, edge: TokenId) {
        // A byte order mark takes up no column.
        self.text += self.syntax.source(edge);
        self.note_origin(edge);
    }

    pub fn token(&mut self, at: TokenId) {
        let source = self.syntax.source(at);
        match (self.syntax.kind(at), self.style) {
            (TokenKind::Doc, Style::Compact | Style::OneLine) => {
                self.put(at, &literal::doc_as_attribute(source))
            }
            (TokenKind::Literal, Style::OneLine) => self.put(at, &literal::in_plain_ascii(source)),
            // Tokens that touch stay touching, as the halves of `+=` must.
            _ if self.last_copied == Some(at - 1) && self.gap_text(at).is_empty() => {
                self.note_origin(at);
                self.push(source);
            }
            _ => self.put(at, source),
        }
        self.last_copied = Some(at);
    }

    /// With no text, the gap after the tokens goes with them.
    pub fn replace(&mut self, tokens: Range<TokenId>, text: &str) {
        if self.style == Style::OneLine && text.starts_with('"') {
            self.put(tokens.start, &literal::in_plain_ascii(text));
        } else {
            self.put(tokens.start, text);
        }
        if self.style == Style::Verbatim {
            let [first, last] =
                [tokens.start, tokens.end - 1].map(|at| self.syntax.tokens[at].line);
            self.push(&"\n".repeat((last - first) as usize));
        } else if text.is_empty() {
            self.gap = Gap::Written;
        }
    }

    pub fn insert(&mut self, before: TokenId, text: &str) {
        if !text.is_empty() {
            self.put(before, text);
            self.gap = Gap::Written;
        }
    }

    /// Leaves out the item that starts here, and the gap before it.
    pub fn cut(&mut self, start: TokenId) {
        if self.style == Style::Readable && self.gap_text(start).is_empty() {
            self.gap = Gap::Written;
        } else if self.gap == Gap::Pending {
            self.gap = Gap::AfterCut;
        }
    }

    pub fn gap_before(&mut self, at: TokenId) {
        let text = self.gap_text(at);
        let gap = std::mem::replace(&mut self.gap, Gap::Pending);
        if text.is_empty() || gap == Gap::Written {
            return;
        }
        self.push(match self.style {
            Style::Readable if gap == Gap::AfterCut => without_leading_comment(text),
            Style::Verbatim | Style::Readable => text,
            Style::Compact if self.wants_line_end || self.position.column > LONGEST_LINE => "\n",
            // `stringify!` and `assert!` show the spaces.
            _ if self.syntax.tokens[at].context == Context::Arguments => " ",
            _ => "",
        });
    }

    pub fn prefer_new_line(&mut self) {
        self.wants_line_end = true;
    }

    pub fn open_file(&mut self) {
        match self.style {
            Style::Verbatim | Style::Readable => self.own_text(" {\n"),
            Style::Compact | Style::OneLine => self.own_text("{"),
        }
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
        self.last_copied = None;
    }

    /// Writes `text` in the place of a token.
    fn put(&mut self, at: TokenId, text: &str) {
        self.gap_before(at);
        if would_join(&self.text, text) {
            self.push(" ");
        }
        self.note_origin(at);
        self.push(text);
        self.last_copied = None;
    }

    fn gap_text(&self, before: TokenId) -> &'a str {
        let [earlier, token] = [before - 1, before].map(|at| &self.syntax.tokens[at]);
        &self.syntax.texts[token.file][earlier.bytes.end..token.bytes.start]
    }

    fn note_origin(&mut self, at: TokenId) {
        let Token {
            file, line, column, ..
        } = self.syntax.tokens[at];
        let position = Position { line, column };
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
