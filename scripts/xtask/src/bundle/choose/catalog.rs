//! What the libraries define, with what their macro calls may define and what they take from std.

use super::made::Made;
use crate::bundle::expansion::Expansions;
use crate::bundle::index::Index;
use std::collections::{BTreeSet, HashMap};
use xtask_syntax::{ItemId, ItemKind, Symbol, Syntax};

/// The types and traits that need no import.
const PRELUDE: &str = "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default \
    DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future \
    Into IntoFuture IntoIterator Iterator Option Ord PartialEq PartialOrd Result Send Sized String \
    Sync ToOwned ToString TryFrom TryInto Unpin Vec \
    bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

pub struct Catalog<'a> {
    pub index: &'a Index<'a>,
    pub syntax: &'a Syntax,
    pub made: HashMap<ItemId, Made>,
    pub prelude: BTreeSet<Symbol>,
    makers: HashMap<Symbol, Vec<ItemId>>,
    /// Such as `use std::ops::*`.
    foreign_globs: Vec<ItemId>,
}

impl<'a> Catalog<'a> {
    pub fn new(index: &'a Index<'a>, expansions: &Expansions) -> Self {
        let program = index.program;
        let mut catalog = Self {
            index,
            syntax: &program.syntax,
            made: HashMap::new(),
            prelude: PRELUDE
                .split(' ')
                .filter_map(|name| program.syntax.symbol(name))
                .collect(),
            makers: HashMap::new(),
            foreign_globs: program.library_items().collect(),
        };
        catalog
            .foreign_globs
            .retain(|&item| program.kind(item) == ItemKind::Glob && index.is_foreign_import(item));
        for (&call, expansion) in expansions.range(program.library_items()) {
            if program.stands_in_module(call) || !expansion.macros.is_empty() {
                let made = Made::by(call, index);
                for &name in &made.names {
                    catalog.makers.entry(name).or_default().push(call);
                }
                catalog.made.insert(call, made);
            }
        }
        catalog
    }

    /// The libraries' items that have the name, and their calls that may define it.
    pub fn definitions(&self, name: Symbol) -> Vec<ItemId> {
        let mut found = self.index.named(name);
        found.retain(|item| self.index.program.library_items().contains(item));
        let originals = found
            .iter()
            .filter_map(|&item| self.syntax.items[item].target());
        let names: Vec<Symbol> = originals.chain([name]).collect();
        found.extend(
            names
                .iter()
                .flat_map(|name| self.makers.get(name))
                .flatten(),
        );
        found
    }

    /// Whether what an import or a glob names may be std's, even if its path starts in a library.
    pub fn may_import_foreign(&self, import: ItemId) -> bool {
        let item = &self.syntax.items[import];
        let Some(target) = item
            .target()
            .filter(|_| !self.index.is_foreign_import(import))
        else {
            return true;
        };
        let mut is_defined = self.is_variant(&item.path);
        for definition in self.definitions(target) {
            if self.syntax.items[definition].kind != ItemKind::Import {
                is_defined = true;
            } else if self.brings_foreign_to(import, definition) {
                return true;
            }
        }
        !is_defined
    }

    fn is_variant(&self, path: &[Symbol]) -> bool {
        let [.., holder, _] = path else {
            return false;
        };
        let mut definitions = self.definitions(*holder).into_iter();
        definitions.any(|item| self.syntax.items[item].kind == ItemKind::Type)
    }

    pub fn sees_foreign_glob(&self, place: ItemId) -> bool {
        let mut globs = self.foreign_globs.iter();
        globs.any(|&glob| self.is_visible(glob, place))
    }

    /// Whether `import` takes something from std that a path at `place` could lead to.
    pub fn brings_foreign_to(&self, place: ItemId, import: ItemId) -> bool {
        self.is_visible(import, place) && self.index.is_foreign_import(import)
    }

    fn is_visible(&self, import: ItemId, place: ItemId) -> bool {
        let scope = self.syntax.scope_of(import);
        !self.syntax.items[import].is_private
            || self
                .syntax
                .ancestors(place)
                .any(|outer| Some(outer) == scope)
    }
}
