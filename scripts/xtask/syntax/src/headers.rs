//! What an `impl` is of and for, and what a type alias stands for.

use crate::{ItemId, Path, Segment, Symbol, Syntax, TokenId};
use std::ops::Range;

/// In `impl<T: Ord> Add<Small> for Big<T> where T: Copy`, the paths are `Add`, `Small` and `Big`.
#[derive(Default)]
pub struct Header {
    pub trait_path: Option<Path>,
    pub paths: Vec<Path>,
    /// How many of `paths` come before the `for`.
    pub paths_of_trait: usize,
    /// Part of it is filled in by a macro's arguments.
    pub has_variables: bool,
    /// It has a type such as `<A as B>::C` or `a::$b`, which can be one that none of its paths
    /// names.
    pub is_indirect: bool,
}

impl Syntax {
    pub fn impl_header(&self, id: ItemId) -> Header {
        let item = &self.items[id];
        let (parameters, start) = self.generic_parameters(item.keyword + 1);
        let limit = item
            .body
            .as_ref()
            .map_or(item.tokens.end, |body| body.start - 1);
        let end = self.position(start..limit, "where").unwrap_or(limit);
        let mut header = self.header(start..end, &parameters);
        if let Some(keyword) = self.position(start..end, "for") {
            header.paths_of_trait = self.header(start..keyword, &parameters).paths.len();
            let (path, _) = self.path_at(start);
            header.trait_path = Some(path);
        }
        header
    }

    pub fn alias_header(&self, id: ItemId) -> Header {
        let item = &self.items[id];
        let (parameters, start) = self.generic_parameters(item.keyword + 2);
        self.header(start..item.tokens.end, &parameters)
    }

    fn position(&self, mut tokens: Range<TokenId>, text: &str) -> Option<TokenId> {
        tokens.find(|&at| self.is(at, text))
    }

    /// The names that a `<...>` here declares, and the token after it.
    fn generic_parameters(&self, mut at: TokenId) -> (Vec<Symbol>, TokenId) {
        let mut names = Vec::new();
        if !self.is(at, "<") {
            return (names, at);
        }
        let mut depth = 0;
        while !self.is_end(at) {
            match self.text(at) {
                "<" => depth += 1,
                ">" if depth == 1 => return (names, at + 1),
                ">" => depth -= 1,
                _ if depth == 1 && matches!(self.text(at - 1), "<" | "," | "const") => {
                    names.push(self.tokens[at].symbol);
                }
                _ => {}
            }
            at = self.after(at);
        }
        (names, at)
    }

    fn header(&self, tokens: Range<TokenId>, parameters: &[Symbol]) -> Header {
        let mut header = Header::default();
        let mut at = tokens.start;
        while at < tokens.end {
            if self.starts_path(at) {
                let (path, next) = self.path_at(at);
                header.is_indirect |= self.is(next, "!");
                // `Item = u8` and `count: u8` name no type.
                let is_label = matches!(self.text(next), "=" | ":");
                // Whatever fills in `std::ops::$name`, it is none of the user's types.
                let is_of_std = matches!(
                    self.text(at + usize::from(self.is(at, "::"))),
                    "std" | "core"
                );
                if !is_label && !is_of_std {
                    header.add(path, parameters);
                }
                at = next;
                continue;
            }
            header.is_indirect |= self.is(at, "as");
            header.has_variables |= self.is(at, "$");
            at = match self.text(at) {
                // A constant names no type, and a repetition may not happen at all.
                "{" => self.after(at),
                "$" => self.after(at + 1),
                _ => at + 1,
            };
        }
        header
    }
}

impl Header {
    fn add(&mut self, path: Path, parameters: &[Symbol]) {
        let has_variable = path.iter().any(|part| matches!(part, Segment::Variable(_)));
        let is_parameter = matches!(path[0], Segment::Name(name) if parameters.contains(&name));
        self.has_variables |= has_variable;
        self.is_indirect |= (has_variable || is_parameter) && path.len() > 1;
        if !is_parameter {
            self.paths.push(path);
        }
    }
}
