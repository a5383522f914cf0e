//! The part of two differing lines that is worth showing.

/// A line is shown from this many characters before its first difference, if that is far in.
const CONTEXT: usize = 20;
const WIDTH: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Counted from 1.
    pub line: usize,
    /// `None` where the text has no such line.
    pub expected: Option<Snippet>,
    pub printed: Option<Snippet>,
    /// The two lines have the same tokens.
    pub is_whitespace: bool,
}

#[derive(Debug, PartialEq)]
pub struct Snippet {
    /// Where in its line it starts, counted from 1.
    pub column: usize,
    pub text: String,
    /// The line goes on.
    pub is_cut: bool,
}

impl Snippet {
    /// The part of `line` around the byte at `offset`.
    pub(crate) fn around(line: &[u8], offset: usize) -> Self {
        let before = String::from_utf8_lossy(&line[..offset]).chars().count();
        let skipped = if before > WIDTH - CONTEXT {
            before - CONTEXT
        } else {
            0
        };
        let line = String::from_utf8_lossy(line);
        let mut rest = line.chars().skip(skipped);
        Self {
            column: skipped + 1,
            text: rest.by_ref().take(WIDTH).collect(),
            is_cut: rest.next().is_some(),
        }
    }
}
