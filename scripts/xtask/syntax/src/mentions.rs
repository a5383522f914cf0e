//! The names that an item's code mentions, and what kind of thing each can mean there.

use crate::{Context, ItemId, ItemKind, Symbol, Syntax, TokenId, TokenKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// `name`: a value, a type or a trait.
    Plain,
    /// `name::`: a module, a type or a trait.
    Prefix,
    /// `name!`: a macro.
    Call,
    /// `.name`, `::name` or `fn name`: a method or an associated constant.
    Member,
}

pub struct Mention {
    pub name: Symbol,
    pub usage: Usage,
    pub at: TokenId,
}

impl Syntax {
    /// Those in its own tokens, and not in its children's.
    pub fn mentions(&self, item: ItemId) -> Vec<Mention> {
        let path = &self.items[item].path;
        let is_import = !path.is_empty() && self.items[item].kind != ItemKind::Call;
        if is_import && self.name(path[0]) == "std" {
            return Vec::new();
        }
        let mut found = Vec::new();
        for at in self.own_tokens(item) {
            let token = &self.tokens[at];
            if token.kind == TokenKind::Name {
                let name = token.symbol;
                for &usage in self.usages(at, is_import) {
                    found.push(Mention { name, usage, at });
                }
            } else if token.kind == TokenKind::Literal && token.context == Context::Arguments {
                self.find_captures(at, &mut found);
            }
        }
        found
    }

    fn usages(&self, at: TokenId, is_import: bool) -> &'static [Usage] {
        use Usage::*;
        // `0..name` is a range, and `0.name` a method.
        let follows_dot = self.is(at - 1, ".") && !self.is(at - 2, ".");
        let is_in_std = self.is(at - 1, "::") && self.is(at - 2, "std");
        match (self.text(at - 1), self.text(at + 1)) {
            _ if is_in_std => &[],
            (_, "::") if !follows_dot && !self.is(at + 2, "<") => &[Prefix],
            _ if is_import => &[Plain, Prefix, Call],
            (_, "!") if self.kind(at + 2) == TokenKind::Open => &[Call],
            _ if self.tokens[at].context == Context::Arguments => &[Plain, Prefix, Member],
            _ if follows_dot => &[Member],
            ("fn", _) => &[Member],
            ("mod", _) => &[],
            ("::" | "const", _) => &[Plain, Member],
            _ => &[Plain],
        }
    }

    /// The names in a format string such as `"{sum:WIDTH$}"`.
    fn find_captures(&self, at: TokenId, found: &mut Vec<Mention>) {
        for after_brace in self.text(at).split('{').skip(1) {
            let placeholder = after_brace.split('}').next().unwrap_or_default();
            for word in placeholder.split(|c: char| c.is_ascii_punctuation() && c != '_') {
                // In `{:0WIDTH$}`, the zero is a flag.
                if let Some(name) = self.symbol(word.trim().trim_start_matches('0')) {
                    let usage = Usage::Plain;
                    found.push(Mention { name, usage, at });
                }
            }
        }
    }
}
