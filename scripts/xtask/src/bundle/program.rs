//! A solution and its libraries, as they were read: crates, each a tree of items.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use xtask_syntax::{Item, ItemId, ItemKind, Symbol, Syntax, TokenId};

pub type CrateId = usize;

pub const SOLUTION: CrateId = 0;
pub const SOLUTION_ROOT: ItemId = 0;

#[derive(Default)]
pub struct Program {
    pub syntax: Syntax,
    /// One for each of the syntax's files.
    pub sources: Vec<Source>,
    /// In the order of their items.
    pub crates: Vec<Crate>,
}

pub struct Source {
    pub path: PathBuf,
    /// The path as messages give it.
    pub shown: String,
}

pub struct Crate {
    pub name: String,
    pub root: ItemId,
    pub tokens: Range<TokenId>,
    pub features: Vec<String>,
    /// The crates that its paths can start with.
    pub externs: BTreeMap<Symbol, Extern>,
    pub macro_links: Vec<MacroLink>,
}

/// A `#[macro_use] extern crate`.
pub struct MacroLink {
    pub source: CrateId,
    /// The names in `#[macro_use(a, b)]`.
    pub only: Vec<Symbol>,
}

#[derive(Clone, PartialEq)]
pub enum Extern {
    Library(CrateId),
    /// `alloc` or `core`. All that they have is in `std` too, which needs no declaration.
    Std,
    /// A crate that the judge cannot have, and why.
    Unavailable(String),
}

impl Program {
    pub fn item(&self, item: ItemId) -> &Item {
        &self.syntax.items[item]
    }

    pub fn kind(&self, item: ItemId) -> ItemKind {
        self.syntax.items[item].kind
    }

    pub fn all_items(&self) -> Range<ItemId> {
        0..self.syntax.items.len()
    }

    pub fn library_items(&self) -> Range<ItemId> {
        let end = self.syntax.items.len();
        self.crates.get(1).map_or(end, |first| first.root)..end
    }

    /// As opposed to in a function, an `impl` or a macro.
    pub fn stands_in_module(&self, item: ItemId) -> bool {
        let scope = self.syntax.scope_of(item);
        scope.is_some_and(|scope| self.kind(scope) == ItemKind::Module)
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.crates.partition_point(|krate| krate.root <= item) - 1
    }

    pub fn source_of(&self, at: TokenId) -> &Source {
        &self.sources[self.syntax.tokens[at].file]
    }

    /// `FILE:LINE`, for a message.
    pub fn location(&self, at: TokenId) -> String {
        let line = self.syntax.tokens[at].line;
        format!("{}:{line}", self.source_of(at).shown)
    }

    /// Whether code at `viewer` may use the item.
    pub fn is_visible(&self, item: ItemId, viewer: ItemId) -> bool {
        let scope = self.syntax.scope_of(item);
        !self.item(item).is_private
            || scope.is_some_and(|scope| self.syntax.is_inside(viewer, scope))
    }

    /// Whether a `cfg` on it or around it keeps it out of the judge's build.
    pub fn is_off_on_the_judge(&self, item: ItemId) -> bool {
        let syntax = &self.syntax;
        let features = &self.crates[self.crate_of(item)].features;
        syntax
            .lineage(item)
            .flat_map(|step| syntax.attributes(step))
            .any(|attribute| {
                let condition = attribute.arguments.start;
                attribute.name == "cfg"
                    && syntax.holds_in(condition, features, Some(false)) == Some(false)
            })
    }

    /// These compare as the items' places would if the crate were one file.
    pub fn place_in_crate(&self, item: ItemId) -> Vec<TokenId> {
        let route = self.syntax.lineage(item);
        let mut place: Vec<TokenId> = route.map(|step| self.item(step).keyword).collect();
        place.reverse();
        place
    }

    /// The outermost module where a macro that is defined here can be called with no import.
    pub fn macro_scope(&self, definition: ItemId) -> ItemId {
        let mut scope = self.syntax.scope_of(definition).unwrap_or(definition);
        while self.syntax.attribute(scope, "macro_use").is_some() {
            match self.item(scope).parent {
                Some(outer) => scope = outer,
                None => break,
            }
        }
        scope
    }
}
