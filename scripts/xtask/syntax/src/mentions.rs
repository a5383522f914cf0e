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
        let (before, after) = (self.text(at - 1), self.text(at + 1));
        // `a.name` has a member, but `a..name` is a range.
        let follows_dot = before == "." && !self.is(at - 2, ".");
        let is_module_of_std = before == "::" && self.is(at - 2, "std");
        // `name::a`, as opposed to `name::<T>`.
        let is_prefix = after == "::" && !self.is(at + 2, "<") && !follows_dot;
        let is_call = after == "!" && self.kind(at + 2) == TokenKind::Open;
        // A macro can put an argument anywhere.
        let is_argument = self.tokens[at].context == Context::Arguments;

        if is_module_of_std {
            &[]
        } else if is_prefix {
            &[Prefix]
        } else if is_import {
            &[Plain, Prefix, Call]
        } else if is_call {
            &[Call]
        } else if is_argument {
            &[Plain, Prefix, Member]
        } else {
            match before {
                "mod" => &[],
                "fn" => &[Member],
                "." if follows_dot => &[Member],
                "::" | "const" => &[Plain, Member],
                _ => &[Plain],
            }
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
