//! Attributes, and the conditions of `cfg`.

use crate::{literal, ItemId, ItemKind, Syntax, TokenId, TokenKind};
use std::ops::Range;

/// `#[name ...]`, `#![name ...]` or a doc comment, whose name is `doc`.
pub struct Attribute<'a> {
    pub name: &'a str,
    pub tokens: Range<TokenId>,
    /// What is in its parentheses, or after its `=`.
    pub arguments: Range<TokenId>,
    pub is_inner: bool,
}

impl Syntax {
    pub fn attribute_at(&self, at: TokenId) -> Option<Attribute<'_>> {
        if self.kind(at) == TokenKind::Doc {
            return Some(Attribute {
                name: "doc",
                tokens: at..at + 1,
                arguments: at..at,
                is_inner: self.text(at)[2..].starts_with('!'),
            });
        }
        if !self.is(at, "#") {
            return None;
        }
        let is_inner = self.is(at + 1, "!");
        let open = at + 1 + usize::from(is_inner);
        if !self.is(open, "[") {
            return None;
        }
        let close = self.tokens[open].partner;
        let has_parentheses = open + 2 < close && self.is(open + 2, "(");
        Some(Attribute {
            name: self.text(open + 1),
            tokens: at..close + 1,
            arguments: if has_parentheses {
                self.inside(open + 2)
            } else {
                close.min(open + 3)..close
            },
            is_inner,
        })
    }

    /// For a module, those at the top of its body too.
    pub fn attributes(&self, item: ItemId) -> Vec<Attribute<'_>> {
        let item = &self.items[item];
        let mut found = self.attributes_at(item.tokens.start);
        if let (ItemKind::Module, Some(body)) = (item.kind, &item.body) {
            found.extend(self.inner_attributes(body.start));
        }
        found
    }

    pub(crate) fn attributes_at(&self, at: TokenId) -> Vec<Attribute<'_>> {
        self.run_of_attributes(at, false)
    }

    /// Those at the top of the module whose first token is `at`.
    pub(crate) fn inner_attributes(&self, at: TokenId) -> Vec<Attribute<'_>> {
        self.run_of_attributes(at, true)
    }

    pub fn after_inner_attributes(&self, at: TokenId) -> TokenId {
        let run = self.inner_attributes(at);
        run.last().map_or(at, |last| last.tokens.end)
    }

    pub fn attribute(&self, item: ItemId, name: &str) -> Option<Attribute<'_>> {
        self.attributes(item)
            .into_iter()
            .find(|found| found.name == name)
    }

    fn run_of_attributes(&self, mut at: TokenId, is_inner: bool) -> Vec<Attribute<'_>> {
        let mut run = Vec::new();
        while let Some(next) = self
            .attribute_at(at)
            .filter(|next| next.is_inner == is_inner)
        {
            at = next.tokens.end;
            run.push(next);
        }
        run
    }

    pub(crate) fn after_attributes(&self, at: TokenId) -> TokenId {
        let run = self.attributes_at(at);
        run.last().map_or(at, |last| last.tokens.end)
    }

    /// Whether these attributes keep their item out of every build of a crate with these features.
    pub(crate) fn is_disabled(&self, attributes: &[Attribute], features: &[String]) -> bool {
        attributes.iter().any(|attribute| match attribute.name {
            "test" | "bench" => true,
            "cfg" => self.holds(attribute.arguments.start, features) == Some(false),
            _ => false,
        })
    }

    /// Whether the condition that starts here holds. `None` if that depends on the target or the
    /// profile.
    pub fn holds(&self, at: TokenId, features: &[String]) -> Option<bool> {
        self.holds_in(at, features, None)
    }

    /// The same, where it may be known whether there are debug assertions.
    pub fn holds_in(
        &self,
        at: TokenId,
        features: &[String],
        is_debug: Option<bool>,
    ) -> Option<bool> {
        let name = self.text(at);
        if !self.is(at + 1, "(") {
            return match name {
                "test" | "doc" | "doctest" => Some(false),
                "debug_assertions" => is_debug,
                "feature" => Some(features.contains(&literal::value(self.text(at + 2))?)),
                _ => None,
            };
        }
        let mut operands: Vec<Option<bool>> = Vec::new();
        let mut next = at + 2;
        while !self.is_end(next) {
            if matches!(self.text(next - 1), "(" | ",") {
                operands.push(self.holds_in(next, features, is_debug));
            }
            next = self.after(next);
        }
        match name {
            "not" => operands.first()?.map(|holds| !holds),
            "all" if operands.contains(&Some(false)) => Some(false),
            "any" if operands.contains(&Some(true)) => Some(true),
            "all" | "any" if !operands.contains(&None) => Some(name == "all"),
            _ => None,
        }
    }

    /// Whether a `feature = "name"` starts here, in a condition.
    pub fn is_feature_condition(&self, at: TokenId) -> bool {
        self.is(at, "feature") && self.is(at + 1, "=") && self.is_in_condition(at)
    }

    /// Whether this token is part of the condition in a `cfg(...)`, `cfg_attr(...)` or `cfg!(...)`.
    fn is_in_condition(&self, at: TokenId) -> bool {
        let Some(open) = self.bracket_around(at) else {
            return false;
        };
        match self.text(open - 1) {
            "cfg" | "cfg_attr" => true,
            "!" => self.is(open - 2, "cfg"),
            "all" | "any" | "not" => self.is_in_condition(open - 1),
            _ => false,
        }
    }
}
