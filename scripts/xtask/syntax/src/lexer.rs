//! Splits text into tokens, and pairs its brackets.
//!
//! Tokens that touch are written out touching, so `+=` and `1.5` can be left in pieces.

use crate::symbols::{Symbol, Symbols};
use crate::{TokenId, Unbalanced};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Name,
    Keyword,
    /// `$name` or `$crate`.
    Variable,
    /// A string or a character, of any kind.
    Quoted,
    /// A doc comment. Other comments lie between tokens, like whitespace.
    Doc,
    Open,
    Close,
    /// Punctuation, digits or a lifetime.
    Other,
    /// The empty token at each end of a file.
    Edge,
}

pub struct Token {
    pub kind: TokenKind,
    pub symbol: Symbol,
    pub bytes: Range<usize>,
    /// Both count from 1, and the column counts characters.
    pub line: u32,
    pub column: u32,
    /// For a bracket, the matching one. Otherwise the token itself.
    pub partner: TokenId,
    /// Whether it is in the rules or the arguments of a macro.
    pub in_macro: bool,
}

pub fn lex(text: &str, tokens: &mut Vec<Token>, symbols: &mut Symbols) -> Result<(), Unbalanced> {
    let mut cursor = Cursor {
        text,
        offset: text.len() - text.trim_start_matches('\u{feff}').len(),
        line: 1,
        column: 1,
    };
    tokens.push(cursor.take(TokenKind::Edge, 0, tokens.len(), symbols));
    cursor.advance(shebang_length(cursor.rest()));
    let mut open_brackets: Vec<TokenId> = Vec::new();
    loop {
        cursor.advance(gap_length(cursor.rest())?);
        let (kind, length) = first_token(cursor.rest())?;
        let id = tokens.len();
        tokens.push(cursor.take(kind, length, id, symbols));
        match kind {
            TokenKind::Open => open_brackets.push(id),
            TokenKind::Close => {
                let open = open_brackets.pop().ok_or(Unbalanced)?;
                let pair = [open, id].map(|at| text.as_bytes()[tokens[at].bytes.start]);
                if !matches!(&pair, b"()" | b"[]" | b"{}") {
                    return Err(Unbalanced);
                }
                tokens[open].partner = id;
                tokens[id].partner = open;
            }
            TokenKind::Edge if open_brackets.is_empty() => return Ok(()),
            TokenKind::Edge => return Err(Unbalanced),
            _ => {}
        }
    }
}

struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        for character in self.rest()[..length].chars() {
            if character == '\n' {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        self.offset += length;
    }

    fn take(
        &mut self,
        kind: TokenKind,
        length: usize,
        id: TokenId,
        symbols: &mut Symbols,
    ) -> Token {
        let mut text = &self.rest()[..length];
        if kind == TokenKind::Name {
            text = text.strip_prefix("r#").unwrap_or(text);
        }
        let token = Token {
            kind,
            symbol: symbols.add(text),
            bytes: self.offset..self.offset + length,
            line: self.line,
            column: self.column,
            partner: id,
            in_macro: false,
        };
        self.advance(length);
        token
    }
}

fn shebang_length(text: &str) -> usize {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => line_length(text),
        _ => 0,
    }
}

/// The length of the whitespace and plain comments that `text` starts with.
fn gap_length(text: &str) -> Result<usize, Unbalanced> {
    let mut rest = text.trim_start();
    while is_comment(rest) && !is_doc(rest) {
        rest = rest[comment_length(rest)?..].trim_start();
    }
    Ok(text.len() - rest.len())
}

fn is_comment(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/', b'/' | b'*', ..])
}

