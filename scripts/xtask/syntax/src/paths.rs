//! Paths, and the other ways in which code mentions a name.

use crate::{Symbol, Syntax, TokenId, TokenKind};
use std::ops::Range;

pub type Path = Vec<Segment>;

#[derive(Clone, Copy, PartialEq)]
pub enum Segment {
    Name(Symbol),
    /// A leading `::`.
    Extern,
    Crate,
    /// `$crate`.
    MacroCrate,
    Super,
    /// `self`.
    This,
    /// A `$variable` of a macro.
    Variable(Symbol),
}

/// Where a path stands, which limits what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// In plain code, where it is a type or a value.
    Code,
    /// Before a `!`.
    Call,
    /// Before a `::`.
    Prefix,
    /// In a macro, which may also call it.
    Argument,
    Import,
}

pub enum Mention {
    Path(Path, Usage),
    /// A name that may be a method's or an associated constant's.
    Member(Symbol),
}

impl Syntax {
    pub fn mentions(&self, tokens: Range<TokenId>) -> Vec<Mention> {
        let mut found = Vec::new();
        for at in tokens {
            let token = &self.tokens[at];
            let is_member = matches!(self.text(at - 1), "." | "::" | "fn");
            if token.kind == TokenKind::Name && (is_member || token.in_macro) {
                found.push(Mention::Member(token.symbol));
            }
            if token.kind == TokenKind::Quoted && token.in_macro {
                self.find_captures(self.text(at), &mut found);
            }
            if self.starts_path(at) {
                let usage = if self.is_call(at) {
                    Usage::Call
                } else if token.in_macro {
                    Usage::Argument
                } else {
                    Usage::Code
                };
                let (path, _) = self.path_at(at);
                found.push(Mention::Path(path, usage));
            }
        }
        found
    }

    /// The names in a format string such as `"{sum:WIDTH$}"`.
    fn find_captures(&self, literal: &str, found: &mut Vec<Mention>) {
        for after_brace in literal.split('{').skip(1) {
            let placeholder = after_brace.split('}').next().unwrap_or_default();
            for word in placeholder.split(|c: char| c.is_ascii_punctuation() && c != '_') {
                // In `{:08}` or `{:0WIDTH$}`, the zero is a flag.
                if let Some(name) = self.symbol(word.trim().trim_start_matches('0')) {
                    found.push(Mention::Path(vec![Segment::Name(name)], Usage::Code));
                }
            }
        }
    }

    pub fn starts_path(&self, at: TokenId) -> bool {
        if self.is(at, "::") {
            // After a `>`, only a longer path tells `impl<T> ::a::B` from `Vec::<T>::new`.
            let may_be_member = self.is(at - 1, ">") && !self.is(at + 2, "::");
            return self.segment(at - 1).is_none() && self.is_name(at + 1) && !may_be_member;
        }
        self.segment(at).is_some() && !matches!(self.text(at - 1), "." | "::" | "fn")
    }

    /// The path that starts here, which may be empty, and the token after it.
    pub fn path_at(&self, mut at: TokenId) -> (Path, TokenId) {
        let mut path = Path::new();
        if self.is(at, "::") {
            path.push(Segment::Extern);
        } else if let Some(first) = self.segment(at) {
            path.push(first);
            at += 1;
        }
        while let (true, Some(segment)) = (self.is(at, "::"), self.segment(at + 1)) {
            path.push(segment);
            at += 2;
        }
        (path, at)
    }

    pub(crate) fn segment(&self, at: TokenId) -> Option<Segment> {
        Some(match (self.kind(at), self.text(at)) {
            (TokenKind::Name, _) => Segment::Name(self.tokens[at].symbol),
            (TokenKind::Variable, "$crate") => Segment::MacroCrate,
            (TokenKind::Variable, _) => Segment::Variable(self.tokens[at].symbol),
            (TokenKind::Keyword, "crate") => Segment::Crate,
            (TokenKind::Keyword, "super") => Segment::Super,
            (TokenKind::Keyword, "self") => Segment::This,
            _ => return None,
        })
    }

    pub(crate) fn is_call(&self, at: TokenId) -> bool {
        if !self.starts_path(at) {
            return false;
        }
        let mut end = at + usize::from(!self.is(at, "::"));
        while self.is(end, "::") && self.segment(end + 1).is_some() {
            end += 2;
        }
        self.is(end, "!") && self.kind(end + 1) == TokenKind::Open
    }
}
