//! Paths, and the generic arguments between them.

use crate::{Symbol, Syntax, TokenId, TokenKind};
use std::ops::Range;

/// The words between the `::`s, such as `crate`, `grid` and `$name`.
pub type Path = Vec<Symbol>;

impl Syntax {
    pub fn starts_path(&self, at: TokenId) -> bool {
        if self.is(at, "::") {
            // After a `>`, only a longer path tells `impl<T> ::a::B` from `Vec::<T>::new`.
            let may_be_member = self.is(at - 1, ">") && !self.is(at + 2, "::");
            let continues_a_path = self.is_segment(at - 1) || self.is(at - 1, "Self");
            return self.is_name(at + 1) && !continues_a_path && !may_be_member;
        }
        self.is_segment(at) && !matches!(self.text(at - 1), "." | "::" | "fn")
    }

    /// The path that starts here, which may be empty, and the token after it.
    pub fn path_at(&self, mut at: TokenId) -> (Path, TokenId) {
        let mut path = Path::new();
        if self.is_segment(at) {
            path.push(self.tokens[at].symbol);
            at += 1;
        }
        while self.is(at, "::") && self.is_segment(at + 1) {
            path.push(self.tokens[at + 1].symbol);
            at += 2;
        }
        (path, at)
    }

    pub fn paths(&self, tokens: Range<TokenId>) -> Vec<Path> {
        let starts = tokens.filter(|&at| self.starts_path(at));
        starts.map(|at| self.path_at(at).0).collect()
    }

    /// Like [`Self::after`], and also passes a whole `<...>`.
    pub fn after_generics(&self, mut at: TokenId) -> TokenId {
        let mut depth: usize = 0;
        loop {
            match self.text(at) {
                "<" => depth += 1,
                ">" => depth = depth.saturating_sub(1),
                _ => {}
            }
            at = self.after(at);
            if depth == 0 || self.is_end(at) {
                return at;
            }
        }
    }

    /// The tokens that are in no brackets of any kind, with each opening bracket.
    pub fn outermost(&self, tokens: Range<TokenId>) -> impl Iterator<Item = TokenId> + '_ {
        let next = move |&at: &TokenId| (at < tokens.end).then(|| self.after_generics(at));
        std::iter::successors(Some(tokens.start), next).take_while(move |&at| at < tokens.end)
    }

    pub fn is_segment(&self, at: TokenId) -> bool {
        self.is_name(at) || matches!(self.text(at), "crate" | "self" | "super")
    }

    pub(crate) fn is_call(&self, at: TokenId) -> bool {
        if !matches!(self.text(at + 1), "!" | "::") && !self.is(at, "::") {
            return false;
        }
        let (_, end) = self.path_at(at);
        self.starts_path(at) && self.is(end, "!") && self.kind(end + 1) == TokenKind::Open
    }
}