fn is_doc(comment: &str) -> bool {
    match &comment.as_bytes()[1..] {
        [b'/', b'/', b'/', ..] | [b'*', b'*', b'*' | b'/', ..] => false,
        [b'/', b'/', ..] | [b'*', b'*', ..] | [_, b'!', ..] => true,
        _ => false,
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn comment_length(text: &str) -> Result<usize, Unbalanced> {
    if text.starts_with("//") {
        return Ok(line_length(text));
    }
    let mut depth = 1;
    let mut length = 2;
    while depth > 0 {
        match text.as_bytes()[length..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] => depth -= 1,
            [] => return Err(Unbalanced),
            _ => {
                length += 1;
                continue;
            }
        }
        length += 2;
    }
    Ok(length)
}

/// The kind and the length of the token that `text` starts with.
fn first_token(text: &str) -> Result<(TokenKind, usize), Unbalanced> {
    let word = word_length(text);
    Ok(match text.as_bytes() {
        [] => (TokenKind::Edge, 0),
        [b'0'..=b'9', ..] => (TokenKind::Other, word),
        _ if word > 0 => return word_or_prefixed_literal(text, word),
        _ if is_comment(text) => (TokenKind::Doc, comment_length(text)?),
        [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
        [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
        [b'\'', ..] if is_lifetime(text) => (TokenKind::Other, 1 + word_length(&text[1..])),
        [b'"' | b'\'', ..] => (TokenKind::Quoted, quoted_length(text)?),
        [b'$', ..] if word_length(&text[1..]) > 0 => {
            (TokenKind::Variable, 1 + word_length(&text[1..]))
        }
        [b':', b':', ..] | [b'.', b'.', ..] | [b'-' | b'=', b'>', ..] => (TokenKind::Other, 2),
        _ => (
            TokenKind::Other,
            text.chars().next().map_or(1, char::len_utf8),
        ),
    })
}

fn word_length(text: &str) -> usize {
    for (offset, character) in text.char_indices() {
        let is_foreign_letter = !character.is_ascii() && !character.is_whitespace();
        if !(character.is_ascii_alphanumeric() || character == '_' || is_foreign_letter) {
            return offset;
        }
    }
    text.len()
}

fn is_lifetime(text: &str) -> bool {
    let name = word_length(&text[1..]);
    name > 0 && !text[1 + name..].starts_with('\'')
}

fn word_or_prefixed_literal(text: &str, length: usize) -> Result<(TokenKind, usize), Unbalanced> {
    let (word, rest) = text.split_at(length);
    Ok(match (word, rest.as_bytes()) {
        ("b" | "c", [b'"', ..]) | ("b", [b'\'', ..]) => {
            (TokenKind::Quoted, length + quoted_length(rest)?)
        }
        ("r" | "br" | "cr", [b'"', ..] | [b'#', b'"' | b'#', ..]) => {
            (TokenKind::Quoted, length + raw_string_length(rest)?)
        }
        ("r", [b'#', ..]) => (TokenKind::Name, 2 + word_length(&rest[1..])),
        _ if is_keyword(word) => (TokenKind::Keyword, length),
        _ => (TokenKind::Name, length),
    })
}

fn quoted_length(text: &str) -> Result<usize, Unbalanced> {
    let bytes = text.as_bytes();
    let mut length = 1;
    loop {
        match *bytes.get(length).ok_or(Unbalanced)? {
            b'\\' => length += 2,
            byte if byte == bytes[0] => return Ok(length + 1),
            _ => length += 1,
        }
    }
}

/// `text` starts after the `r`.
fn raw_string_length(text: &str) -> Result<usize, Unbalanced> {
    let hashes = text.len() - text.trim_start_matches('#').len();
    let bytes = text.as_bytes();
    for quote in hashes + 1..bytes.len() {
        if bytes[quote] == b'"' && bytes[quote + 1..].starts_with(&bytes[..hashes]) {
            return Ok(quote + 1 + hashes);
        }
    }
    Err(Unbalanced)
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "as"
            | "async"
            | "break"
            | "const"
            | "continue"
            | "crate"
            | "dyn"
            | "else"
            | "enum"
            | "extern"
            | "false"
            | "fn"
            | "for"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "loop"
            | "match"
            | "mod"
            | "move"
            | "mut"
            | "pub"
            | "ref"
            | "return"
            | "self"
            | "static"
            | "struct"
            | "super"
            | "trait"
            | "true"
            | "type"
            | "unsafe"
            | "use"
            | "where"
            | "while"
    )
}
